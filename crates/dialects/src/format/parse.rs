//! From a format's text to its elements.

use super::Element;
use crate::definition::{Kind, Signature, Slot};

const MAX_NESTING: usize = 64;

type Result<T> = std::result::Result<T, String>;

struct Parser<'a, 's> {
    rest: &'a str,
    signature: &'s Signature,
    depth: usize,
}

#[derive(Default)]
struct Sequence<'a> {
    elements: Vec<Element<'a>>,
    /// The index of the element that is marked `^`.
    anchor: Option<usize>,
}

impl Sequence<'_> {
    fn anchor_variable(&self) -> Option<Slot> {
        match self.elements.get(self.anchor?)? {
            Element::Variable(slot) => Some(*slot),
            _ => None,
        }
    }
}

pub(super) fn parse<'a>(format: &'a str, signature: &Signature) -> Result<Vec<Element<'a>>> {
    let mut parser = Parser {
        rest: format.trim_start(),
        signature,
        depth: 0,
    };
    let sequence = parser.sequence()?;
    if !parser.rest.is_empty() {
        return Err(parser.expected("an element"));
    }
    Ok(sequence.elements)
}

impl<'a> Parser<'a, '_> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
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

    fn expected(&self, what: &str) -> String {
        match self.rest.split_whitespace().next() {
            Some(found) => format!("expected {what} at '{found}'"),
            None => format!("expected {what} at the end"),
        }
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
        let length = length.ok_or_else(|| format!("a {quote} is not closed"))?;
        Ok(&self.take(length + 2)[1..=length])
    }

    fn sequence(&mut self) -> Result<Sequence<'a>> {
        let mut sequence = Sequence::default();
        while !self.rest.is_empty() && !self.rest.starts_with([')', '|']) {
            match self.element()? {
                Element::Literal(text) if text.trim().is_empty() || text == "\\n" => continue,
                element => sequence.elements.push(element),
            }
            if self.eat('^') {
                sequence.anchor = Some(sequence.elements.len() - 1);
            }
        }
        Ok(sequence)
    }

    fn element(&mut self) -> Result<Element<'a>> {
        if self.depth == MAX_NESTING {
            return Err(format!("it nests deeper than the limit of {MAX_NESTING}"));
        }
        self.depth += 1;
        let element = match self.rest.chars().next() {
            Some('`') => self.quoted('`').map(Element::Literal),
            Some('"') => self.quoted('"').map(|_| Element::Code),
            Some('$') => self.variable(),
            Some('(') => self.optional_group(),
            Some(first) if first.is_ascii_alphabetic() => self.directive(),
            _ => Err(self.expected("an element")),
        };
        self.depth -= 1;
        element
    }

    fn variable(&mut self) -> Result<Element<'a>> {
        self.expect('$')?;
        let name = self.word()?;
        let slot = (Kind::ALL.into_iter()).find_map(|kind| self.signature.find(kind, name));
        slot.map(Element::Variable)
            .ok_or_else(|| format!("`${name}` is not declared"))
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

    fn optional_group(&mut self) -> Result<Element<'a>> {
        let then = self.in_parentheses(Self::sequence)?;
        let otherwise = match self.eat(':') {
            true => self.in_parentheses(Self::sequence)?,
            false => Sequence::default(),
        };
        self.expect('?')?;
        if then.anchor.or(otherwise.anchor).is_none() {
            return Err("an optional group has no anchor `^`".to_owned());
        }
        Ok(Element::Optional {
            anchor: then.anchor_variable(),
            then: then.elements,
            otherwise: otherwise.elements,
        })
    }

    fn clause(&mut self) -> Result<Vec<Element<'a>>> {
        let clause = self.sequence()?.elements;
        match clause.first() {
            Some(Element::Literal(_)) => Ok(clause),
            _ => Err("a clause of `oilist` does not start with a keyword".to_owned()),
        }
    }

    fn directive(&mut self) -> Result<Element<'a>> {
        let argument = |parser: &mut Self| parser.in_parentheses(Self::element).map(Box::new);
        Ok(match self.word()? {
            "attr-dict" => Element::AttrDict,
            "attr-dict-with-keyword" => Element::AttrDictWithKeyword,
            "prop-dict" => Element::PropDict,
            "operands" => Element::All(Kind::Operand),
            "results" => Element::All(Kind::Result),
            "regions" => Element::All(Kind::Region),
            "successors" => Element::All(Kind::Successor),
            "type" => Element::Type(argument(self)?),
            "qualified" => Element::Qualified(argument(self)?),
            "ref" => Element::Ref(argument(self)?),
            "oilist" => Element::Oilist(self.separated('|', Self::clause)?),
            "functional-type" => match self.separated(',', Self::element)?.len() {
                2 => Element::FunctionalType,
                _ => return Err("`functional-type` takes two arguments".to_owned()),
            },
            "custom" => {
                self.expect('<')?;
                let name = self.word()?;
                self.expect('>')?;
                let arguments = self.separated(',', Self::element)?;
                Element::Custom { name, arguments }
            }
            unknown => return Err(format!("`{unknown}` is not a directive")),
        })
    }
}
