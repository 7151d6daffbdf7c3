//! Makes processes take turns with a campaign.

use std::fs::{File, TryLockError};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::Campaign;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::store::atomic;

/// Held until it is dropped, or the process dies.
pub struct Lock {
    _file: Option<File>,
}

impl Campaign {
    /// Waits until no other process is in the middle of a command, or `cancel` is set.
    ///
    /// Saving replaces the campaign's own file, so the lock is on an empty one beside it, which stays. Where that
    /// cannot be made the folder is read-only, and the save will say so.
    pub fn lock(&self, cancel: &AtomicBool, tell: impl Fn(&str)) -> Fallible<Lock> {
        const PATIENCE: Duration = Duration::from_secs(1);
        const PAUSE: Duration = Duration::from_millis(2);
        let path = self.folder.join(atomic::hidden_prefix(&atomic::behind_links(&self.path)) + "lock");
        let file = File::options().write(true).create(true).truncate(false).open(&path).or_else(|_| File::open(&path));
        let (file, mut quiet_since) = (file.ok(), Some(Instant::now()));
        while let Some(Err(TryLockError::WouldBlock)) = file.as_ref().map(File::try_lock) {
            if cancel.load(Ordering::Relaxed) {
                return Err(Diagnostic::interrupted());
            }
            if quiet_since.take_if(|start| start.elapsed() > PATIENCE).is_some() {
                tell(&format!("Waiting for another Tumble to finish a command in {}.", self.name()));
            }
            std::thread::sleep(PAUSE);
        }
        Ok(Lock { _file: file })
    }
}
