//! How an operation, a type or an attribute is written: as a line to read, and as a snippet.

use std::ops::Range;

use mlir_dialects::{
    Arity, Definition, Dialects, Kind, Part, Piece, Slot, Spelling, Target, Traits,
};

/// What a hole stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hole {
    Items(Target),
    Type(Option<Target>),
    Other,
}

#[derive(Default)]
pub struct Usage {
    pub text: String,
    /// With their bytes in `text`.
    pub holes: Vec<(Range<usize>, Hole)>,
}

struct Writer<'a> {
    definition: &'a Definition,
    is_snippet: bool,
    /// Its operands are all in optional groups, of which a snippet would else show nothing.
    keeps_operands: bool,
    usage: Usage,
    /// Whether a blank goes before the next piece, and whether it does if that opens a bracket.
    gap: (bool, bool),
}

pub fn name_of(part: &Part, kind: Kind) -> &str {
    (part.name().or(part.details.alias.as_deref()))
        .map_or(kind.noun(), |it| it.trim_start_matches('_'))
}

/// What a part must be, in words.
pub fn requirement(part: &Part, kind: Kind) -> String {
    let arity = match part.arity() {
        Arity::Single => "",
        Arity::Optional => "optional ",
        _ => "variadic ",
    };
    let mut words = format!("{arity}{} `{}`", kind.noun(), name_of(part, kind));
    if !part.constraint().is_empty() {
        words += &format!(": {}", part.constraint());
    }
    words
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('$', "\\$")
        .replace('}', "\\}")
}

/// The operands in parentheses, as in the generic form.
fn generic(definition: &Definition) -> Vec<Piece> {
    let literal = |text: &str| Piece::Literal(text.to_owned());
    let slots = definition.signature().slots(Kind::Operand);
    let operands = slots
        .flat_map(|slot| [literal(","), Piece::Part(slot)])
        .skip(1);
    let types = |kind| {
        [
            literal("("),
            Piece::Type(Some(Target::All(kind))),
            literal(")"),
        ]
    };
    ([literal("(")].into_iter().chain(operands))
        .chain([literal(")")])
        .chain(Piece::required_attributes(definition.signature(), ""))
        .chain([literal(":")])
        .chain(types(Kind::Operand))
        .chain([literal("->")])
        .chain(types(Kind::Result))
        .collect()
}

fn has_operand(pieces: &[Piece], looks_inside: bool) -> bool {
    pieces.iter().any(|piece| match piece {
        Piece::Part(slot) => matches!(slot.kind, Kind::Operand | Kind::Argument),
        Piece::Optional(inside) => looks_inside && has_operand(inside, true),
        _ => false,
    })
}

impl Usage {
    /// In the custom form, if its format is known.
    pub fn of(definition: &Definition, dialects: &Dialects) -> Option<Self> {
        let pieces = dialects.template(definition)?;
        Some(Writer::new(definition, false).finish(definition.name(), &pieces))
    }

    pub fn generic(definition: &Definition) -> Self {
        let name = format!("\"{}\"", definition.name());
        Writer::new(definition, false).finish(&name, &generic(definition))
    }

    /// In TextMate's syntax. With `names_result`, it starts with a name for the one result.
    pub fn snippet(
        definition: &Definition,
        dialects: &Dialects,
        name: &str,
        names_result: bool,
    ) -> Option<String> {
        let mut writer = Writer::new(definition, true);
        if let ([result], true) = (definition.results(), names_result)
            && result.arity() == Arity::Single
        {
            writer.hole("%", name_of(result, Kind::Result), "", Hole::Other);
            writer.word("=");
        }
        if definition.has(Traits::GENERIC_ONLY) {
            let name = format!("\"{}\"", definition.name());
            return Some(writer.finish(&name, &generic(definition)).text);
        }
        let pieces = dialects.template(definition)?;
        writer.keeps_operands = !definition.has(Traits::TERMINATOR) && !has_operand(&pieces, false);
        Some(writer.finish(name, &pieces).text)
    }
}

impl<'a> Writer<'a> {
    fn new(definition: &'a Definition, is_snippet: bool) -> Self {
        Self {
            definition,
            is_snippet,
            keeps_operands: false,
            usage: Usage::default(),
            gap: (false, false),
        }
    }

