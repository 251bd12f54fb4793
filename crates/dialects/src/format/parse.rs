//! From a format's text to its elements.

use std::cell::Cell;

use super::element::{Element, FormatError, Node, Sequence};
use crate::automaton::Item;
use crate::signature::{Kind, Signature, Slot, Target};

const MAX_NESTING: usize = 64;
/// Directives that use one another can multiply a format's size.
const MAX_ELEMENTS: usize = 100_000;

type Result<T> = std::result::Result<T, FormatError>;

/// Which of the three kindred languages a format is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Operation,
    /// That of a `TypeDef` or an `AttrDef`.
    Parameters,
    /// That of an operation, with bindings, choices and repetition.
    Overlay,
}

/// What an overlay says of a custom directive.
#[derive(Clone, Copy)]
pub struct Directive<'a> {
    pub parameters: &'a [String],
    pub format: &'a str,
}

/// Finds a directive by its name and its number of arguments.
pub type Directives<'a, 'f> = &'f dyn Fn(&str, usize) -> Option<Directive<'a>>;

struct Parser<'a, 's> {
    text: &'a str,
    rest: &'a str,
    /// Where the last token ended.
    end: usize,
    signature: &'s Signature,
    language: Language,
    directives: Directives<'a, 's>,
    /// In a directive's overlay, what each of its parameters stands for.
    arguments: Vec<(&'a str, Element<'a>)>,
    depth: usize,
    elements: &'s Cell<usize>,
}

pub(super) fn parse<'a>(
    text: &'a str,
    signature: &Signature,
    language: Language,
    directives: Directives<'a, '_>,
) -> Result<Sequence<'a>> {
    let parser = Parser {
        text,
        rest: text.trim_start(),
        end: 0,
        signature,
        language,
        directives,
        arguments: Vec::new(),
        depth: 0,
        elements: &Cell::new(0),
    };
    parser.whole()
}

