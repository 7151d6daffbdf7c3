//! What a session answers with. It is plain data, and users' text in it has not been cleaned or escaped.

use std::sync::Arc;

use serde::Serialize;

use super::game::{Catalogue, Comparison, Listing, News, Row, Standing, Status};
use super::interview::Asked;
use super::outcome::Outcome;
use super::storage::Shelved;
use crate::eval::Step;

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Rolled(Report),
    /// The command needs one more answer. Nothing has changed.
    Asked(Asked),
    /// Something in the prompt's own voice, or nothing.
    Said(String),
    Status(Status),
    /// Every roll behind the last result.
    Explained(Vec<Step>),
    Listed(Catalogue),
    Shown(Vec<Listing<Vec<Row>>>),
    Odds(Box<Comparison>),
    /// In Markdown.
    Log(String),
    Campaigns(Vec<Shelved>),
    /// Another campaign is being played now.
    Opened {
        words: String,
        news: News,
    },
    /// Things to type, and what each does.
    Help {
        examples: Vec<(String, &'static str)>,
        commands: Vec<(String, &'static str)>,
    },
    Quit,
}

/// What a command came to, and how that leaves things.
#[derive(Serialize)]
pub struct Report {
    #[serde(serialize_with = "super::json::in_full")]
    pub outcome: Arc<Outcome>,
    /// Where the clock stands, if time has passed.
    pub clock: Option<String>,
    /// For each creature, what was applied or has ended, with the stats that this leaves changed.
    pub affected: Vec<Standing>,
    /// The creatures that changed in a way that the result does not tell of.
    pub changed: Vec<Standing>,
    /// The names that were declared.
    pub declared: Vec<String>,
}
