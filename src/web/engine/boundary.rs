//! The functions that WebAssembly exports. Requests and replies pass through one buffer.

#![expect(unsafe_code, reason = "exporting a function under its own name counts as unsafe")]

use std::cell::RefCell;

use crate::session::Buttons;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static BUTTONS: RefCell<Option<Buttons>> = const { RefCell::new(None) };
}

/// Makes the buffer `length` bytes long, keeping what is in it, and gives its address.
#[unsafe(no_mangle)]
extern "C" fn tumble_buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request in the buffer with its reply, and gives the reply's length.
#[unsafe(no_mangle)]
extern "C" fn tumble_respond() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        let reply = BUTTONS.with_borrow_mut(|buttons| super::respond(buttons, buffer));
        *buffer = serde_json::to_vec(&reply).unwrap_or_default();
        buffer.len()
    })
}
