//! Reading a message's parameters, and writing its result.

use lsp_server::ErrorCode;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Why a message was not obeyed.
#[derive(Debug)]
pub struct Failure(pub ErrorCode, pub String);

pub type Result<T> = std::result::Result<T, Failure>;

pub const DOCUMENT: &str = "/textDocument/uri";

/// The part of `params` at a JSON pointer. One that is absent reads as `null`. Only what is
/// used is read, so a client may leave out the rest.
pub fn get<'a, T: Deserialize<'a>>(params: &'a Value, pointer: &str) -> Result<T> {
    T::deserialize(params.pointer(pointer).unwrap_or(&Value::Null)).map_err(|error| {
        Failure(
            ErrorCode::InvalidParams,
            format!("bad parameter {pointer}: {error}"),
        )
    })
}

pub fn reply(result: impl Serialize) -> Result<Value> {
    serde_json::to_value(result)
        .map_err(|error| Failure(ErrorCode::InternalError, error.to_string()))
}
