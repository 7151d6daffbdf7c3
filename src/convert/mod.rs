//! Other formats, to and from plain table data.

pub mod export;
pub mod import;

// What `export` has to write as prose, and `import` knows again.
const DECK: &str = "A deck: cross off each result as it is drawn.";
const CREDIT_LABELS: [&str; 4] = ["Title", "Author", "Source", "License"];
const CREDIT_SEPARATOR: &str = " · ";
