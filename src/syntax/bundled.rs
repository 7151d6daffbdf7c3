//! The files of `tables/`, which build.rs embeds and parses. Parsing them would otherwise be most of start-up.

use super::grammar::Rule;
use super::tree::Slot;

/// Each file's name for `use`, and its text, in order of name.
pub static BUNDLED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
static TREES: &[&[[u32; 4]]] = include!(concat!(env!("OUT_DIR"), "/trees.rs"));
static HEADS: &[&[(&str, &str)]] = include!(concat!(env!("OUT_DIR"), "/heads.rs"));

/// The first words and the name of each declaration in `text`, if it is a bundled file's.
pub(super) fn heads(text: &str) -> Option<&'static [(&'static str, &'static str)]> {
    index_of(text).map(|index| HEADS[index])
}

fn index_of(text: &str) -> Option<usize> {
    let is_it = |own: &str| std::ptr::eq(own, text) || own == text;
    cfg!(not(target_arch = "wasm32")).then(|| BUNDLED.iter().position(|(_, own)| is_it(own)))?
}

/// The nodes of `text`, if it is a bundled file's. A page carries only the files that it uses, and parses those.
pub(super) fn nodes(text: &str) -> Option<Vec<Slot>> {
    let index = index_of(text)?;
    let slot =
        |&[rule, start, end, after]: &[u32; 4]| Slot { rule: Rule::all_rules()[rule as usize], start, end, after };
    Some(TREES[index].iter().map(slot).collect())
}
