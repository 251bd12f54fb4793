//! A function that is cut out of a module, or what is left around such functions, with its analysis.

use std::sync::Arc;

use mlir_dialects::Dialects;
use mlir_source::Diagnostic;
use tree_sitter_mlir::Document;

use crate::cut::Cut;
use crate::data::{Data, Id};
use crate::model::analyse;
use crate::report::{Options, faults};
use crate::symbols::Lookup;
use crate::types::{Attr, AttrKind};

pub struct Piece {
    pub document: Document,
    pub data: Arc<Data>,
    pub faults: Vec<Diagnostic>,
    /// Its attributes that are symbols, through which it sees the outline.
    symbols: Vec<Attr>,
}

impl Piece {
    pub fn new(
        text: &[u8],
        dialects: &Dialects,
        options: &Options,
        outer: Option<(Arc<Data>, Id)>,
    ) -> Option<Self> {
        let document = Document::parse(text).ok()?;
        let data = Arc::new(analyse(&document, dialects, outer));
        let faults = faults(&document, &data, dialects, options);
        let values = data.attributes.iter().map(|it| &it.value);
        let symbols = values
            .filter(|it| matches!(it.kind(), AttrKind::Symbol(_)))
            .cloned()
            .collect();
        Some(Self {
            symbols,
            document,
            data,
            faults,
        })
    }

    pub fn is_broken(&self) -> bool {
        !self.data.damage.is_none()
    }

    /// With a syntax error, its layout is the best sign of where it ends.
    pub fn is_function_of(&self, cut: &Cut) -> bool {
        let last_line = cut.body.end - cut.range.start;
        self.is_broken()
            || matches!(self.data.top_level[..], [only] if self.data.op(only).span.contains(last_line))
    }

    /// Moves a function into `outline`, unless it would see anything else there.
    pub fn moved_to(mut self, outline: &Arc<Data>, stub: Id) -> Option<Self> {
        let (old, old_stub) = self.data.outer.as_ref()?;
        let is_as_before = |symbol| match (
            old.look_up(*old_stub, symbol),
            outline.look_up(stub, symbol),
        ) {
            (Lookup::Unknown, Lookup::Unknown) => true,
            (before @ Lookup::Found(_, a), now @ Lookup::Found(_, b)) => {
                before.function() == now.function()
                    && old.name(a) == outline.name(b)
                    && old.op(a).is_trusted == outline.op(b).is_trusted
            }
            // The fix for a missing one depends on all the others.
            _ => false,
        };
        if Arc::ptr_eq(old, outline) && *old_stub == stub {
            return Some(self);
        }
        self.symbols.iter().all(is_as_before).then_some(())?;
        Arc::get_mut(&mut self.data)?.outer = Some((Arc::clone(outline), stub));
        Some(self)
    }

    /// The text that defines its aliases.
    pub fn alias_definitions(&self) -> impl Iterator<Item = &[u8]> {
        let (source, root) = (self.document.source(), self.document.tree().root_node());
        let all: Vec<_> = root.children(&mut root.walk()).collect();
        all.into_iter()
            .filter(|node| node.kind().ends_with("_alias_definition"))
            .map(|node| &source[node.byte_range()])
    }
}
