//! From `initialize` to `exit`.

use std::io::{self, BufRead, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use lsp_server::{ErrorCode, Message, Request};
use serde_json::Value;

use crate::capabilities::Abilities;
use crate::client::{Client, Level};
use crate::inbox::{Event, Inbox};
use crate::notifications::folders;
use crate::params::{DOCUMENT, Failure, Result, get};
use crate::projects::Wait;
use crate::uri;
use crate::workspace::Workspace;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Starting,
    Running,
    ShutDown,
}

struct Session<'a> {
    inbox: Inbox,
    workspace: Workspace<'a>,
    stage: Stage,
}

/// Serves one client until it says `exit` or goes. Says whether it had asked for a `shutdown`.
///
/// # Errors
///
/// Those of `output`.
pub fn serve(input: impl BufRead + Send + 'static, output: impl Write) -> io::Result<bool> {
    let inbox = Inbox::reading(input);
    let workspace = Workspace::new(Client::new(output), inbox.sender.clone());
    let mut session = Session {
        inbox,
        workspace,
        stage: Stage::Starting,
    };
    while session.step() {
        if let Some(error) = session.workspace.client.error.take() {
            return Err(error);
        }
    }
    let was_shut_down = session.stage == Stage::ShutDown;
    // Freeing every tree would only delay the exit.
    std::mem::forget(session);
    Ok(was_shut_down)
}

impl Workspace<'_> {
    /// After a panic, only the texts are trusted.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|panic| {
            self.documents
                .values_mut()
                .for_each(|document| document.file.reset());
            let cause = (panic.downcast_ref::<String>().map(String::as_str))
                .or(panic.downcast_ref::<&str>().copied());
            Err(Failure(
                ErrorCode::InternalError,
                format!("a bug in mlir-syntax: {}", cause.unwrap_or("a panic")),
            ))
        })
    }

    fn publish_diagnostics(&mut self, uri: &str) {
        let diagnostics = self
            .guarded(|workspace| workspace.diagnostics(uri))
            .unwrap_or_else(|Failure(_, message)| {
                self.client
                    .log(Level::Error, &format!("cannot check {uri}: {message}"));
                Vec::new()
            });
        self.publish(uri, diagnostics);
    }
}

impl Session<'_> {
    /// Does one thing, and says whether to go on. Diagnostics wait until no message does.
    fn step(&mut self) -> bool {
        let workspace = &mut self.workspace;
        if self.stage == Stage::Running && self.inbox.is_empty() {
            if let Some(uri) = workspace.unpublished.front().cloned() {
                workspace.publish_diagnostics(&uri);
                return true;
            }
            if std::mem::take(&mut workspace.needs_refresh) {
                workspace.client.refresh();
            }
        }
        match self.inbox.wait() {
            Event::Closed => return false,
            Event::Message(Message::Notification(it)) if it.method == "exit" => return false,
            Event::Message(Message::Notification(it)) if self.stage == Stage::Running => {
                if let Err(Failure(_, message)) =
                    workspace.guarded(|workspace| workspace.notified(&it.method, &it.params))
                {
                    workspace
                        .client
                        .log(Level::Error, &format!("{}: {message}", it.method));
                }
            }
            Event::Message(Message::Request(request)) => {
                let result = self.answer(&request);
                self.workspace.client.reply(request.id, result);
            }
            Event::Message(_) => {}
            Event::Unreadable => workspace.client.reject_unreadable(),
            Event::Found => {
                for origin in workspace.projects.origins() {
                    workspace.settle(&origin, Wait::Never);
                }
            }
        }
        true
    }

    fn answer(&mut self, Request { id, method, params }: &Request) -> Result<Value> {
        let refuse = |code, message: &str| Err(Failure(code, message.to_owned()));
        match (self.stage, method.as_str()) {
            (Stage::Starting, "initialize") => Ok(self.initialize(params)),
            (Stage::Starting, _) => refuse(
                ErrorCode::ServerNotInitialized,
                "`initialize` must come first",
            ),
            (Stage::ShutDown, _) => refuse(
                ErrorCode::InvalidRequest,
                "only `exit` may follow `shutdown`",
            ),
            (_, "initialize") => refuse(ErrorCode::InvalidRequest, "the server is running already"),
            (_, "shutdown") => {
                while let Some(uri) = self.workspace.unpublished.front().cloned() {
                    self.workspace.publish_diagnostics(&uri);
                }
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            _ if self.inbox.is_cancelled(id) => refuse(ErrorCode::RequestCanceled, "cancelled"),
            _ => {
                // The answer needs the same analysis, and a stream of requests must not starve them.
                let uri: &str = get(params, DOCUMENT).unwrap_or_default();
                if self.workspace.unpublished.iter().any(|other| other == uri) {
                    self.workspace.publish_diagnostics(uri);
                }
                self.workspace
                    .guarded(|workspace| workspace.answer(method, params))
            }
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let workspace = &mut self.workspace;
        workspace.client.abilities = Abilities::of(&params["capabilities"]);
        workspace.folders = folders(&params["workspaceFolders"]);
        if workspace.folders.is_empty() {
            workspace
                .folders
                .extend(params["rootUri"].as_str().and_then(uri::to_path));
        }
        self.stage = Stage::Running;
        workspace.client.abilities.greeting()
    }
}

#[cfg(test)]
mod tests {
    use std::io;
    use std::sync::mpsc;

    use super::{Client, Failure, Workspace};

    #[test]
    fn a_panic_becomes_an_error() {
        let mut workspace = Workspace::new(Client::new(io::sink()), mpsc::channel().0);
        let Failure(code, message) = workspace
            .guarded::<()>(|_| panic!("out of {}", "luck"))
            .unwrap_err();
        assert_eq!(
            (code as i32, &*message),
            (-32603, "a bug in mlir-syntax: out of luck")
        );
        assert!(
            workspace
                .guarded(|it| it.answer("workspace/symbol", &serde_json::json!({ "query": "" })))
                .is_ok()
        );
    }
}
