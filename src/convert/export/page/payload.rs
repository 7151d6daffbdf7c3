//! The JSON that a page carries for its script, and from which `import` takes the file back.

use std::io::{self, Write};

use lzma_rust2::{CheckType, XzOptions, XzWriter};
use serde_json::{Value, json};

use super::sheet::{Rollable, Sheet, heading};
use crate::name::stable_hash;
use crate::program::definition::{CallableKind, Parameter};

const ENGINE: &[u8] = include_bytes!("../../../web/engine.wasm.xz");

/// The `Payload` of `browser/roller.mjs`, safe to put inside a `<script>`.
pub fn json(sheet: &Sheet, style: Option<String>) -> io::Result<String> {
    let names: Vec<&str> = sheet.entries.iter().map(|entry| entry.name.as_str()).collect();
    let texts = std::iter::once(&sheet.file).chain(&sheet.library).map(|(_, text)| text.as_str());
    let edition = stable_hash(&texts.chain(names.iter().copied()).collect::<String>());
    let payload = json!({
        "files": [&sheet.file],
        "library": base85(&packed(&serde_json::to_vec(&sheet.library)?)?),
        "names": names,
        "edition": format!("{:08x}", edition >> 32),
        "controls": sheet.entries.iter().map(controls).collect::<Vec<_>>(),
        "engine": base85(ENGINE),
        "style": style,
    });
    Ok(serde_json::to_string(&payload)?.replace('<', "\\u003c"))
}

fn packed(bytes: &[u8]) -> io::Result<Vec<u8>> {
    // The browser's decoder knows no other check.
    let mut options = XzOptions { check_type: CheckType::Crc32, ..XzOptions::with_preset(6) };
    options.lzma_options.dict_size = 1 << 18;
    let mut writer = XzWriter::new(Vec::new(), options)?;
    writer.write_all(bytes)?;
    writer.finish()
}

/// Five digits for every four bytes, which leaves none of an xz stream over. `browser/unpack.mjs` reads it back.
fn base85(xz: &[u8]) -> String {
    // The marks left out would end or escape a string, or start a tag, an entity, a shortcode or a template's code.
    let digits: Vec<char> = ('!'..='~').filter(|mark| !"\"&'<>[\\`{".contains(*mark)).collect();
    let words = xz.as_chunks().0.iter().map(|&word| u32::from_be_bytes(word));
    words.flat_map(|word| [4, 3, 2, 1, 0].map(|place| digits[(word / 85u32.pow(place) % 85) as usize])).collect()
}

fn controls(entry: &Rollable) -> Value {
    let verb = match entry.kind {
        CallableKind::Table | CallableKind::Text | CallableKind::Procedure => "Roll",
        CallableKind::Deck => "Draw",
    };
    let modifier = json!({"name": "plus", "label": "Add", "value": "", "hint": "0", "required": false, "options": []});
    let has_modifier = entry.is_numbered && entry.kind == CallableKind::Table;
    let fields: Vec<Value> = entry.parameters.iter().map(field).chain(has_modifier.then_some(modifier)).collect();
    json!({"name": entry.name, "title": entry.title, "verb": verb, "fields": fields})
}

/// A default that is a plain value is filled in. Any other is code, which would mean nothing to a reader.
fn field(parameter: &Parameter) -> Value {
    let written = parameter.default.as_deref().unwrap_or_default();
    let truth = ["yes", "no"].into_iter().find(|truth| truth.eq_ignore_ascii_case(written));
    let number = Some(written).filter(|written| written.parse::<i64>().is_ok());
    let value = parameter.default_text().or(truth).or(number);
    let dice = written.strip_prefix("dice(").and_then(|dice| dice.strip_suffix(')'));
    json!({
        "name": parameter.name,
        "label": heading(&parameter.name),
        "value": value.unwrap_or_default(),
        "hint": value.or(dice).or(parameter.default.as_ref().map(|_| "as usual")).unwrap_or_default(),
        "required": parameter.default.is_none(),
        "options": if truth.is_some() { &["yes", "no"][..] } else { &[] },
    })
}