impl<'a> Parser<'a, '_> {
    fn whole(mut self) -> Result<Sequence<'a>> {
        let sequence = self.sequence()?;
        match self.rest.is_empty() {
            true => Ok(sequence),
            false => Err(self.expected("an element")),
        }
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.end = self.offset() + length;
        self.rest = rest.trim_start();
        taken
    }

    fn eat(&mut self, mark: char) -> bool {
        let found = self.rest.starts_with(mark);
        if found {
            self.take(mark.len_utf8());
        }
        found
    }

    fn expect(&mut self, mark: char) -> Result<()> {
        match self.eat(mark) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{mark}`"))),
        }
    }

    fn expected(&self, what: &str) -> FormatError {
        let found = self.rest.split_whitespace().next();
        FormatError {
            range: self.offset()..self.offset() + found.map_or(0, str::len),
            message: match found {
                Some(found) => format!("expected {what} at '{found}'"),
                None => format!("expected {what} at the end"),
            },
        }
    }

    /// About the text from `start` to here.
    fn fail<T>(&self, start: usize, message: impl Into<String>) -> Result<T> {
        Err(FormatError {
            range: start..self.end.max(start),
            message: message.into(),
        })
    }

    fn word(&mut self) -> Result<&'a str> {
        let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
        match self.rest.find(|c| !is_part(c)).unwrap_or(self.rest.len()) {
            0 => Err(self.expected("a name")),
            length => Ok(self.take(length)),
        }
    }

    fn quoted(&mut self, quote: char) -> Result<&'a str> {
        let mut is_escaped = false;
        let length = self.rest[1..].find(|c| {
            let closes = c == quote && !is_escaped;
            is_escaped = quote == '"' && c == '\\' && !is_escaped;
            closes
        });
        match length {
            Some(length) => Ok(&self.take(length + 2)[1..=length]),
            None => self.fail(self.offset(), format!("a {quote} is not closed")),
        }
    }

    fn sequence(&mut self) -> Result<Sequence<'a>> {
        let mut sequence = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with([')', '|']) {
            let mut node = self.node()?;
            if !matches!(node.element, Element::Literal(text) if text.trim().is_empty() || text == "\\n")
            {
                node.is_anchor = self.eat('^');
                sequence.push(node);
            }
        }
        Ok(sequence)
    }

    fn node(&mut self) -> Result<Node<'a>> {
        let start = self.offset();
        if self.depth >= MAX_NESTING {
            return self.fail(
                start,
                format!("it nests deeper than the limit of {MAX_NESTING}"),
            );
        }
        if self.elements.replace(self.elements.get() + 1) > MAX_ELEMENTS {
            return self.fail(start, format!("it has more than {MAX_ELEMENTS} elements"));
        }
        self.depth += 1;
        let element = match self.rest.chars().next() {
            Some('`') => self.quoted('`').map(Element::Literal),
            Some('"') => self.quoted('"').map(|_| Element::Code),
            Some('$') => self.variable(),
            Some('(') => self.group(),
            Some(first) if first.is_ascii_alphabetic() => self.directive(),
            _ => Err(self.expected("an element")),
        };
        self.depth -= 1;
        Ok(Node {
            element: element?,
            range: start..self.end,
            is_anchor: false,
        })
    }

    fn variable(&mut self) -> Result<Element<'a>> {
        let start = self.offset();
        self.expect('$')?;
        let name = self.word()?;
        let argument = self.arguments.iter().find(|argument| argument.0 == name);
        match (argument, self.signature.named(name)) {
            (Some(argument), _) => Ok(argument.1.clone()),
            (_, Some(slot)) => Ok(Element::Variable(slot)),
            _ => self.fail(start, format!("`${name}` is not declared")),
        }
    }

    fn in_parentheses<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect('(')?;
        let inner = inner(self)?;
        self.expect(')')?;
        Ok(inner)
    }

    fn separated<T>(&mut self, mark: char, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.in_parentheses(|parser| {
            let mut items = Vec::new();
            while !parser.rest.starts_with(')') && (items.is_empty() || parser.eat(mark)) {
                items.push(item(parser)?);
            }
            Ok(items)
        })
    }

    fn alone(&self, start: usize, element: Element<'a>) -> Sequence<'a> {
        vec![Node {
            element,
            range: start..self.end,
            is_anchor: false,
        }]
    }

    fn choice(&mut self) -> Result<Sequence<'a>> {
        let start = self.offset();
        let branches = self.separated('|', Self::sequence)?;
        Ok(<[_; 1]>::try_from(branches).map_or_else(
            |branches| self.alone(start, Element::Choice(branches)),
            |[only]| only,
        ))
    }

    fn group(&mut self) -> Result<Element<'a>> {
        let start = self.offset();
        let has_anchor = |nodes: &[Node<'_>]| nodes.iter().any(|node| node.is_anchor);
        let then = match self.language {
            Language::Overlay => self.choice()?,
            _ => self.in_parentheses(Self::sequence)?,
        };
        if self.language == Language::Overlay && !has_anchor(&then) {
            let mut branches = vec![then];
            if self.eat('*') {
                let (body, has_commas) = (branches.remove(0), false);
                branches = vec![
                    self.alone(start, Element::Repeat { body, has_commas }),
                    vec![],
                ];
            } else if self.eat('?') {
                branches.push(Vec::new());
            }
            return Ok(Element::Choice(branches));
        }
        let otherwise = match self.eat(':') {
            true => self.in_parentheses(Self::sequence)?,
            false => Vec::new(),
        };
        self.expect('?')?;
        if !has_anchor(&then) && !has_anchor(&otherwise) {
            return self.fail(start, "an optional group has no anchor `^`");
        }
        Ok(Element::Optional { then, otherwise })
    }

    fn clause(&mut self) -> Result<Sequence<'a>> {
        let start = self.offset();
        let clause = self.sequence()?;
        match clause.first().map(|first| &first.element) {
            Some(Element::Literal(_)) => Ok(clause),
            _ => self.fail(start, "a clause of `oilist` does not start with a keyword"),
        }
    }

    fn oilist(&mut self) -> Result<Element<'a>> {
        let mut separator = None;
        if self.eat('<') {
            if !self.rest.starts_with('`') {
                return Err(self.expected("a literal"));
            }
            separator = Some(self.quoted('`')?);
            self.expect('>')?;
        }
        let clauses = self.separated('|', Self::clause)?;
        Ok(Element::Oilist { separator, clauses })
    }

    fn argument(&mut self) -> Result<Box<Node<'a>>> {
        self.in_parentheses(Self::node).map(Box::new)
    }

    fn directive(&mut self) -> Result<Element<'a>> {
        let start = self.offset();
        Ok(match (self.word()?, self.language) {
            ("qualified", _) => Element::Qualified(self.argument()?),
            ("ref", _) => Element::Ref(self.argument()?),
            ("custom", _) => self.custom()?,
            ("params", Language::Parameters) => Element::Parameters,
            ("struct", Language::Parameters) => Element::Struct(self.separated(',', Self::node)?),
            ("attr-dict", _) => Element::AttrDict,
            ("attr-dict-with-keyword", _) => Element::AttrDictWithKeyword,
            ("prop-dict", _) => Element::PropDict,
            ("operands", _) => Element::All(Kind::Operand),
            ("results", _) => Element::All(Kind::Result),
            ("regions", _) => Element::All(Kind::Region),
            ("successors", _) => Element::All(Kind::Successor),
            ("type", _) => Element::Type(self.argument()?),
            ("enum", _) => Element::Enum(self.argument()?),
            ("oilist", _) => self.oilist()?,
            ("functional-type", _) => match self.separated(',', Self::node)?.try_into() {
                Ok(pair) => Element::FunctionalType(Box::new(pair)),
                Err(_) => return self.fail(start, "`functional-type` takes two arguments"),
            },
            (word, Language::Overlay) => self.extension(start, word)?,
            (word, _) => return self.fail(start, format!("`{word}` is not a directive")),
        })
    }

    fn extension(&mut self, start: usize, word: &str) -> Result<Element<'a>> {
        let item = match word {
            "list" => {
                let (body, has_commas) = (self.choice()?, true);
                return Ok(Element::Repeat { body, has_commas });
            }
            "one" => return Ok(Element::One(self.argument()?)),
            "each-type" => {
                let arguments = self.separated(',', Self::node)?;
                return Ok(Element::EachType(
                    arguments.iter().filter_map(Node::target).collect(),
                ));
            }
            "rest" => return Ok(Element::Rest),
            "any-type" => Item::Type,
            "any-value" => Item::Value,
            "attribute" => Item::Attribute,
            "dictionary" => Item::Dictionary,
            "expression" => Item::Expression,
            "integer" => Item::Integer,
            "string" => Item::String,
            "symbol" => Item::Symbol,
            "word" => Item::Word,
            "round" => Item::Group(b'('),
            "square" => Item::Group(b'['),
            "angle" => Item::Group(b'<'),
            _ => return self.fail(start, format!("`{word}` is not a directive")),
        };
        Ok(Element::Piece(item, self.adjoining_part()?))
    }

    /// The `($name)` that follows a word with no blank between.
    fn adjoining_part(&mut self) -> Result<Option<Slot>> {
        if self.offset() != self.end || !self.rest.starts_with('(') {
            return Ok(None);
        }
        let argument = self.argument()?;
        match argument.target() {
            Some(Target::Part(slot)) => Ok(Some(slot)),
            _ => self.fail(argument.range.start, "expected a variable"),
        }
    }

    fn custom(&mut self) -> Result<Element<'a>> {
        let start = self.offset();
        self.expect('<')?;
        let name = self.word()?;
        self.expect('>')?;
        let arguments = self.separated(',', Self::node)?;
        let Some(Directive { parameters, format }) = (self.directives)(name, arguments.len())
        else {
            return Ok(Element::Custom { name, arguments });
        };
        // The overlay says itself whether it means a part or its type.
        let plain = arguments.iter().map(|argument| match argument.target() {
            Some(Target::Part(slot)) => Element::Variable(slot),
            Some(Target::All(kind)) => Element::All(kind),
            None => argument.element.clone(),
        });
        let inner = Parser {
            text: format,
            rest: format.trim_start(),
            end: 0,
            language: Language::Overlay,
            arguments: parameters.iter().map(String::as_str).zip(plain).collect(),
            ..*self
        };
        match inner.whole() {
            Ok(body) => Ok(Element::Choice(vec![body])),
            Err(error) if self.depth > 1 => self.fail(start, error.message),
            Err(error) => self.fail(start, format!("in `{name}`: {}", error.message)),
        }
    }
}
