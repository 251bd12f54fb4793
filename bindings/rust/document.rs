//! Source text with its tree and its IR.

use std::cell::RefCell;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use tree_sitter::{InputEdit, Parser, Point, Tree};

use crate::blobs::{point_after, ranges_to_parse};
use crate::facts::Facts;
use crate::ir::Ir;
use crate::names::NameTable;
use crate::nodes::{Kind, Operation, SourceFile, Syntax, TypedNode};

/// tree-sitter keeps offsets in 32 bits.
const MAX_BYTES: usize = u32::MAX as usize - 1;

/// Each edit of a tree costs its depth, so past this many, parsing afresh is the safer bet.
const MAX_INCREMENTAL_EDITS: usize = 64;

/// A parsed MLIR file. Broken code parses too: see [`diagnostics`](Self::diagnostics).
pub struct Document {
    source: Arc<Vec<u8>>,
    /// Where the IR comes from.
    origin: Origin,
    tree: OnceLock<Tree>,
    derived: Derived,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Tree,
    Text,
}

/// Worked out on first use, and forgotten at each edit.
#[derive(Default)]
struct Derived {
    ir: OnceLock<Ir>,
    names: OnceLock<NameTable>,
    /// By offset, for the operations that are written without a dialect.
    full_names: OnceLock<FxHashMap<usize, Box<str>>>,
}

/// A change to the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The bytes to take out.
    pub range: Range<usize>,
    /// What to put in their place.
    pub text: String,
}

/// Why a [`Document`] could not be made or changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DocumentError {
    /// The source would be 4 GiB or more.
    #[error("the source is larger than the limit of 4 GiB")]
    TooLarge,
    /// An edit's range is reversed, lies outside the source, or starts before the previous one ends.
    #[error("the edit of bytes {0:?} is out of order or outside the source")]
    BadEdit(Range<usize>),
}

pub(crate) fn parser() -> Parser {
    let mut parser = Parser::new();
    parser
        .set_language(&crate::language())
        .expect("every supported version of tree-sitter loads ABI 15");
    parser
}

fn parse_tree(source: &[u8], old: Option<&Tree>) -> Tree {
    thread_local! {
        /// Making a parser costs as much as reading one statement, which the reader does many times.
        static PARSER: RefCell<Parser> = RefCell::new(parser());
    }
    PARSER.with_borrow_mut(|parser| {
        (parser.set_included_ranges(&ranges_to_parse(source))).expect("the ranges are in order");
        parser
            .parse(source, old)
            .expect("nothing cancels the parser")
    })
}

impl Document {
    /// Parses `source`, which need not be valid MLIR, nor valid UTF-8.
    ///
    /// # Errors
    ///
    /// Only [`DocumentError::TooLarge`].
    pub fn parse(source: impl Into<Vec<u8>>) -> Result<Self, DocumentError> {
        Ok(Self::read(source)?.with_tree(None))
    }

    /// As [`parse`](Self::parse), but the tree is built only if it is asked for. Names, diagnostics
    /// and the [`ir`](Self::ir) need none, and come several times sooner for a large file.
    ///
    /// # Errors
    ///
    /// Only [`DocumentError::TooLarge`].
    pub fn read(source: impl Into<Vec<u8>>) -> Result<Self, DocumentError> {
        Self::read_shared(Arc::new(source.into()))
    }

    /// As [`read`](Self::read), with no copy of a text that the caller also keeps.
    ///
    /// # Errors
    ///
    /// Only [`DocumentError::TooLarge`].
    pub fn read_shared(source: Arc<Vec<u8>>) -> Result<Self, DocumentError> {
        if source.len() > MAX_BYTES {
            return Err(DocumentError::TooLarge);
        }
        Ok(Self {
            source,
            origin: Origin::Text,
            tree: OnceLock::new(),
            derived: Derived::default(),
        })
    }

    fn with_tree(self, old: Option<&Tree>) -> Self {
        Self {
            origin: Origin::Tree,
            tree: parse_tree(&self.source, old).into(),
            ..self
        }
    }

    /// Applies `edits`, whose ranges are in order and refer to the present source, and parses again
    /// only what they touch.
    ///
    /// ```
    /// use tree_sitter_mlir::{Document, Edit};
    ///
    /// let mut document = Document::parse("%c = arith.addi %a, %b : i32")?;
    /// document.edit(&[Edit { range: 11..15, text: "muli".into() }])?;
    /// assert_eq!(document.operations().next().unwrap().name(), "arith.muli");
    /// # Ok::<(), tree_sitter_mlir::DocumentError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The document stays as it was.
    pub fn edit(&mut self, edits: &[Edit]) -> Result<(), DocumentError> {
        *self = self.edited(edits)?;
        Ok(())
    }

