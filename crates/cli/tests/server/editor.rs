//! A small client. A place is given by a quotation with `‸` for the cursor.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

pub const SETTINGS: &str = "mlir-syntax.toml";
pub const POND: &str = include_str!("../../../../examples/pond/Pond.td");
const OP_BASE: &str = include_str!("../../../../examples/pond/include/mlir/IR/OpBase.td");
/// Only a hang takes this long.
const TIMEOUT: Duration = Duration::from_secs(120);

pub struct Editor {
    folder: TempDir,
    server: Child,
    incoming: Receiver<Value>,
    /// What came while a reply was awaited.
    pub received: VecDeque<Value>,
    texts: BTreeMap<String, String>,
    counter: i64,
    is_utf8: bool,
}

fn read_message(input: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        input
            .read_line(&mut header)
            .ok()
            .filter(|&length| length > 0)?;
    }
    let length = header
        .trim()
        .strip_prefix("Content-Length: ")?
        .parse()
        .ok()?;
    serde_json::from_reader(input.take(length)).ok()
}

pub fn full_capabilities() -> Value {
    json!({
        "window": { "workDoneProgress": true },
        "textDocument": {
            "hover": { "contentFormat": ["markdown"] },
            "completion": { "completionItem": { "snippetSupport": true }, "completionItemKind": { "valueSet": [] } },
            "signatureHelp": { "signatureInformation": {
                "parameterInformation": { "labelOffsetSupport": true },
                "noActiveParameterSupport": true,
            } },
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } },
            "publishDiagnostics": { "relatedInformation": true },
            "rename": { "prepareSupport": true },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
        },
    })
}

/// The string at `pointer` in each item of a list.
pub fn each(list: &Value, pointer: &str) -> Vec<String> {
    let items = list
        .as_array()
        .unwrap_or_else(|| panic!("no list: {list}"))
        .iter();
    items
        .map(|item| {
            item.pointer(pointer)
                .and_then(Value::as_str)
                .unwrap_or_default()
                .to_owned()
        })
        .collect()
}

impl Editor {
    /// A server that has not been greeted, in a folder with these files and a stand-in for MLIR's.
    pub fn launch(files: &[(&str, &str)]) -> Self {
        Self::launch_with_flags(&[], files)
    }

    pub fn launch_with_flags(flags: &[&str], files: &[(&str, &str)]) -> Self {
        Self::launch_with_tool_variable("", flags, files)
    }

