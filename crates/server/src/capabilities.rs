//! What the client can do, and what the server can.

use serde_json::{Value, json};

use crate::positions::Encoding;

pub const TOKEN_TYPES: [&str; 11] = [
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
];

#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub hover_markdown: bool,
    pub signature_markdown: bool,
    pub snippets: bool,
    pub nested_symbols: bool,
    pub progress: bool,
    pub watches_files: bool,
    pub refreshes_tokens: bool,
    pub refreshes_hints: bool,
}

impl Abilities {
    pub fn of(capabilities: &Value) -> Self {
        let has = |pointer| capabilities.pointer(pointer) == Some(&Value::Bool(true));
        let list = |pointer| capabilities.pointer(pointer).and_then(Value::as_array);
        let is_markdown =
            |pointer| list(pointer).is_none_or(|formats| formats.contains(&json!("markdown")));
        let has_utf8 =
            list("/general/positionEncodings").is_some_and(|names| names.contains(&json!("utf-8")));
        Self {
            encoding: if has_utf8 {
                Encoding::Utf8
            } else {
                Encoding::Utf16
            },
            hover_markdown: is_markdown("/textDocument/hover/contentFormat"),
            signature_markdown: is_markdown(
                "/textDocument/signatureHelp/signatureInformation/documentationFormat",
            ),
            snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            progress: has("/window/workDoneProgress"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_tokens: has("/workspace/semanticTokens/refreshSupport"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
        }
    }

    /// The reply to `initialize`.
    pub fn greeting(self) -> Value {
        json!({
            "serverInfo": { "name": "mlir-syntax", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": if self.encoding == Encoding::Utf8 { "utf-8" } else { "utf-16" },
                "textDocumentSync": { "openClose": true, "change": 2, "save": true },
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "documentHighlightProvider": true,
                "renameProvider": { "prepareProvider": true },
                "completionProvider": { "triggerCharacters": ["%", "^", "@", "!", "#", "$", "."] },
                "signatureHelpProvider": { "triggerCharacters": [" ", "<", ",", "(", "["] },
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                "inlayHintProvider": true,
                "semanticTokensProvider": {
                    "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": ["declaration"] },
                    "full": true,
                    "range": true,
                },
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "foldingRangeProvider": true,
                "selectionRangeProvider": true,
                "documentLinkProvider": {},
                "documentFormattingProvider": true,
                "documentRangeFormattingProvider": true,
                "documentOnTypeFormattingProvider": { "firstTriggerCharacter": "}", "moreTriggerCharacter": ["\n"] },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }
}
