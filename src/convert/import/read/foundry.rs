//! Foundry VTT RollTable JSON, versions 9 to 13.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use super::html::plain_text;
use crate::convert::import::block::{is_among, link_end, tidy};
use crate::convert::import::die::{self, Die};
use crate::convert::import::table::{Document, Row, Table};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::dice;
use crate::limits;
use crate::source::{Source, Span};
use crate::syntax::key::Band;

const EXPORT_AGAIN: &str = "In Foundry, right-click the table in the Rollable Tables tab, and choose Export Data.";

#[derive(Deserialize)]
struct RollTable {
    #[serde(rename = "_id")]
    id: Option<String>,
    name: Option<String>,
    description: Option<String>,
    formula: Option<String>,
    replacement: Option<bool>,
    results: Vec<TableResult>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TableResult {
    range: Option<(Value, Value)>,
    weight: Option<Value>,
    text: Option<String>,
    name: Option<String>,
    description: Option<String>,
    collection: Option<String>,
    document_collection: Option<String>,
    result_id: Option<String>,
    document_id: Option<String>,
    document_uuid: Option<String>,
}

/// One table, an array of them, or a compendium with a table on each line.
pub fn read(source: &Source) -> Fallible<Document> {
    let json = serde_json::Deserializer::from_str(&source.text);
    let found: Result<Vec<RollTable>, _> = match source.text.trim_start().starts_with('[') {
        true => json.into_iter::<Vec<_>>().try_fold(Vec::new(), |mut all, more| {
            all.extend(more?);
            Ok(all)
        }),
        false => json.into_iter().collect(),
    };
    let found = found.map_err(|error| broken(source, &error))?;
    let mut tables = found.into_iter().map(table).collect::<Fallible<Vec<_>>>()?;
    tables.retain(|table| !table.rows.is_empty());
    Ok(Document { tables, closing: Vec::new() })
}

fn broken(source: &Source, error: &serde_json::Error) -> Diagnostic {
    if error.is_data() {
        let message = format!("{} is JSON, but not a Foundry VTT rollable table ({error}).", source.name);
        return Diagnostic::new(message).help(EXPORT_AGAIN);
    }
    let line: usize = source.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = source.text.floor_char_boundary(line + error.column().saturating_sub(1));
    Diagnostic::new(format!("This JSON is damaged or cut short: {error}."))
        .at(Span::new(source.id, at..at))
        .help(EXPORT_AGAIN)
}

fn table(found: RollTable) -> Fallible<Table> {
    let mut table = Table {
        name: found.name.unwrap_or_default(),
        aliases: found.id.into_iter().collect(),
        comments: wording(found.description.as_deref())?.lines().map(str::to_owned).collect(),
        is_deck: found.replacement == Some(false),
        ..Table::default()
    };
    let mut rows = Vec::new();
    for result in found.results {
        let ends = result.range.as_ref().and_then(|(from, to)| number(from).zip(number(to)));
        let ends = ends.filter(|(from, to)| from <= to);
        let key = Vec::from_iter(ends.map(|(from, to)| Band { from: from as i64, to: to as i64 }));
        rows.push(Row {
            weight: result.weight.as_ref().and_then(number),
            ..Row::new(key, vec![result.words()?], None)
        });
    }
    let formula = found.formula.map(|formula| formula.trim().to_owned()).filter(|formula| !formula.is_empty());
    // With no formula, Foundry deals out new ranges from the weights before it draws.
    if formula.is_none() || rows.iter().all(|row| row.key.is_empty()) {
        rows.sort_by_key(|row| row.key.first().copied());
        let mut top = 0_i64;
        for mut row in rows.into_iter().filter(|row| row.weight != Some(0.0)) {
            let band = Band { from: top + 1, to: top + (row.weight.unwrap_or(1.0) as i64).clamp(1, 1 << 20) };
            (top, row.key) = (band.to, vec![band]);
            table.rows.push(row);
        }
        table.die = Some(dice::Die::Sides(top).to_string());
        table.notes.push("It has no formula, so its rows are numbered from their weights, as Foundry does.".to_owned());
        return Ok(table);
    }
    for text in rows.extract_if(.., |row| row.key.is_empty()).flat_map(|row| row.cells) {
        table.notes.push(format!("`{text}` has no range that can be rolled, and was kept as a comment."));
        table.comments.push(text);
    }
    table.rows = without_overlaps(&rows)?;
    let keys = |rows: &[Row]| rows.iter().flat_map(|row| row.key.clone()).collect::<BTreeSet<_>>();
    if table.rows.len() != rows.len() || keys(&table.rows) != keys(&rows) {
        table.notes.push("Foundry gives every result that matches a roll, so overlapping ones share a row.".to_owned());
    }
    // A table numbered 11 to 66 is a d66, whatever sum Foundry needs to roll one.
    let digits = die::digit_dice(&table.rows).filter(|_| table.rows.len() > 6);
    table.die = digits.or(formula.map(|formula| in_our_dice(&formula)));
    // Dice that explode have no highest total, and Foundry has no open ranges.
    if table.die.as_ref().is_some_and(|die| die.ends_with('!')) {
        table.rows.last_mut().and_then(|row| row.key.last_mut()).into_iter().for_each(|band| band.to = i64::MAX);
    }
    Ok(table)
}

/// Tools that write this format sometimes put numbers in quotes.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.abs() < 1e15)
}

