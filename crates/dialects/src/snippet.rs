//! The expressions of C++ that recur in `.td` files. Overlays write their rules the same way.

use std::sync::{Arc, LazyLock, OnceLock};

use regex::Regex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

const MAX_NESTING: usize = 100;

/// Binary operators, from the loosest.
const LEVELS: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["+", "-"],
    &["*", "/", "%"],
];

/// After any other name, `<` is a comparison.
const TEMPLATES: &[&str] = &[
    "isa",
    "cast",
    "dyn_cast",
    "static_cast",
    "hasTrait",
    "getType",
    "equal_to",
    "ArrayRef",
    "SmallVector",
];

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"//.*|/\*(?s:.*?)\*/|"(?:[^"\\]|\\.)*"|(?:::)?[$[:word:]]+(?:::[[:word:]]+)*|[=!<>]=|&&|\|\||->|[^[:space:]]"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// An expression.
#[derive(Debug, PartialEq)]
pub enum Expression {
    /// Something that cannot be read.
    Unknown,
    /// A whole number.
    Integer(i128),
    /// A name, with any `$`.
    Name(Box<str>),
    /// `{a, b}`
    List(Vec<Self>),
    /// `!a`
    Not(Box<Self>),
    /// An operand, then operators of one precedence, each with its right operand.
    Chain(Box<Self>, Vec<(&'static str, Self)>),
    /// `a ? b : c`
    Choice(Box<[Self; 3]>),
    /// `[](T name) { return body; }`
    Lambda(Box<str>, Box<Self>),
    /// A lambda or a comparator, and its arguments.
    Apply(Box<Self>, Vec<Self>),
    /// A function or a method.
    Call(Call),
}

/// `scope::name<classes>(arguments)`. A method's receiver is its first argument.
#[derive(Debug, PartialEq)]
pub struct Call {
    /// The last part of what qualifies the name.
    pub scope: Box<str>,
    /// The bare name.
    pub name: Box<str>,
    /// The template's arguments, without `::mlir::`.
    pub classes: Vec<Box<str>>,
    /// The values.
    pub arguments: Vec<Expression>,
}

/// A C++ class that a `TypeDef` or an `AttrDef` makes.
#[derive(Debug, Serialize, Deserialize)]
pub struct Class {
    /// With its namespaces, but without `::mlir::`.
    pub path: String,
    /// As IR spells it, such as `!llvm.ptr`, if it has a mnemonic.
    pub spelled: Option<String>,
    /// Whether it has any.
    pub has_parameters: bool,
}

/// The classes of one `.td` file, by their bare names.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Classes(FxHashMap<String, Vec<Class>>);

/// `::mlir::scf::ForOp` and `scf::ForOp` are one class.
pub fn class_path(written: &str) -> &str {
    let path = written.trim().trim_start_matches("::");
    path.strip_prefix("mlir::").unwrap_or(path)
}

/// What follows the last `::`.
pub fn bare_name(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

impl Classes {
    pub(crate) fn add(&mut self, class: Class) {
        let name = bare_name(&class.path).to_owned();
        self.0.entry(name).or_default().push(class);
    }

    /// The one class that `path`, which may leave out outer namespaces, can mean.
    pub fn find(&self, path: &str) -> Option<&Class> {
        let ends_so = |class: &&Class| {
            (class.path.strip_suffix(path))
                .is_some_and(|rest| rest.is_empty() || rest.ends_with(':'))
        };
        let mut fitting = self.0.get(bare_name(path))?.iter().filter(ends_so);
        fitting.next().filter(|_| fitting.next().is_none())
    }
}

/// The text of an expression, which is parsed when it is first needed. Many definitions share
/// one, so it serializes to nothing, and whoever stores them puts it back.
#[derive(Debug, Serialize, Deserialize)]
pub struct Snippet {
    #[serde(skip)]
    text: Arc<str>,
    #[serde(skip)]
    parsed: OnceLock<Expression>,
    /// The classes that it may name.
    #[serde(skip)]
    pub classes: Arc<Classes>,
}

impl Snippet {
    pub(crate) fn new(text: impl Into<Arc<str>>, classes: &Arc<Classes>) -> Arc<Self> {
        Arc::new(Self {
            text: text.into(),
            parsed: OnceLock::new(),
            classes: Arc::clone(classes),
        })
    }

    pub(crate) fn text(&self) -> Arc<str> {
        Arc::clone(&self.text)
    }

    /// What it says. A part that cannot be read is unknown, up to the parentheses around it.
    pub fn expression(&self) -> &Expression {
        self.parsed.get_or_init(|| {
            let tokens = TOKEN.find_iter(&self.text).map(|token| token.as_str());
            let tokens =
                tokens.filter(|token| !token.starts_with("//") && !token.starts_with("/*"));
            let tokens: Vec<_> = tokens.collect();
            let mut parser = Parser {
                tokens: &tokens,
                at: 0,
                depth: 0,
            };
            let parsed = parser.expression().filter(|_| parser.at == tokens.len());
            parsed.unwrap_or(Expression::Unknown)
        })
    }
}

impl Expression {
    /// Itself and every expression in it.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            match next {
                Self::Unknown | Self::Integer(_) | Self::Name(_) => {}
                Self::List(items) => pending.extend(items),
                Self::Not(inner) | Self::Lambda(_, inner) => pending.push(inner),
                Self::Chain(first, rest) => {
                    pending.extend(rest.iter().map(|link| &link.1).chain([&**first]));
                }
                Self::Choice(parts) => pending.extend(parts.iter()),
                Self::Apply(function, arguments) => {
                    pending.extend(arguments.iter().chain([&**function]));
                }
                Self::Call(call) => pending.extend(&call.arguments),
            }
            Some(next)
        })
    }
}

struct Parser<'t> {
    tokens: &'t [&'t str],
    at: usize,
    depth: usize,
}