    pub(crate) fn edited(&self, edits: &[Edit]) -> Result<Self, DocumentError> {
        let mut tree = None;
        if self.origin == Origin::Tree && edits.len() <= MAX_INCREMENTAL_EDITS {
            tree = Some(self.tree().clone());
        }
        let mut source = Vec::with_capacity(self.source.len());
        let (mut copied, mut point) = (0, Point::default());
        for Edit { range, text } in edits {
            let (kept, removed) = (self.source.get(copied..range.start))
                .zip(self.source.get(range.clone()))
                .ok_or_else(|| DocumentError::BadEdit(range.clone()))?;
            source.extend_from_slice(kept);
            let start_position = point_after(point, kept);
            point = point_after(start_position, text.as_bytes());
            let edit = InputEdit {
                start_byte: source.len(),
                old_end_byte: source.len() + removed.len(),
                new_end_byte: source.len() + text.len(),
                start_position,
                old_end_position: point_after(start_position, removed),
                new_end_position: point,
            };
            tree.iter_mut().for_each(|tree| tree.edit(&edit));
            source.extend_from_slice(text.as_bytes());
            copied = range.end;
        }
        source.extend_from_slice(&self.source[copied..]);
        let edited = Self::read(source)?;
        Ok(match self.origin {
            Origin::Tree => edited.with_tree(tree.as_ref()),
            Origin::Text => edited,
        })
    }

    /// The source, byte for byte.
    pub fn source(&self) -> &[u8] {
        &self.source
    }

    /// The tree-sitter tree.
    pub fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| parse_tree(&self.source, None))
    }

    /// Its operations, regions, blocks and names, as flat tables.
    pub fn ir(&self) -> &Ir {
        self.derived.ir.get_or_init(|| match self.origin {
            Origin::Tree => Ir::lower(self),
            Origin::Text => Ir::read(&self.source),
        })
    }

    /// Whether the grammar rejects any of it.
    pub fn has_syntax_error(&self) -> bool {
        match self.origin {
            Origin::Tree => self.tree().root_node().has_error(),
            Origin::Text => !self.ir().errors.is_empty(),
        }
    }

    /// The root of the tree. Its raw node may be an `ERROR` if the whole file is broken.
    pub fn root(&self) -> SourceFile<'_> {
        SourceFile(Syntax {
            node: self.tree().root_node(),
            document: self,
        })
    }

    /// Every operation in source order, so each before those in its regions.
    pub fn operations(&self) -> impl Iterator<Item = Operation<'_>> {
        self.root()
            .0
            .walk(|node| may_hold_operations(node.kind()))
            .filter_map(Syntax::present)
    }

    /// The innermost node of type `T` that starts at `range` and covers it.
    pub(crate) fn node_at<'a, T: TypedNode<'a>>(&'a self, range: Range<usize>) -> Option<T> {
        let mut node = self
            .tree()
            .root_node()
            .descendant_for_byte_range(range.start, range.end)?;
        while node.start_byte() == range.start {
            if let Some(found) = T::from_raw(node, self) {
                return Some(found);
            }
            node = node.parent()?;
        }
        None
    }

    /// Its names, as they resolve with no definitions.
    pub fn name_table(&self) -> &NameTable {
        self.derived
            .names
            .get_or_init(|| NameTable::of(self.ir(), &self.source, &Facts::none()))
    }

    pub(crate) fn full_names(
        &self,
        find: impl FnOnce() -> FxHashMap<usize, Box<str>>,
    ) -> &FxHashMap<usize, Box<str>> {
        self.derived.full_names.get_or_init(find)
    }
}

fn may_hold_operations(kind: Kind) -> bool {
    kind.is_group()
        || matches!(
            kind,
            Kind::SourceFile
                | Kind::Region
                | Kind::Block
                | Kind::GenericOperation
                | Kind::CustomOperation
                | Kind::FuncOperation
                | Kind::ModuleOperation
                | Kind::ErrorNode
        )
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document")
            .field("bytes", &self.source.len())
            .finish_non_exhaustive()
    }
}
