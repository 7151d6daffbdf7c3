//! Paths as a campaign writes them: from its own folder, so that it still opens after a move.

use std::path::{Component, Path, PathBuf};

use crate::session::is_path;

/// A file's key as it is saved: a path starts with `./` or `../`, unless it is on another drive.
pub fn relative(key: &str, folder: &Path) -> String {
    let path = Path::new(key);
    let shared = path.components().zip(folder.components()).take_while(|(one, other)| one == other).count();
    if !is_path(key) || shared == 0 {
        return key.to_owned();
    }
    let up = match folder.components().count() - shared {
        0 => "./".to_owned(),
        steps => "../".repeat(steps),
    };
    up + &path.iter().skip(shared).map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The key of a saved path. A campaign that was moved without its files still finds them from its `former` folder.
pub fn key(saved: &str, folder: &Path, former: Option<&Path>) -> String {
    if !is_path(saved) {
        return saved.to_owned();
    }
    let from = |folder: &Path| {
        let mut path = folder.to_owned();
        for part in Path::new(saved).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => drop(path.pop()),
                part => path.push(part),
            }
        }
        path
    };
    let found = [folder].into_iter().chain(former).find_map(|folder| from(folder).canonicalize().ok());
    found.unwrap_or_else(|| from(folder)).to_string_lossy().into_owned()
}

/// From the current folder, if it lies within that.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_else(|_| PathBuf::new());
    path.strip_prefix(here).unwrap_or(path).to_string_lossy().into_owned()
}