impl<'t> Parser<'t> {
    fn next(&mut self) -> Option<&'t str> {
        self.at += 1;
        self.tokens.get(self.at - 1).copied()
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.tokens.get(self.at) == Some(&token);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    /// The tokens up to the partner of an `open` that was just taken.
    fn skip_to(&mut self, open: &str, close: &str) -> Option<&'t [&'t str]> {
        let (start, mut depth) = (self.at, 1);
        while depth > 0 {
            let token = self.next()?;
            depth += i32::from(token == open) - i32::from(token == close);
        }
        Some(&self.tokens[start..self.at - 1])
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Option<Expression>) -> Option<Expression> {
        self.depth += 1;
        let parsed = (self.depth < MAX_NESTING).then(|| parse(self)).flatten();
        self.depth -= 1;
        parsed
    }

    fn expression(&mut self) -> Option<Expression> {
        self.nested(|parser| {
            let condition = parser.chain(0)?;
            if !parser.eat("?") {
                return Some(condition);
            }
            let then = parser.expression()?;
            parser.expect(":")?;
            let otherwise = parser.expression()?;
            Some(Expression::Choice(Box::new([condition, then, otherwise])))
        })
    }

    fn chain(&mut self, level: usize) -> Option<Expression> {
        let Some(operators) = LEVELS.get(level) else {
            return self.unary();
        };
        let (first, mut rest) = (self.chain(level + 1)?, Vec::new());
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            rest.push((*operator, self.chain(level + 1)?));
        }
        Some(match rest.is_empty() {
            true => first,
            false => Expression::Chain(Box::new(first), rest),
        })
    }

    fn unary(&mut self) -> Option<Expression> {
        if self.eat("!") {
            return Some(Expression::Not(Box::new(self.nested(Self::unary)?)));
        }
        if self.eat("-") {
            let negated = vec![("-", self.nested(Self::unary)?)];
            return Some(Expression::Chain(Box::new(Expression::Integer(0)), negated));
        }
        let mut value = self.primary()?;
        for _ in self.depth..MAX_NESTING {
            value = if self.eat(".") || self.eat("->") {
                let name = self.next()?;
                self.call(name, Some(value))?
            } else if self.eat("(") {
                Expression::Apply(Box::new(value), self.list(")")?)
            } else if self.eat("[") {
                let index = self.list("]")?.pop()?;
                Expression::Call(Call {
                    scope: "".into(),
                    name: "at".into(),
                    classes: Vec::new(),
                    arguments: vec![value, index],
                })
            } else {
                return Some(value);
            };
        }
        None
    }

    fn list(&mut self, close: &str) -> Option<Vec<Expression>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(self.expression()?);
        }
        Some(items)
    }

    fn primary(&mut self) -> Option<Expression> {
        let token = self.next()?;
        match token.as_bytes() {
            b"(" => {
                let start = self.at;
                self.expression().filter(|_| self.eat(")")).or_else(|| {
                    self.at = start;
                    self.skip_to("(", ")").map(|_| Expression::Unknown)
                })
            }
            b"{" => self.list("}").map(Expression::List),
            b"[" => self.lambda(),
            [b'"', ..] => Some(Expression::Unknown),
            [b'0', b'0'..=b'9', ..] => None,
            [b'0'..=b'9', ..] => token.parse().ok().map(Expression::Integer),
            [first, ..] if first.is_ascii_alphabetic() || b"$_:".contains(first) => {
                match self.tokens.get(self.at).copied() {
                    Some("(") => self.call(token, None),
                    Some("<") if TEMPLATES.contains(&bare_name(token)) => self.call(token, None),
                    _ => Some(Expression::Name(token.into())),
                }
            }
            _ => None,
        }
    }

    fn lambda(&mut self) -> Option<Expression> {
        self.skip_to("[", "]")?;
        self.expect("(")?;
        let parameters = self.skip_to("(", ")")?;
        let name = parameters.last().filter(|_| !parameters.contains(&","))?;
        self.expect("{")?;
        self.expect("return")?;
        let body = self.expression()?;
        self.expect(";")?;
        self.expect("}")?;
        Some(Expression::Lambda((*name).into(), Box::new(body)))
    }

    fn call(&mut self, path: &str, receiver: Option<Expression>) -> Option<Expression> {
        let mut classes = Vec::new();
        if self.eat("<") {
            let each = self.skip_to("<", ">")?.split(|token| *token == ",");
            classes.extend(each.map(|tokens| class_path(&tokens.concat()).into()));
        }
        self.expect("(")?;
        let (scope, name) = path.rsplit_once("::").unwrap_or(("", path));
        Some(Expression::Call(Call {
            scope: class_path(scope).into(),
            name: name.into(),
            classes,
            arguments: receiver.into_iter().chain(self.list(")")?).collect(),
        }))
    }
}
