//! The dags of a rewrite pattern, with enough about each word to find it in the text.

use rustc_hash::FxHashMap;
use tablegen_eval::{Dag, Record, Value};

use super::report::At;

const MAX_DEPTH: usize = 128;
/// Dags that share their parts can multiply a pattern's size.
const MAX_ARGUMENTS: usize = 2_000;

/// An operator or a `$name`.
#[derive(Clone)]
pub struct Word {
    pub text: String,
    /// How many like it come before it in the pattern.
    earlier: usize,
}

impl Word {
    pub fn at(&self) -> At<'_> {
        At::Word("", &self.text, self.earlier)
    }

    /// `$pair__1` is the second result of `$pair`.
    pub fn without_index(&self) -> &str {
        match self.text.rsplit_once("__") {
            Some((name, index)) if index.parse::<u32>().is_ok() => name,
            _ => &self.text,
        }
    }
}

pub struct Tree<'a> {
    pub operator: Record<'a>,
    pub word: Word,
    pub name: Option<Word>,
    pub arguments: Vec<Argument<'a>>,
}

pub enum Argument<'a> {
    Tree(Tree<'a>),
    Leaf(Value<'a>, Option<Word>),
}

impl Tree<'_> {
    /// Whether its operator is the directive with this name.
    pub fn is(&self, directive: &str) -> bool {
        self.operator.name() == directive
    }

    pub fn is_operation(&self) -> bool {
        self.operator.is_a("Op")
    }

    pub fn is_native(&self) -> bool {
        self.operator.is_a("NativeCodeCall")
    }
}

/// Reads the dags of one pattern, in the order in which they are written.
#[derive(Default)]
pub struct Reader {
    counts: FxHashMap<String, usize>,
    arguments: usize,
    pub is_past_limit: bool,
}

impl Reader {
    fn word(&mut self, text: String) -> Word {
        let count = self.counts.entry(text.clone()).or_default();
        *count += 1;
        Word {
            text,
            earlier: *count - 1,
        }
    }

    fn name(&mut self, name: Option<&str>) -> Option<Word> {
        name.map(|name| self.word(format!("${name}")))
    }

    /// `None` if it is past a limit, or an operator in it is no record.
    pub fn tree<'a>(&mut self, dag: Dag<'a>, depth: usize) -> Option<Tree<'a>> {
        self.arguments += dag.arguments().len();
        if depth > MAX_DEPTH || self.arguments > MAX_ARGUMENTS {
            self.is_past_limit = true;
            return None;
        }
        let operator = dag.operator().as_record()?;
        let mut spelling = operator.name();
        if operator.is_anonymous() {
            spelling = operator.superclasses().last()?;
        }
        let mut tree = Tree {
            operator,
            word: self.word(spelling.to_owned()),
            name: self.name(dag.name()),
            arguments: Vec::new(),
        };
        for argument in dag.arguments() {
            tree.arguments.push(match argument.value {
                Value::Dag(inner) => Argument::Tree(self.tree(inner, depth + 1)?),
                value => Argument::Leaf(value, self.name(argument.name)),
            });
        }
        Some(tree)
    }

    pub fn trees<'a>(&mut self, record: Record<'a>, field: &str) -> Option<Vec<Tree<'a>>> {
        let list = record.field(field).and_then(Value::as_list);
        let values = list.into_iter().flat_map(|list| list.iter());
        values.map(|it| self.tree(it.as_dag()?, 0)).collect()
    }
}
