//! Every path through an automaton that takes all of an operation's tokens.
//!
//! Each pair of a state and a position is visited once, so the cost is states times tokens however
//! many paths there are.

use super::tokens::{TokenKind, Tokens};
use crate::automaton::{Automaton, Edge, Item, Step};

/// States times tokens. Past it, nothing is said about the operation.
const MAX_CELLS: usize = 1 << 28;

/// What custom directives are taken to do. Each level allows what those before it do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leeway {
    /// Each closes the brackets that it opens, and spells no value but its operands.
    None,
    /// One may open a bracket that another closes.
    SplitBrackets,
    /// Each may spell any values.
    AnyValues,
}

/// The owners that the paths give each token.
pub struct Claims {
    /// For each token, the owner on the first path found.
    pub owners: Vec<usize>,
    /// A token and another owner that it has on some path. They are sorted.
    pub rivals: Vec<(usize, usize)>,
}

/// The furthest that any path gets.
pub struct DeadEnd<'d> {
    pub at: usize,
    pub expected: Vec<&'d Item>,
    pub could_end: bool,
    /// Where the longest complete match of the first tokens ends.
    pub longest_match: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cell {
    Unseen,
    Dead,
    /// A path leads from here to the end.
    Live,
}

struct Visit {
    state: usize,
    at: usize,
    next_edge: usize,
}

struct Search<'d, 't> {
    automaton: &'d Automaton,
    tokens: &'t Tokens<'t>,
    leeway: Leeway,
    cells: Vec<Cell>,
    claims: Claims,
}

const UNCLAIMED: usize = usize::MAX;

/// `None` if the operation is too long to search.
pub fn search<'d>(
    automaton: &'d Automaton,
    tokens: &Tokens<'_>,
    leeway: Leeway,
) -> Option<Result<Claims, DeadEnd<'d>>> {
    let length = tokens.list.len();
    let cells = automaton.states.len().checked_mul(length + 1)?;
    let mut search = Search {
        automaton,
        tokens,
        leeway,
        cells: vec![Cell::Unseen; (cells <= MAX_CELLS).then_some(cells)?],
        claims: Claims {
            owners: vec![UNCLAIMED; length],
            rivals: Vec::new(),
        },
    };
    search.explore();
    if search.cell(Automaton::START, 0) != Cell::Live {
        return Some(Err(search.dead_end()));
    }
    search.claims.rivals.sort_unstable();
    search.claims.rivals.dedup();
    Some(Ok(search.claims))
}

impl<'d> Search<'d, '_> {
    fn cell(&self, state: usize, at: usize) -> Cell {
        self.cells[at * self.automaton.states.len() + state]
    }

    fn set(&mut self, state: usize, at: usize, cell: Cell) {
        self.cells[at * self.automaton.states.len() + state] = cell;
    }

    fn follow(&self, edge: &Edge, at: usize) -> Option<usize> {
        match &edge.step {
            Step::Free => Some(at),
            Step::If(item) => self.tokens.end_of(item, at).map(|_| at),
            Step::Unless(item) => self.tokens.end_of(item, at).is_none().then_some(at),
            Step::Take(item) => self.tokens.end_of(item, at),
            Step::TakeBracket => {
                let is_bracket =
                    matches!(self.tokens.kind(at)?, TokenKind::Open | TokenKind::Close);
                (is_bracket && self.leeway >= Leeway::SplitBrackets).then_some(at + 1)
            }
            Step::TakeLoosely if self.leeway < Leeway::AnyValues => None,
            Step::TakeLoosely => self.tokens.end_of(&Item::Anything, at),
        }
    }

    fn enter(&mut self, state: usize, at: usize) -> Visit {
        let is_goal = state == self.automaton.accept && at == self.tokens.list.len();
        self.set(state, at, if is_goal { Cell::Live } else { Cell::Dead });
        Visit {
            state,
            at,
            next_edge: 0,
        }
    }

    /// Depth first. As every cycle takes a token, a cell that is met again is already settled.
    fn explore(&mut self) {
        let mut path = Vec::with_capacity(64);
        path.push(self.enter(Automaton::START, 0));
        while let Some(visit) = path.last_mut() {
            let (state, at) = (visit.state, visit.at);
            let Some(edge) = self.automaton.states[state].get(visit.next_edge) else {
                path.pop();
                if let Some(before) = path.last() {
                    let edge = &self.automaton.states[before.state][before.next_edge - 1];
                    self.settle(before.state, before.at, edge, at);
                }
                continue;
            };
            visit.next_edge += 1;
            match self.follow(edge, at) {
                Some(end) if self.cell(edge.target, end) == Cell::Unseen => {
                    path.push(self.enter(edge.target, end));
                }
                Some(end) => self.settle(state, at, edge, end),
                None => {}
            }
        }
    }

    fn settle(&mut self, state: usize, at: usize, edge: &Edge, end: usize) {
        if self.cell(edge.target, end) != Cell::Live {
            return;
        }
        self.set(state, at, Cell::Live);
        for token in at..end {
            match self.claims.owners[token] {
                UNCLAIMED => self.claims.owners[token] = edge.owner,
                owner if owner != edge.owner => self.claims.rivals.push((token, edge.owner)),
                _ => {}
            }
        }
    }

    fn dead_end(&self) -> DeadEnd<'d> {
        let states = &self.automaton.states;
        let last_seen = self.cells.iter().rposition(|&cell| cell != Cell::Unseen);
        let at = last_seen.unwrap_or(0) / states.len();
        let was_seen = |state, at| self.cell(state, at) != Cell::Unseen;
        let reached = (0..states.len()).filter(|&state| was_seen(state, at));
        let expected =
            reached
                .flat_map(|state| &states[state])
                .filter_map(|edge| match &edge.step {
                    Step::Take(item) | Step::If(item) => Some(item),
                    Step::Free | Step::Unless(_) | Step::TakeBracket | Step::TakeLoosely => None,
                });
        let longest_match = (0..=at).rfind(|&at| was_seen(self.automaton.accept, at));
        DeadEnd {
            at,
            expected: expected.collect(),
            could_end: longest_match == Some(at),
            longest_match,
        }
    }
}
