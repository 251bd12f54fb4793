//! Writing to the client.

use std::io::{self, Write};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};

use crate::capabilities::Abilities;
use crate::params::{Failure, Result};

#[derive(Clone, Copy)]
pub enum Level {
    Error = 1,
    Warning = 2,
}

pub struct Client<'a> {
    output: Box<dyn Write + 'a>,
    pub abilities: Abilities,
    /// The first write that failed. The client is gone then.
    pub error: Option<io::Error>,
    requests_sent: i32,
}

impl<'a> Client<'a> {
    pub fn new(output: impl Write + 'a) -> Self {
        let output = Box::new(io::BufWriter::new(output));
        Self {
            output,
            abilities: Abilities::default(),
            error: None,
            requests_sent: 0,
        }
    }

    fn send(&mut self, message: impl Into<Message>) {
        if self.error.is_none() {
            self.error = message.into().write(&mut self.output).err();
        }
    }

    pub fn reply(&mut self, id: RequestId, result: Result<Value>) {
        self.send(match result {
            Ok(value) => Response {
                id,
                response_result: Ok(value),
            },
            Err(Failure(code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    /// The reply to a message whose id is not known, which lsp-server has no type for.
    pub fn reject_unreadable(&mut self) {
        let error = json!({ "code": ErrorCode::ParseError as i32, "message": "this is no JSON-RPC message" });
        let text = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
        let written = write!(self.output, "Content-Length: {}\r\n\r\n{text}", text.len());
        self.error = written.and_then(|()| self.output.flush()).err();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification {
            method: method.to_owned(),
            params,
        });
    }

    /// Nothing depends on the reply.
    pub fn request(&mut self, method: &str, params: Value) {
        self.requests_sent += 1;
        self.send(Request {
            id: self.requests_sent.into(),
            method: method.to_owned(),
            params,
        });
    }

    pub fn show(&mut self, level: Level, message: &str) {
        // Some editors make a link of `[text](target)` in a notice.
        let message = message.replace("](", "] (");
        self.notify(
            "window/showMessage",
            json!({ "type": level as u8, "message": message }),
        );
    }

    pub fn log(&mut self, level: Level, message: &str) {
        self.notify(
            "window/logMessage",
            json!({ "type": level as u8, "message": message }),
        );
    }

    /// Returns the token with which to end it.
    pub fn begin_progress(&mut self, title: &str) -> Option<String> {
        let token = self
            .abilities
            .progress
            .then(|| format!("mlir-syntax/{}", self.requests_sent))?;
        self.request("window/workDoneProgress/create", json!({ "token": token }));
        self.notify(
            "$/progress",
            json!({ "token": token, "value": { "kind": "begin", "title": title } }),
        );
        Some(token)
    }

    pub fn end_progress(&mut self, token: Option<String>) {
        if let Some(token) = token {
            self.notify(
                "$/progress",
                json!({ "token": token, "value": { "kind": "end" } }),
            );
        }
    }

    /// Says that answers have changed for files whose text has not.
    pub fn refresh(&mut self) {
        if self.abilities.refreshes_tokens {
            self.request("workspace/semanticTokens/refresh", Value::Null);
        }
        if self.abilities.refreshes_hints {
            self.request("workspace/inlayHint/refresh", Value::Null);
        }
    }
}
