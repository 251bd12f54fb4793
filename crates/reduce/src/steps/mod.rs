//! The ways to make a module smaller. Each only proposes texts, which need not be valid.

mod attributes;
mod blocks;
mod operations;
mod regions;
mod signatures;
mod text;

use mlir_dialects::Dialects;

use crate::module::Module;
use operations::Feed;
pub use operations::depth_of_deepest;
pub use text::with_tidy_names;

type Propose<'a> = Box<dyn Fn(std::ops::Range<usize>, usize) -> Option<Vec<u8>> + 'a>;

/// The things that one step could take out of a module.
pub struct Targets<'a> {
    pub count: usize,
    /// Whether several can go at once.
    pub go_together: bool,
    /// How many ways there are to take one out, from the one that most likely keeps a failure.
    pub ways: usize,
    /// The text without some of them, in one of those ways.
    pub propose: Propose<'a>,
}

impl<'a> Targets<'a> {
    fn together<T: 'a>(
        items: Vec<T>,
        ways: usize,
        propose: impl Fn(&[T], usize) -> Option<Vec<u8>> + 'a,
    ) -> Self {
        Self {
            count: items.len(),
            go_together: true,
            ways,
            propose: Box::new(move |range, way| propose(&items[range], way)),
        }
    }

    fn all_or_none<T: 'a>(items: Vec<T>, propose: impl Fn(&[T]) -> Option<Vec<u8>> + 'a) -> Self {
        let groups = Vec::from_iter((!items.is_empty()).then_some(items));
        Self::singly(groups, 1, move |items, _| propose(items))
    }

    fn singly<T: 'a>(
        items: Vec<T>,
        ways: usize,
        propose: impl Fn(&T, usize) -> Option<Vec<u8>> + 'a,
    ) -> Self {
        Self {
            go_together: false,
            ..Self::together(items, ways, move |items, way| propose(&items[0], way))
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Sections,
    Comments,
    Weights,
    Constants,
    Locations,
    UnreachableSymbols,
    /// The operations with this many around them.
    Operations(usize),
    Privacy,
    Outlines,
    Wrappers,
    Branches,
    Blocks,
    Bypasses,
    Bodies,
    Signatures,
    Operands,
    LastOperations,
    Attributes,
    Aliases,
    AliasUses,
    Resources,
    Lines,
}

impl Step {
    /// They take away most of the bytes in a few runs, which makes each later run quicker.
    pub const FIRST: &[Self] = &[
        Self::Comments,
        Self::UnreachableSymbols,
        Self::Locations,
        Self::Weights,
    ];

    /// They follow the operations at each depth.
    pub const LATER: &[Self] = &[
        Self::Aliases,
        Self::Resources,
        Self::Constants,
        Self::Outlines,
        Self::Wrappers,
        Self::Branches,
        Self::Blocks,
        Self::Bodies,
        Self::Signatures,
        Self::Bypasses,
        Self::Operands,
        Self::LastOperations,
        Self::Privacy,
        Self::Attributes,
        Self::Aliases,
        Self::AliasUses,
        Self::Resources,
        Self::Lines,
    ];

    /// What it works on, for a display of progress.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sections => "sections",
            Self::Comments => "comments",
            Self::Weights | Self::Constants => "constants",
            Self::Locations => "locations",
            Self::UnreachableSymbols | Self::Privacy => "symbols",
            Self::Operations(_) | Self::Bypasses | Self::LastOperations => "operations",
            Self::Outlines | Self::Wrappers | Self::Bodies => "regions",
            Self::Branches | Self::Blocks => "blocks",
            Self::Signatures | Self::Operands => "arguments and results",
            Self::Attributes => "attributes",
            Self::Aliases | Self::AliasUses => "aliases",
            Self::Resources => "resources",
            Self::Lines => "lines",
        }
    }

    pub fn targets<'a>(self, module: &'a Module<'a>, dialects: &Dialects) -> Targets<'a> {
        match self {
            Self::Sections => text::sections(module),
            Self::Comments => text::comments(module),
            Self::Weights => attributes::weights(module, dialects),
            Self::Constants => attributes::constants(module, dialects),
            Self::Locations => attributes::locations(module),
            Self::UnreachableSymbols => operations::unreachable_symbols(module),
            Self::Operations(depth) => operations::at_depth(module, depth),
            Self::Privacy => signatures::privacy(module),
            Self::Outlines => regions::outlines(module),
            Self::Wrappers => regions::wrappers(module),
            Self::Branches => blocks::branches(module),
            Self::Blocks => blocks::joints(module),
            Self::Bypasses => operations::with_users(module, &[Feed::Neighbour, Feed::Nothing]),
            Self::Bodies => regions::bodies(module),
            Self::Signatures => signatures::of_functions(module),
            Self::Operands => signatures::of_operations(module),
            Self::LastOperations => operations::possible_terminators(module),
            Self::Attributes => attributes::entries(module),
            Self::Aliases => attributes::unused_aliases(module),
            Self::AliasUses => attributes::aliases_used_once(module),
            Self::Resources => attributes::unused_resources(module),
            Self::Lines => text::lines(module),
        }
    }
}
