//! From `initialize` to `exit`.

use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, Message, Notification, Request};
use lsp_types::MessageType;
use serde_json::Value;

use crate::capabilities::Abilities;
use crate::client::Client;
use crate::inbox::{Event, Inbox};
use crate::notifications::folders;
use crate::params::{DOCUMENT, Failure, Result, get, reply};
use crate::projects::Wait;
use crate::symbol_search::SymbolSearches;
use crate::tool::ToolSettings;
use crate::uri;
use crate::workspace::{Standing, Workspace};

/// How long after a key the work on other files waits, so that it does not hold up the next.
const PAUSE: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Starting,
    Running,
    ShutDown,
}

struct Session<'a> {
    inbox: Inbox,
    workspace: Workspace<'a>,
    searches: SymbolSearches,
    stage: Stage,
    /// When an edit last got its diagnostics.
    last_edit: Instant,
}

/// Serves one client until it says `exit` or goes. Says whether it had asked for a `shutdown`.
///
/// # Errors
///
/// Those of `output`.
pub fn serve(
    input: impl BufRead + Send + 'static,
    output: impl Write,
    tool: Option<ToolSettings>,
) -> io::Result<bool> {
    let inbox = Inbox::reading(input);
    let mut workspace = Workspace::new(Client::new(output), inbox.sender.clone());
    workspace.tool = tool;
    let mut session = Session {
        inbox,
        workspace,
        searches: SymbolSearches::default(),
        stage: Stage::Starting,
        last_edit: Instant::now(),
    };
    while session.step() {
        if let Some(error) = session.workspace.client.error.take() {
            return Err(error);
        }
    }
    let was_shut_down = session.stage == Stage::ShutDown;
    // Freeing every analysis would only delay the exit.
    std::mem::forget(session);
    Ok(was_shut_down)
}

impl Session<'_> {
    /// Does one thing, and says whether to go on. Diagnostics wait until no message does.
    fn step(&mut self) -> bool {
        let workspace = &mut self.workspace;
        if self.stage == Stage::Running && self.inbox.is_empty() {
            if let Some(uri) = workspace.next_that_is(Standing::Edited) {
                workspace.publish(&uri);
                self.last_edit = Instant::now();
                return true;
            }
            if self.inbox.stays_empty(self.last_edit + PAUSE) && workspace.catch_up() {
                return true;
            }
        }
        match self.inbox.wait() {
            Event::Closed => return false,
            Event::Message(Message::Notification(it)) if it.method == "exit" => return false,
            Event::Message(Message::Notification(it)) => self.notified(&it),
            Event::Message(Message::Request(request)) => {
                if let Some(result) = self.answer(&request).transpose() {
                    self.workspace.client.reply(request.id, result);
                }
            }
            Event::Message(Message::Response(response)) => workspace.client.replied(response),
            Event::Unreadable => workspace.client.reject_unreadable(),
            Event::TaskEnded => {
                for origin in workspace.projects.origins() {
                    workspace.settle(&origin, Wait::Never);
                }
                self.searches.advance(workspace, Wait::Never);
                workspace.advance_tool();
            }
        }
        true
    }

    fn notified(&mut self, Notification { method, params }: &Notification) {
        let workspace = &mut self.workspace;
        if self.stage == Stage::Running
            && let Err(Failure(_, message)) = workspace.guarded(|it| it.notified(method, params))
        {
            let message = format!("{method}: {message}");
            workspace.client.log(MessageType::Error, message);
        }
    }

    /// `None` if the reply is sent later.
    fn answer(&mut self, Request { id, method, params }: &Request) -> Result<Option<Value>> {
        use ErrorCode::{InvalidRequest, RequestCanceled, ServerNotInitialized};
        let refuse = |code, message: &str| Err(Failure(code, message.to_owned()));
        let workspace = &mut self.workspace;
        match (self.stage, method.as_str()) {
            (Stage::Starting, "initialize") => self.initialize(params).map(Some),
            (Stage::Starting, _) => refuse(ServerNotInitialized, "`initialize` must come first"),
            (Stage::ShutDown, _) => refuse(InvalidRequest, "only `exit` may follow `shutdown`"),
            (_, "initialize") => refuse(InvalidRequest, "the server is running already"),
            (_, "shutdown") => {
                self.searches.advance(workspace, Wait::ToTheEnd);
                while let Some(uri) = workspace.next_that_is(Standing::Edited) {
                    workspace.publish(&uri);
                }
                while workspace.catch_up() {}
                self.stage = Stage::ShutDown;
                Ok(Some(Value::Null))
            }
            _ if self.inbox.is_cancelled(id) => refuse(RequestCanceled, "cancelled"),
            (_, "workspace/symbol") => {
                self.searches.add(id.clone(), get(params, "/query")?);
                self.searches.advance(workspace, Wait::Never);
                Ok(None)
            }
            _ => {
                // The answer needs the same analysis, and a stream of requests must not starve them.
                let uri: &str = get(params, DOCUMENT).unwrap_or_default();
                let document = workspace.documents.get(uri);
                let standing = document.map_or(Standing::Published, |it| it.standing);
                if standing != Standing::Published {
                    workspace.publish(uri);
                }
                if standing == Standing::Edited {
                    self.last_edit = Instant::now();
                }
                workspace.guarded(|it| it.answer(method, params)).map(Some)
            }
        }
    }

    fn initialize(&mut self, params: &Value) -> Result<Value> {
        let workspace = &mut self.workspace;
        workspace.client.abilities = Abilities::of(&params["capabilities"]);
        workspace.folders = folders(&params["workspaceFolders"]);
        if workspace.folders.is_empty() {
            let root = params["rootUri"].as_str().and_then(uri::to_path);
            workspace.folders.extend(root);
        }
        self.stage = Stage::Running;
        reply(workspace.client.abilities.greeting())
    }
}
