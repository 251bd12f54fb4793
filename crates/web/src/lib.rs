//! The playground's engine. A worker writes a JSON request into this module's memory, and reads a
//! JSON reply. Offsets in both count UTF-16's units, as JavaScript does.

// The layers, in order. Each sees only those above it.

mod offsets;
mod rows;
mod syntax;

mod tab;

mod answers;
mod gaps;

mod session;

use std::cell::RefCell;

use session::Session;

thread_local! {
    static SESSION: RefCell<Session> = RefCell::new(Session::new());
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Where to write a request of `length` bytes.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| {
        *message = vec![0; length];
        message.as_mut_ptr()
    })
}

/// Answers the request, and says where the reply is.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> *const u8 {
    MESSAGE.with_borrow_mut(|message| {
        let reply = match serde_json::from_slice(message) {
            Ok(request) => SESSION.with_borrow_mut(|session| session.answer(request)),
            Err(error) => serde_json::json!({ "failure": error.to_string() }),
        };
        *message = reply.to_string().into_bytes();
        message.as_ptr()
    })
}

/// The bytes in the reply.
#[unsafe(no_mangle)]
pub extern "C" fn reply_length() -> usize {
    MESSAGE.with_borrow(Vec::len)
}
