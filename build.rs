//! Embeds the files of `tables/` with their trees, so that adding one there is all that it takes to bundle it.

extern crate alloc;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use pest::Parser;
use pest::iterators::Pair;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/tbl.pest"]
struct Grammar;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=tables");
    let mut names = Vec::new();
    for entry in fs::read_dir("tables")? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".tbl").map(str::to_owned));
    }
    names.sort();
    let (mut files, mut trees, mut heads) = (String::new(), String::new(), String::new());
    for name in names {
        let text = fs::read_to_string(format!("tables/{name}.tbl"))?;
        let mut nodes = Vec::new();
        let file = Grammar::parse(Rule::file, &text)?;
        let declared: Vec<_> = file.clone().flat_map(Pair::into_inner).filter_map(|item| head(item.as_str())).collect();
        file.for_each(|file| flatten(file, &mut nodes));
        heads += &format!("&{declared:?},");
        files += &format!("({name:?}, {text:?}),");
        trees += &format!("&{nodes:?},");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("files.rs"), format!("&[{files}]"))?;
    fs::write(out.join("heads.rs"), format!("&[{heads}]"))?;
    Ok(fs::write(out.join("trees.rs"), format!("&[{trees}]"))?)
}

/// The first words of a declaration, and the name among them.
fn head(item: &str) -> Option<(&str, &str)> {
    let declares = Grammar::parse(Rule::declares, item).ok()?.next()?;
    Some((declares.as_str(), declares.into_inner().next()?.as_str()))
}

/// Adds the nodes of `pair` as src/syntax/bundled.rs reads them.
fn flatten(pair: Pair<Rule>, nodes: &mut Vec<[usize; 4]>) {
    let (index, span) = (nodes.len(), pair.as_span());
    let rule = Rule::all_rules().iter().position(|rule| *rule == pair.as_rule());
    nodes.push([rule.expect("a file's tree has only the grammar's own rules"), span.start(), span.end(), 0]);
    let has_node = |inner: &Pair<Rule>| !matches!(inner.as_rule(), Rule::prose | Rule::string_prose);
    pair.into_inner().filter(has_node).for_each(|inner| flatten(inner, nodes));
    nodes[index][3] = nodes.len();
}
