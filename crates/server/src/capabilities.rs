//! What the client can do, and what the server can.

use lsp_types as lsp;
use serde_json::Value;

use crate::params::get;
use crate::positions::Encoding;

pub const TOKEN_TYPES: [&str; 12] = [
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

/// The command that stands in for a quick fix, for a client that takes no code actions.
pub const APPLY_FIX: &str = "mlir-syntax.applyFix";

/// The kinds of symbol or completion that a client takes.
#[derive(Clone, Copy, Default)]
pub struct KindSet {
    /// A client that lists its kinds also promises to cope with any other.
    takes_any: bool,
}

impl KindSet {
    /// The last kind in the first version of the protocol, which every client knows.
    const LAST_COMMON: u32 = 18;

    pub fn choose<K: Copy + Into<u32>>(self, best: K, common: K) -> K {
        if self.takes_any || best.into() <= Self::LAST_COMMON {
            best
        } else {
            common
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub hover_markdown: bool,
    pub signature_markdown: bool,
    pub label_offsets: bool,
    pub no_active_parameter: bool,
    pub snippets: bool,
    pub completion_kinds: KindSet,
    pub outline_kinds: KindSet,
    pub search_kinds: KindSet,
    pub nested_symbols: bool,
    pub related_places: bool,
    pub prepares_rename: bool,
    pub code_actions: bool,
    pub applies_edits: bool,
    pub progress: bool,
    pub watches_files: bool,
    pub refreshes_tokens: bool,
    pub refreshes_hints: bool,
}

impl Abilities {
    /// Each is read apart, so that one that is malformed costs only itself.
    pub fn of(capabilities: &Value) -> Self {
        let has = |pointer: &str| get(capabilities, pointer).unwrap_or(false);
        let list = |pointer: &str| capabilities.pointer(pointer).and_then(Value::as_array);
        let lists = |pointer: &str, word: &str| {
            list(pointer).is_some_and(|all| all.iter().any(|it| it == word))
        };
        let kinds = |pointer| KindSet {
            takes_any: list(pointer).is_some(),
        };
        let signature = |rest| format!("/textDocument/signatureHelp/signatureInformation/{rest}");
        let has_utf8 = lists("/general/positionEncodings", "utf-8");
        Self {
            encoding: if has_utf8 {
                Encoding::Utf8
            } else {
                Encoding::Utf16
            },
            hover_markdown: lists("/textDocument/hover/contentFormat", "markdown"),
            signature_markdown: lists(&signature("documentationFormat"), "markdown"),
            label_offsets: has(&signature("parameterInformation/labelOffsetSupport")),
            no_active_parameter: has(&signature("noActiveParameterSupport")),
            snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            completion_kinds: kinds("/textDocument/completion/completionItemKind/valueSet"),
            outline_kinds: kinds("/textDocument/documentSymbol/symbolKind/valueSet"),
            search_kinds: kinds("/workspace/symbol/symbolKind/valueSet"),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            related_places: has("/textDocument/publishDiagnostics/relatedInformation"),
            prepares_rename: has("/textDocument/rename/prepareSupport"),
            code_actions: capabilities
                .pointer("/textDocument/codeAction/codeActionLiteralSupport")
                .is_some_and(Value::is_object),
            applies_edits: has("/workspace/applyEdit"),
            progress: has("/window/workDoneProgress"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_tokens: has("/workspace/semanticTokens/refreshSupport"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
        }
    }

    /// The reply to `initialize`.
    pub fn greeting(self) -> lsp::InitializeResult {
        let words = |words: &[&str]| Vec::from_iter(words.iter().map(|&it| it.to_owned()));
        let yes = Some(true);
        let sync = lsp::TextDocumentSyncOptions {
            open_close: yes,
            change: Some(lsp::TextDocumentSyncKind::Incremental),
            save: Some(true.into()),
            ..Default::default()
        };
        let tokens = lsp::SemanticTokensOptions {
            legend: lsp::SemanticTokensLegend::new(words(&TOKEN_TYPES), words(&["declaration"])),
            full: Some(true.into()),
            range: Some(true.into()),
            ..Default::default()
        };
        let folders = lsp::WorkspaceFoldersServerCapabilities::new(yes, Some(true.into()));
        let mut server = lsp::ServerCapabilities {
            position_encoding: Some(match self.encoding {
                Encoding::Utf8 => lsp::PositionEncodingKind::UTF8,
                Encoding::Utf16 => lsp::PositionEncodingKind::UTF16,
            }),
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            definition_provider: Some(true.into()),
            references_provider: Some(true.into()),
            document_highlight_provider: Some(true.into()),
            rename_provider: Some(true.into()),
            completion_provider: Some(lsp::CompletionOptions {
                trigger_characters: Some(words(&["%", "^", "@", "!", "#", "$", "."])),
                ..Default::default()
            }),
            signature_help_provider: Some(lsp::SignatureHelpOptions {
                trigger_characters: Some(words(&[" ", "<", ",", "(", "["])),
                ..Default::default()
            }),
            inlay_hint_provider: Some(true.into()),
            semantic_tokens_provider: Some(tokens.into()),
            document_symbol_provider: Some(true.into()),
            workspace_symbol_provider: Some(true.into()),
            folding_range_provider: Some(true.into()),
            selection_range_provider: Some(true.into()),
            document_link_provider: Some(Default::default()),
            document_formatting_provider: Some(true.into()),
            document_range_formatting_provider: Some(true.into()),
            document_on_type_formatting_provider: Some(lsp::DocumentOnTypeFormattingOptions::new(
                "}".into(),
                Some(words(&["\n"])),
            )),
            workspace: Some(lsp::WorkspaceOptions::new(Some(folders), None, None)),
            ..Default::default()
        };
        if self.prepares_rename {
            server.rename_provider = Some(lsp::RenameOptions::new(yes, Default::default()).into());
        }
        if self.code_actions {
            let options = lsp::CodeActionOptions {
                code_action_kinds: Some(vec![lsp::CodeActionKind::QuickFix]),
                ..Default::default()
            };
            server.code_action_provider = Some(options.into());
        } else if self.applies_edits {
            let options = lsp::ExecuteCommandOptions::new(words(&[APPLY_FIX]), Default::default());
            server.code_action_provider = Some(true.into());
            server.execute_command_provider = Some(options);
        }
        let version = Some(env!("CARGO_PKG_VERSION").into());
        lsp::InitializeResult::new(
            server,
            Some(lsp::ServerInfo::new("mlir-syntax".into(), version)),
        )
    }
}
