//! Tables in a browser: the engine that runs there, and the page and snippet that carry it.

#[cfg(feature = "engine")]
mod engine;