/// Foundry's `1d66` has 66 sides, and its `x` is our `!`.
fn in_our_dice(formula: &str) -> String {
    match Die::parse(formula) {
        Some((die, "")) if matches!(die.written.as_str(), "d66" | "d666") => {
            dice::Die::Sides(die.totals.to).to_string()
        }
        Some((die, "")) => die.written,
        _ => formula.strip_suffix('x').map_or_else(|| tidy(formula).replace('\n', " "), |dice| format!("{dice}!")),
    }
}

/// Foundry draws every result whose range holds the total.
fn without_overlaps(results: &[Row]) -> Fallible<Vec<Row>> {
    let bands = results.iter().enumerate().filter_map(|(index, row)| Some((index, row.key.first()?)));

    let mut edges: Vec<_> =
        bands.flat_map(|(index, band)| [(band.from, index), (band.to.saturating_add(1), index)]).collect();
    edges.sort_unstable();
    let (mut open, mut rows, mut bytes) = (BTreeSet::new(), Vec::new(), 0);
    for pair in edges.windows(2) {
        let &[(from, index), (next, _)] = pair else { continue };
        if !open.remove(&index) {
            open.insert(index);
        }
        if from < next && !open.is_empty() {
            let texts: Vec<_> = open.iter().filter_map(|&index| results.get(index)?.cells.first().cloned()).collect();
            let text = texts.join("\n");
            bytes += text.len();
            rows.push(Row::new(vec![Band { from, to: next - 1 }], vec![text], None));
        }
        if bytes > limits::FILE_BYTES {
            return Err(limits::file_too_big("With its overlapping results written out, this table"));
        }
    }
    Ok(rows)
}

impl TableResult {
    fn words(&self) -> Fallible<String> {
        let name = self.name.as_deref().unwrap_or_default().trim();
        let description =
            wording(self.description.as_deref().filter(|text| !text.is_empty()).or(self.text.as_deref()))?;
        let collections = [&self.collection, &self.document_collection, &self.document_uuid];
        let id =
            [&self.result_id, &self.document_id, &self.document_uuid].into_iter().flatten().find(|id| !id.is_empty());
        let target = id.filter(|_| collections.into_iter().flatten().any(|kind| kind.to_lowercase().contains("table")));
        let linked = |label: &str| target.map_or_else(|| label.to_owned(), |id| link(label, id));
        Ok(match (name, description.as_str()) {
            ("", "") => id.map(|id| link(id, id)).unwrap_or_default(),
            (only, "") | ("", only) => linked(only),
            _ if description.starts_with(name) => linked(&description),
            _ => format!("{}: {description}", linked(name)),
        })
    }
}

fn link(label: &str, uuid: &str) -> String {
    format!("[{label}{}", link_end(uuid.rsplit('.').next().unwrap_or(uuid)))
}

/// The words of HTML that holds Foundry's own `[[roll]]` and `@Kind[target]{label}` marks.
fn wording(html: Option<&str>) -> Fallible<String> {
    let text = plain_text(html.unwrap_or_default())?;
    let (mut words, mut rest) = (String::new(), text.as_str());
    while let Some((before, from_mark)) = rest.find(['[', '@', '&']).and_then(|start| rest.split_at_checked(start)) {
        words.push_str(before);
        let (plain, after) = enricher(from_mark).unwrap_or_else(|| {
            let (mark, after) = from_mark.split_at(1);
            (mark.to_owned(), after)
        });
        words.push_str(&plain);
        rest = after;
    }
    Ok(words + rest)
}

/// Reads the mark at the start of `text`: what to write for it, and what follows it.
fn enricher(text: &str) -> Option<(String, &str)> {
    const LONGEST: usize = 400;
    let near = text.get(..text.floor_char_boundary(LONGEST))?;
    let (kind, inside, end) = if let Some(roll) = near.strip_prefix("[[") {
        let (inside, _) = roll.split_once("]]")?;
        ("", inside, inside.len() + 4)
    } else {
        let (kind, rest) = near.strip_prefix(['@', '&'])?.split_once('[')?;
        let (inside, _) = rest.split_once(']').filter(|_| !kind.is_empty() && kind.chars().all(char::is_alphabetic))?;
        (kind, inside, kind.len() + inside.len() + 3)
    };
    let label = near.get(end..)?.strip_prefix('{').and_then(|rest| Some(rest.split_once('}')?.0));
    let after = text.get(end + label.map_or(0, |label| label.len() + 2)..)?;
    let plain = match (kind, inside.strip_prefix('/')) {
        ("", None) => format!("[[{inside}]]"),
        ("", Some(command)) => label.map_or_else(|| command_words(command), str::to_owned),
        _ if kind == "RollTable" || inside.contains("RollTable.") => link(label.unwrap_or(inside), inside),
        _ => label.unwrap_or(inside).to_owned(),
    };
    Some((plain, after))
}

/// `r 2d6 # fire` is `2d6`. A game system's own command, such as `save con 15`, stays as words.
fn command_words(command: &str) -> String {
    let (verb, rest) = command.split_once(' ').unwrap_or((command, ""));
    let is_roll = is_among(verb, "r roll gmr gmroll br broll blindroll sr selfroll pr publicroll");
    let shown = if is_roll || rest.starts_with(|c: char| c.is_ascii_digit()) { rest } else { command };
    shown.split('#').next().unwrap_or(shown).trim().to_owned()
}
