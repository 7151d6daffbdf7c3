//! Small turns of phrase that many messages share.

use std::borrow::Cow;

/// As much of `text` as fits in `room`, by the `size` of each letter, with `…` in place of the rest.
pub fn cropped(text: &str, room: usize, size: fn(char) -> usize) -> Cow<'_, str> {
    let end_within = |room: usize| {
        let mut used = 0;
        let overflows = |letter: char| {
            used += size(letter);
            used > room
        };
        text.find(overflows)
    };
    match end_within(room).and(end_within(room.saturating_sub(size('…')))) {
        Some(end) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// `1 row`, or `3 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Users' text with every control character but line breaks and tabs made visible, so that it stays text.
#[inline]
pub fn clean(text: &str) -> Cow<'_, str> {
    // 0xC2 starts the C1 controls, among harmless letters.
    let is_suspect = |byte: u8| ((byte < 0x20) & (byte != b'\n') & (byte != b'\t')) | (byte == 0x7f) | (byte == 0xc2);
    if !text.bytes().fold(false, |found, byte| found | is_suspect(byte)) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.replace(|mark: char| mark.is_control() && mark != '\n' && mark != '\t', "\u{fffd}"))
}