    fn finish(mut self, name: &str, pieces: &[Piece]) -> Usage {
        // What follows a name such as `#gpu.dim` must be in `<…>`, or else the name goes in there too.
        let is_bare = pieces.first().is_some_and(|first| match first {
            Piece::Optional(inside) => inside.first() != Some(&Piece::Literal("<".to_owned())),
            first => *first != Piece::Literal("<".to_owned()),
        });
        if let Some((dialect, mnemonic)) = name.split_once('.')
            && is_bare
            && name.starts_with(['!', '#'])
        {
            self.word(&format!("{dialect}<{mnemonic}"));
            self.pieces(pieces, false);
            self.word(">");
            return self.usage;
        }
        self.word(name);
        self.gap.1 = !name.starts_with(['!', '#', '"']);
        self.pieces(pieces, false);
        self.usage
    }

    fn word(&mut self, word: &str) {
        let has_gap = match word {
            "," | ")" | "]" | ">" | "}" => false,
            "(" | "[" | "<" => self.gap.1,
            _ => self.gap.0,
        };
        self.usage.text += if has_gap { " " } else { "" };
        self.usage.text += &if self.is_snippet {
            escaped(word)
        } else {
            word.to_owned()
        };
        let opens = matches!(word, "(" | "[" | "<" | "{" | "@");
        self.gap = (
            !opens,
            !opens && !word.ends_with(|c: char| c.is_alphanumeric() || c == ')' || c == ']'),
        );
    }

    fn hole(&mut self, sigil: &str, name: &str, suffix: &str, hole: Hole) {
        self.word("");
        let Usage { text, holes } = &mut self.usage;
        let start = text.len();
        *text += &match self.is_snippet {
            true => format!("{sigil}${{{}:{}}}", holes.len() + 1, escaped(name)),
            false => format!("{sigil}{name}{suffix}"),
        };
        holes.push((start..text.len(), hole));
        self.gap = (true, false);
    }

    fn region(&mut self, target: Target) {
        if !self.is_snippet {
            return self.hole("", "{…}", "", Hole::Items(target));
        }
        self.word("{");
        self.usage.holes.push((0..0, Hole::Other));
        self.usage.text += &format!("\n\t${{{}}}\n}}", self.usage.holes.len());
        self.gap = (true, true);
    }

    fn name(&self, target: Target) -> String {
        match target {
            Target::Part(slot) => {
                name_of(self.definition.signature().part(slot), slot.kind).to_owned()
            }
            Target::All(kind) => format!("{}s", kind.noun()),
        }
    }

    fn items(&mut self, target: Target) {
        let part = |slot: Slot| self.definition.signature().part(slot);
        let (is_list, is_symbol) = match target {
            Target::Part(slot) => (
                !matches!(part(slot).arity(), Arity::Single | Arity::Optional),
                part(slot).details.spelling == Spelling::SymbolName
                    || self.definition.details.references.contains(&slot),
            ),
            Target::All(_) => (true, false),
        };
        let sigil = match target.kind() {
            Kind::Region => return self.region(target),
            Kind::Operand | Kind::Argument => "%",
            Kind::Successor => "^",
            _ if is_symbol && !self.usage.text.ends_with('@') => "@",
            _ => "",
        };
        let suffix = if is_list { "…" } else { "" };
        self.hole(sigil, &self.name(target), suffix, Hole::Items(target));
    }

    /// A snippet leaves out what is optional, unless brackets would then be empty, or a body missing.
    fn pieces(&mut self, pieces: &[Piece], is_kept: bool) {
        for (index, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Literal(text) => self.word(text),
                Piece::Part(slot) => self.items(Target::Part(*slot)),
                Piece::All(kind) => self.items(Target::All(*kind)),
                Piece::Other(word) => self.hole("", word, "", Hole::Other),
                Piece::Type(target) => {
                    let name = match target.filter(|_| !self.is_snippet) {
                        Some(target) => format!("type({})", self.name(target)),
                        None => "type".to_owned(),
                    };
                    self.hole("", &name, "", Hole::Type(*target));
                }
                Piece::Optional(inside) => {
                    let is_first = self.usage.text.ends_with(['(', '[']) && (index > 0 || is_kept);
                    let is_body =
                        matches!(inside[..], [Piece::Part(slot)] if slot.kind == Kind::Region);
                    if is_first || is_body || self.keeps_operands && has_operand(inside, true) {
                        self.pieces(inside, is_first);
                    } else if !self.is_snippet {
                        self.gap.1 = self.gap.0;
                        self.word("(");
                        self.pieces(inside, false);
                        self.usage.text += ")?";
                        self.gap = (true, true);
                    }
                }
            }
        }
    }
}
