//! Writing to the client.

use std::collections::HashMap;
use std::io::{self, Write};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::{self as lsp, MessageType};
use serde::Serialize;
use serde_json::{Value, json};

use crate::capabilities::Abilities;
use crate::params::{Failure, Result};

/// A notice of work in progress. Its token may be used only once the client has accepted it.
struct Progress {
    token: lsp::ProgressToken,
    title: &'static str,
    has_begun: bool,
    has_ended: bool,
}

pub struct Client<'a> {
    output: Box<dyn Write + 'a>,
    pub abilities: Abilities,
    /// The first write that failed. The client is gone then.
    pub error: Option<io::Error>,
    requests_sent: i32,
    /// By the request that offered the token.
    progress: HashMap<RequestId, Progress>,
}

impl<'a> Client<'a> {
    pub fn new(output: impl Write + 'a) -> Self {
        let output = Box::new(io::BufWriter::new(output));
        Self {
            output,
            abilities: Abilities::default(),
            error: None,
            requests_sent: 0,
            progress: HashMap::new(),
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

    fn notify<N: lsp::Notification>(&mut self, params: N::Params) {
        self.send(Notification::new(N::METHOD.into(), params));
    }

    pub fn request<R: lsp::Request>(&mut self, params: R::Params) -> RequestId {
        self.requests_sent += 1;
        let id = RequestId::from(self.requests_sent);
        self.send(Request::new(id.clone(), R::METHOD.into(), params));
        id
    }

    pub fn show(&mut self, kind: MessageType, message: &str) {
        // Some editors make a link of `[text](target)` in a notice.
        let message = message.replace("](", "] (");
        self.notify::<lsp::ShowMessageNotification>(lsp::ShowMessageParams { kind, message });
    }

    pub fn log(&mut self, kind: MessageType, message: String) {
        self.notify::<lsp::LogMessageNotification>(lsp::LogMessageParams { kind, message });
    }

    pub fn publish(&mut self, uri: lsp::Uri, version: Option<i32>, list: Vec<lsp::Diagnostic>) {
        let params = lsp::PublishDiagnosticsParams::new(uri, version, list);
        self.notify::<lsp::PublishDiagnosticsNotification>(params);
    }

    /// Returns the id with which to end it.
    pub fn begin_progress(&mut self, title: &'static str) -> Option<RequestId> {
        if !self.abilities.progress {
            return None;
        }
        let token = lsp::ProgressToken::from(format!("mlir-syntax/{}", self.requests_sent));
        let params = lsp::WorkDoneProgressCreateParams::new(token.clone());
        let id = self.request::<lsp::WorkDoneProgressCreateRequest>(params);
        let progress = Progress {
            token,
            title,
            has_begun: false,
            has_ended: false,
        };
        self.progress.insert(id.clone(), progress);
        Some(id)
    }

    pub fn end_progress(&mut self, id: Option<RequestId>) {
        if let Some((id, mut progress)) = id.and_then(|id| self.progress.remove_entry(&id)) {
            progress.has_ended = true;
            self.keep_or_end(id, progress);
        }
    }

    /// Takes the client's reply to a request. Only an offer of a token depends on one.
    pub fn replied(&mut self, response: Response) {
        if let Some(mut progress) = self.progress.remove(&response.id)
            && response.response_result.is_ok()
        {
            let begin = lsp::WorkDoneProgressBegin::new(progress.title.into(), None, None, None);
            self.report(&progress, begin);
            progress.has_begun = true;
            self.keep_or_end(response.id, progress);
        }
    }

    fn keep_or_end(&mut self, id: RequestId, progress: Progress) {
        if progress.has_begun && progress.has_ended {
            self.report(&progress, lsp::WorkDoneProgressEnd::default());
        } else {
            self.progress.insert(id, progress);
        }
    }

    fn report(&mut self, progress: &Progress, step: impl Serialize) {
        let params = lsp::ProgressParams::new(progress.token.clone(), json!(step));
        self.notify::<lsp::ProgressNotification>(params);
    }

    /// Says that answers have changed for files whose text has not.
    pub fn refresh(&mut self) {
        if self.abilities.refreshes_tokens {
            self.request::<lsp::SemanticTokensRefreshRequest>(());
        }
        if self.abilities.refreshes_hints {
            self.request::<lsp::InlayHintRefreshRequest>(());
        }
    }
}
