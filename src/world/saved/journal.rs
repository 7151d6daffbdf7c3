//! What has happened in a campaign, as a chain of pages. Only the last page is ever held, or written to.

use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Page {
    /// The name of the page before, which is kept outside the campaign.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier: Option<String>,
    pub entries: rpds::VectorSync<Entry>,
}

/// A result or a note. Its words are as they were given, and have not been cleaned or escaped.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    /// The date, if a game night starts here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub night: Option<String>,
    /// Seconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<u64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// How far the clock moved.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub passed: String,
    /// What `text` is the result of, unless it speaks for itself.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// Where the stretches of `text` that are not formatting start and end, in bytes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub literal: Vec<(usize, usize)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<String>,
}

impl Page {
    pub fn is_blank(&self) -> bool {
        self.earlier.is_none() && self.entries.is_empty()
    }

    /// Whether it is time for a new one. The last page is written at every save, so it is kept short.
    pub fn is_full(&self) -> bool {
        const BYTES: usize = 24 << 10;
        const BYTES_ROUND_AN_ENTRY: usize = 64;
        let mut bytes = 0;
        self.entries.iter().any(|entry| {
            bytes += BYTES_ROUND_AN_ENTRY + entry.bytes();
            bytes > BYTES
        })
    }
}

impl Entry {
    /// How much it has to tell.
    pub fn bytes(&self) -> usize {
        [&self.note, &self.passed, &self.text].into_iter().chain(&self.effects).map(|words| words.trim().len()).sum()
    }
}
