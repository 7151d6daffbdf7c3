//! Dependencies run one way: down the table in docs/architecture.md.

use std::path::{Path, PathBuf};

use crate::support::project;

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Some(path.with_extension("rs")).filter(|file| file.is_file()).into_iter().collect(),
    }
}

fn modules_used_by(file: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(file).unwrap();
    let used = text.split("crate::").skip(1).map(|path| path.split([';', ':', '(', ')']).next().unwrap());
    used.flat_map(|used| used.split(['{', '}', ',', ' ']))
        .filter(|module| !module.is_empty())
        .map(str::to_owned)
        .collect()
}

#[test]
fn each_module_uses_only_those_above_it() {
    let page = std::fs::read_to_string(project("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| *line != "## Layers").take_while(|line| !line.starts_with("Down to"));
    let layers: Vec<&str> =
        rows.filter_map(|row| row.split('|').nth(1)).flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    for (rank, layer) in layers.iter().enumerate() {
        let files = sources(&project("src").join(layer));
        assert!(!files.is_empty(), "there is no module {layer}");
        for file in files {
            for module in modules_used_by(&file) {
                assert!(layers[..=rank].contains(&module.as_str()), "{} uses {module}", file.display());
            }
        }
    }
}

/// The session keeps its fields to itself, so the compiler holds the rest.
#[test]
fn no_front_end_reaches_past_the_session() {
    const ALLOWED: [&str; 9] =
        ["name", "wording", "diagnostic", "limits", "error", "source", "session", "store", "terminal"];
    for file in ["web", "store", "terminal", "cli"].iter().flat_map(|layer| sources(&project("src").join(layer))) {
        for module in modules_used_by(&file) {
            assert!(ALLOWED.contains(&module.as_str()), "{} uses {module}", file.display());
        }
    }
}

#[test]
fn only_the_front_ends_depend_on_a_feature_or_do_any_input_or_output() {
    let is_front_end =
        |file: &PathBuf| ["web", "store", "terminal", "cli"].iter().any(|it| file.starts_with(project("src").join(it)));
    for file in sources(&project("src")).iter().filter(|file| !is_front_end(file) && !file.ends_with("lib.rs")) {
        let text = std::fs::read_to_string(file).unwrap();
        let text = text.split("#[cfg(test)]").next().unwrap();
        for sign in
            ["feature = ", "std::fs", "std::env", "stdout", "stdin", "stderr", "println!", "Instant", "SystemTime"]
        {
            assert!(!text.contains(sign), "{} has {sign}", file.display());
        }
    }
}