    pub fn launch_with_tool_variable(tool: &str, flags: &[&str], files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new()
            .prefix("é tang ")
            .tempdir()
            .unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_mlir-syntax"));
        let mut server = command
            .arg("lsp")
            .args(flags)
            .env("MLIR_SYNTAX_TOOL", tool)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, incoming) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it))
        });
        let (received, texts) = Default::default();
        let editor = Self {
            folder,
            server,
            incoming,
            received,
            texts,
            counter: 0,
            is_utf8: false,
        };
        editor.write("include/mlir/IR/OpBase.td", OP_BASE);
        files
            .iter()
            .for_each(|(name, text)| editor.write(name, text));
        editor
    }

    pub fn greeted(mut self, capabilities: Value) -> Self {
        let reply = self.request(
            "initialize",
            json!({ "rootUri": self.uri(""), "capabilities": capabilities }),
        );
        self.is_utf8 = reply["capabilities"]["positionEncoding"] == "utf-8";
        self.notify("initialized", json!({}));
        self
    }

    /// In a project that has the `pond` dialect.
    pub fn with(files: &[(&str, &str)]) -> Self {
        Self::launch_in_pond(files).greeted(full_capabilities())
    }

    pub fn launch_in_pond(files: &[(&str, &str)]) -> Self {
        let project = [
            (SETTINGS, "dialects = ['Pond.td']\nincludes = ['include']"),
            ("Pond.td", POND),
        ];
        Self::launch(&[&project, files].concat())
    }

    pub fn showing(name: &str, text: &str) -> Self {
        let mut editor = Self::with(&[(name, text)]);
        editor.open(name, text);
        editor
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        if name.starts_with("untitled:") {
            return name.to_owned();
        }
        format!("file://{}", self.path(name).display())
            .replace(' ', "%20")
            .replace('é', "%C3%A9")
    }

    pub fn name(&self, uri: &str) -> String {
        uri.strip_prefix(&self.uri("")).unwrap_or(uri).to_owned()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap_or(Path::new("."))).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        let saved = || {
            fs::read_to_string(self.path(name))
                .unwrap()
                .trim_start_matches('\u{feff}')
                .to_owned()
        };
        self.texts.get(name).cloned().unwrap_or_else(saved)
    }

    /// In one write, so that the server finds them all waiting.
    pub fn send_texts(&mut self, texts: &[String]) {
        let framed = texts
            .iter()
            .map(|text| format!("Content-Length: {}\r\n\r\n{text}", text.len()));
        self.server
            .stdin
            .as_mut()
            .unwrap()
            .write_all(framed.collect::<String>().as_bytes())
            .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_texts(&[
            json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string(),
        ]);
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.received.iter().position(&is_wanted) {
                return self.received.remove(at).unwrap();
            }
            let next = self.incoming.recv_timeout(TIMEOUT);
            self.received.push_back(
                next.unwrap_or_else(|error| panic!("{error}, after {:?}", self.received)),
            );
        }
    }

    /// Waits for the offer of a token for progress, and replies with a `result` or an `error`.
    pub fn answer_token_offer(&mut self, key: &str, value: Value) {
        let offer = self.wait_for(|it| it["method"] == "window/workDoneProgress/create");
        self.send_texts(&[json!({ "jsonrpc": "2.0", "id": offer["id"], key: value }).to_string()]);
    }

    pub fn reply_to(&mut self, method: &str, params: Value) -> Value {
        self.counter += 1;
        let id = self.counter;
        self.send_texts(&[
            json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string(),
        ]);
        self.wait_for(|it| it["id"] == id && it.get("method").is_none())
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let reply = self.reply_to(method, params);
        reply
            .get("result")
            .unwrap_or_else(|| panic!("{method}: {reply}"))
            .clone()
    }

    /// The next diagnostics that are published for a file.
    pub fn diagnostics(&mut self, name: &str) -> Value {
        let uri = self.uri(name);
        let is_wanted = |it: &Value| {
            it["method"] == "textDocument/publishDiagnostics" && it["params"]["uri"] == *uri
        };
        self.wait_for(is_wanted)["params"]["diagnostics"].take()
    }

    pub fn open(&mut self, name: &str, text: &str) -> Value {
        self.texts.insert(name.to_owned(), text.to_owned());
        let language = if name.ends_with(".td") {
            "tablegen"
        } else {
            "mlir"
        };
        let document =
            json!({ "uri": self.uri(name), "languageId": language, "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.diagnostics(name)
    }

    pub fn close(&mut self, name: &str) -> Value {
        self.texts.remove(name);
        self.notify("textDocument/didClose", self.document(name));
        self.diagnostics(name)
    }

    pub fn save(&mut self, name: &str) {
        self.write(name, &self.text(name));
        self.notify("textDocument/didSave", self.document(name));
    }

    /// Changes a file behind the editor's back, and tells the server as a watcher would.
    pub fn write_and_tell(&mut self, name: &str, text: &str) {
        self.write(name, text);
        let changes = json!([{ "uri": self.uri(name), "type": 2 }]);
        self.notify(
            "workspace/didChangeWatchedFiles",
            json!({ "changes": changes }),
        );
    }

    pub fn splice(&mut self, name: &str, range: std::ops::Range<usize>, new: &str) -> Value {
        let span = json!({ "start": self.position(name, range.start), "end": self.position(name, range.end) });
        self.texts.get_mut(name).unwrap().replace_range(range, new);
        self.counter += 1;
        let (document, version) = (
            json!({ "uri": self.uri(name), "version": self.counter }),
            self.counter,
        );
        let changes = json!([{ "range": span, "text": new }]);
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
        let published = self.wait_for(|it| it["params"]["version"] == version);
        self.received
            .retain(|it| it["params"]["uri"] != published["params"]["uri"]);
        published["params"]["diagnostics"].clone()
    }

    /// Returns the diagnostics that follow.
    pub fn replace(&mut self, name: &str, old: &str, new: &str) -> Value {
        let start = self
            .text(name)
            .find(old)
            .unwrap_or_else(|| panic!("no {old:?}"));
        self.splice(name, start..start + old.len(), new)
    }

    fn width(&self, text: &str) -> usize {
        if self.is_utf8 {
            text.len()
        } else {
            text.encode_utf16().count()
        }
    }

    pub fn position(&self, name: &str, offset: usize) -> Value {
        let before = &self.text(name)[..offset];
        json!({ "line": before.matches('\n').count(), "character": self.width(before.rsplit('\n').next().unwrap()) })
    }

    pub fn offset(&self, name: &str, position: &Value) -> usize {
        let [line, column] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let text = self.text(name);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let mut ends = (start..=text.len()).filter(|&end| text.is_char_boundary(end));
        ends.find(|&end| self.width(&text[start..end]) == column)
            .unwrap()
    }

    pub fn document(&self, name: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    pub fn at(&self, name: &str, quotation: &str) -> Value {
        let start = self
            .text(name)
            .find(&quotation.replace('‸', ""))
            .unwrap_or_else(|| panic!("no {quotation:?}"));
        let mut params = self.document(name);
        params["position"] = self.position(name, start + quotation.find('‸').unwrap());
        params
    }

    pub fn ask(&mut self, method: &str, name: &str, quotation: &str) -> Value {
        self.request(&format!("textDocument/{method}"), self.at(name, quotation))
    }

    pub fn ask_file(&mut self, method: &str, name: &str) -> Value {
        self.request(&format!("textDocument/{method}"), self.document(name))
    }

    pub fn hover(&mut self, name: &str, quotation: &str) -> String {
        self.ask("hover", name, quotation)["contents"]["value"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    pub fn labels(&mut self, name: &str, quotation: &str) -> Vec<String> {
        each(&self.ask("completion", name, quotation)["items"], "/label")
    }

    pub fn quote(&self, name: &str, range: &Value) -> String {
        self.text(name)[self.offset(name, &range["start"])..self.offset(name, &range["end"])]
            .to_owned()
    }

    /// Each of a list of things with a range, as `file:line:text`, with lines from 1.
    pub fn places(&self, name: &str, list: &Value) -> Vec<String> {
        let place = |it: &Value| {
            let name = it["uri"]
                .as_str()
                .map_or(name.to_owned(), |uri| self.name(uri));
            format!(
                "{name}:{}:{}",
                it["range"]["start"]["line"].as_u64().unwrap() + 1,
                self.quote(&name, &it["range"])
            )
        };
        list.as_array().unwrap().iter().map(place).collect()
    }

    pub fn find(&mut self, method: &str, name: &str, quotation: &str) -> Vec<String> {
        let list = self.ask(method, name, quotation);
        self.places(name, &list)
    }

    /// What a file's text would be after `edits`.
    pub fn edited(&self, name: &str, edits: &Value) -> String {
        let mut text = self.text(name);
        for edit in edits.as_array().unwrap().iter().rev() {
            let [start, end] = ["start", "end"].map(|key| self.offset(name, &edit["range"][key]));
            text.replace_range(start..end, edit["newText"].as_str().unwrap());
        }
        text
    }

    /// The new text of each file that changes, or the reason for a refusal.
    pub fn rename(
        &mut self,
        name: &str,
        quotation: &str,
        new: &str,
    ) -> Result<Vec<String>, String> {
        let mut params = self.at(name, quotation);
        params["newName"] = new.into();
        let reply = self.reply_to("textDocument/rename", params);
        let changes = reply["result"]["changes"]
            .as_object()
            .ok_or(reply["error"]["message"].as_str().unwrap_or_default())?;
        Ok(changes
            .iter()
            .map(|(uri, edits)| self.edited(&self.name(uri), edits))
            .collect())
    }

    /// The title of each quick fix on a line, and the text that it gives.
    pub fn fixes(&mut self, name: &str, quotation: &str) -> Vec<(String, String)> {
        let mut params = self.at(name, quotation);
        params["range"] = json!({ "start": params["position"], "end": params["position"] });
        let actions = self.request("textDocument/codeAction", params);
        let texts = actions
            .as_array()
            .unwrap()
            .iter()
            .map(|it| self.edited(name, &it["edit"]["changes"][self.uri(name)]));
        each(&actions, "/title").into_iter().zip(texts).collect()
    }

    /// Each semantic token as `text type`, with a `!` if it is a definition.
    pub fn tokens(&mut self, name: &str) -> Vec<String> {
        let types = [
            "keyword",
            "variable",
            "parameter",
            "label",
            "function",
            "namespace",
            "type",
            "enumMember",
            "class",
            "property",
            "method",
            "regexp",
        ];
        let data: Vec<usize> =
            serde_json::from_value(self.ask_file("semanticTokens/full", name)["data"].take())
                .unwrap();
        let (mut line, mut start) = (0, 0);
        let token = |it: &[usize]| {
            (line, start) = (line + it[0], it[1] + if it[0] == 0 { start } else { 0 });
            let range = json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": start + it[2] } });
            format!(
                "{} {}{}",
                self.quote(name, &range),
                types[it[3]],
                "!".repeat(it[4])
            )
        };
        data.chunks(5).map(token).collect()
    }

    /// The first and the last line of each fold, from 1.
    pub fn folds(&mut self, name: &str) -> Vec<[u64; 2]> {
        let folds = self.ask_file("foldingRange", name);
        folds
            .as_array()
            .unwrap()
            .iter()
            .map(|it| ["startLine", "endLine"].map(|key| it[key].as_u64().unwrap() + 1))
            .collect()
    }

    pub fn selections(&mut self, name: &str, quotation: &str) -> Vec<String> {
        let mut params = self.at(name, quotation);
        params["positions"] = json!([params["position"]]);
        let reply = self.request("textDocument/selectionRange", params);
        std::iter::successors(Some(&reply[0]), |it| it.get("parent"))
            .map(|it| self.quote(name, &it["range"]))
            .collect()
    }

    /// Closes the server's input, and gives its exit status.
    pub fn leave(mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.kill());
        drop(self.server.wait());
    }
}
