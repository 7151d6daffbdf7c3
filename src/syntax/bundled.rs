//! The files of `tables/`, which build.rs embeds and parses. Parsing them would otherwise be most of start-up.

use super::grammar::Rule;
use super::tree::Slot;

/// Each file's name for `use`, and its text, in order of name.
pub static BUNDLED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
static TREES: &[&[[u32; 4]]] = include!(concat!(env!("OUT_DIR"), "/trees.rs"));

/// The nodes of `text`, if it is a bundled file's. A page carries only the files that it uses, and parses those.
pub(super) fn nodes(text: &str) -> Option<Vec<Slot>> {
    let index = cfg!(not(target_arch = "wasm32")).then(|| BUNDLED.iter().position(|(_, own)| *own == text))??;
    let slot =
        |&[rule, start, end, after]: &[u32; 4]| Slot { rule: Rule::all_rules()[rule as usize], start, end, after };
    Some(TREES[index].iter().map(slot).collect())
}
