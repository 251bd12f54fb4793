//! Reading a message's parameters.

use lsp_server::ErrorCode;
use serde::Deserialize;
use serde_json::Value;

/// Why a message was not obeyed.
#[derive(Debug)]
pub struct Failure(pub ErrorCode, pub String);

pub type Result<T> = std::result::Result<T, Failure>;

pub const DOCUMENT: &str = "/textDocument/uri";

/// The part of `params` at a JSON pointer. One that is absent reads as `null`.
pub fn get<'a, T: Deserialize<'a>>(params: &'a Value, pointer: &str) -> Result<T> {
    T::deserialize(params.pointer(pointer).unwrap_or(&Value::Null)).map_err(|error| {
        Failure(
            ErrorCode::InvalidParams,
            format!("bad parameter {pointer}: {error}"),
        )
    })
}
