//! From a file's bytes to its text.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::source::even_out;

const COPY_OUT: &str = "Open it, copy the table, paste it into a plain text file, and give Tumble that.";
const SAVE_AS_CSV: &str = "Open it, choose File > Save As > CSV, and give Tumble that.";
/// What every space becomes in text copied from some word processors' PDFs.
const PDF_SPACE: &str = "\t\r \u{a0}";

/// The text of the file called `name`: UTF-8, or UTF-16 if it has that mark.
pub fn decode(name: &str, bytes: &[u8]) -> Fallible<String> {
    if let Some((kind, help)) = known_binary(name, bytes) {
        return Err(Diagnostic::new(format!("{name} is {kind}, which Tumble cannot read.")).help(help));
    }
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    match text.find('\0').or_else(|| is_malformed.then(|| text.find('\u{fffd}'))?) {
        Some(fault) => Err(not_text(name, even_out(text[..fault].to_owned()).split('\n').count())),
        None => Ok(text.into_owned()),
    }
}

/// What to say of bytes that are not UTF-8.
pub fn not_text(name: &str, line: usize) -> Diagnostic {
    Diagnostic::new(format!("{name} is not UTF-8 text, at line {line}."))
        .help("Open it, choose File > Save As, and pick the encoding UTF-8. In a spreadsheet, pick CSV UTF-8.")
}

/// Text without the traces of the PDF or the chat that it was copied from.
pub fn unwrapped(text: String) -> String {
    let text = if text.contains(PDF_SPACE) { text.replace(PDF_SPACE, " ") } else { text };
    unfenced(&text).unwrap_or(text)
}

/// A file that is one block of code copied from a chat, with its lines where they were.
fn unfenced(text: &str) -> Option<String> {
    let opened = text.strip_prefix("```")?;
    let inside = opened.trim_start_matches(char::is_alphanumeric).trim_end().strip_suffix("```")?;
    (!inside.contains("```")).then(|| inside.to_owned())
}

/// `text` in the encoding of `model`, with its mark.
pub fn encode_like(model: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(model).unwrap_or((UTF_8, 0));
    // The library reads UTF-16, but does not write it.
    let body: Vec<u8> = match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    };
    [&model[..mark], &body].concat()
}

/// What kind of file it is, and what to do about it.
fn known_binary(name: &str, bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    let starts = |signatures: &[&[u8]]| signatures.iter().any(|signature| bytes.starts_with(signature));
    if starts(&[b"%PDF-"]) {
        return Some(("a PDF", COPY_OUT));
    }
    if starts(&[b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"]) {
        return Some(("a picture", "Type or paste the table into a plain text file, and give Tumble that."));
    }
    if !starts(&[b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf"]) {
        return None;
    }
    Some(match extension(name).as_str() {
        "xlsx" | "xlsm" | "xls" | "ods" | "numbers" => ("a spreadsheet workbook", SAVE_AS_CSV),
        "docx" | "doc" | "odt" | "rtf" | "pages" => ("a Word or other word-processor document", COPY_OUT),
        _ => ("a document, a workbook or an archive", "Copy the table into a plain text file, or save it as CSV."),
    })
}

pub fn extension(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
