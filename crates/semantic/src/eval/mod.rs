//! Evaluates predicates and rules. Whatever cannot be read is unknown, and unknown never fails.

mod value;

mod classes;
mod functions;
mod methods;

use mlir_dialects::{Arity, Call, Classes, Expression, Form, Kind, Slot, Snippet, bare_name};
use tree_sitter_mlir::ir::Answer;

pub use value::Val;

use crate::parts::{Item, Parts};
use crate::symbols::Lookup;
use crate::types::{Attr, AttrKind, Store, Ty, TyKind};

struct Evaluator<'a, 's> {
    store: &'a mut Store<'s>,
    classes: &'a Classes,
    parts: Option<Parts<'a>>,
    /// `$_self`, and the parameters of the lambdas around.
    bound: Vec<(&'a str, Val)>,
}

/// The value of `snippet` for an operation, for one type or attribute, or for both.
pub fn evaluate(
    snippet: &Snippet,
    store: &mut Store<'_>,
    parts: Option<Parts<'_>>,
    subject: Option<Val>,
) -> Val {
    let mut evaluator = Evaluator {
        store,
        classes: &snippet.classes,
        parts,
        bound: subject.map(|it| ("$_self", it)).into_iter().collect(),
    };
    evaluator.value(snippet.expression())
}

/// The type that a `builderCall` makes.
pub fn built_type(builder: &Snippet, store: &mut Store<'_>) -> Option<Ty> {
    evaluate(builder, store, None, None).ty().cloned()
}

fn item_value(item: &Item) -> Val {
    item.ty().cloned().into()
}

impl<'a> Evaluator<'a, '_> {
    fn value(&mut self, expression: &'a Expression) -> Val {
        match expression {
            Expression::Unknown | Expression::Lambda(..) => Val::Unknown,
            Expression::Integer(value) => Val::Int(*value),
            Expression::Name(name) => self.name(name),
            Expression::List(items) => Val::List(self.values(items)),
            Expression::Not(inner) => self.value(inner).truth().opposite().into(),
            Expression::Chain(first, rest) => {
                let first = self.value(first);
                (rest.iter()).fold(first, |left, (operator, right)| {
                    self.binary(left, operator, right)
                })
            }
            Expression::Choice(parts) => match self.value(&parts[0]).truth() {
                Answer::Yes => self.value(&parts[1]),
                Answer::No => self.value(&parts[2]),
                Answer::Unknown => Val::Unknown,
            },
            Expression::Apply(function, arguments) => {
                match (&**function, &self.values(arguments)[..]) {
                    (Expression::Call(call), [left, right]) if &*call.name == "equal_to" => {
                        left.equals(right).into()
                    }
                    (_, [only]) => self.apply(function, only.clone()),
                    _ => Val::Unknown,
                }
            }
            Expression::Call(call) => self.call(call).unwrap_or(Val::Unknown),
        }
    }

    fn values(&mut self, expressions: &'a [Expression]) -> Vec<Val> {
        expressions.iter().map(|it| self.value(it)).collect()
    }

    fn apply(&mut self, function: &'a Expression, argument: Val) -> Val {
        let Expression::Lambda(parameter, body) = function else {
            return Val::Unknown;
        };
        self.bound.push((parameter, argument));
        let value = self.value(body);
        self.bound.pop();
        value
    }

    fn binary(&mut self, left: Val, operator: &str, right: &'a Expression) -> Val {
        match (operator, left.truth()) {
            ("&&", Answer::No) => return false.into(),
            ("||", Answer::Yes) => return true.into(),
            _ => {}
        }
        let right = self.value(right);
        let numbers = left.int().zip(right.int());
        let computed = |compute: fn(i128, i128) -> Option<i128>| {
            numbers.and_then(|(a, b)| compute(a, b)).into()
        };
        let compared = |holds: fn(&i128, &i128) -> bool| numbers.map(|(a, b)| holds(&a, &b)).into();
        match operator {
            "&&" => left.truth().and(right.truth()).into(),
            "||" => left.truth().or(right.truth()).into(),
            "==" => left.equals(&right).into(),
            "!=" => left.equals(&right).opposite().into(),
            "<" => compared(i128::lt),
            "<=" => compared(i128::le),
            ">" => compared(i128::gt),
            ">=" => compared(i128::ge),
            "+" => computed(i128::checked_add),
            "-" => computed(i128::checked_sub),
            "*" => computed(i128::checked_mul),
            "/" => computed(i128::checked_div),
            _ => computed(i128::checked_rem),
        }
    }

    fn name(&mut self, name: &str) -> Val {
        if let Some((_, value)) = self.bound.iter().rfind(|bound| bound.0 == name) {
            return value.clone();
        }
        match name {
            "true" => true.into(),
            "false" => false.into(),
            "$_builder" | "$_ctxt" => Val::Builder,
            "$_op" => Val::Operation,
            "operands" => self.all_of_kind(Kind::Operand).into(),
            "results" => self.all_of_kind(Kind::Result).into(),
            _ if bare_name(name) == "kDynamic" => Val::Int(value::DYNAMIC),
            _ if name.starts_with('$') => self.slot(name).and_then(|slot| self.part(slot)).into(),
            _ => self.store.scalar(name).into(),
        }
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        self.parts?
            .definition
            .signature()
            .named(name.strip_prefix('$')?)
    }

    fn all_of_kind(&self, kind: Kind) -> Option<Val> {
        Some(Val::List(
            self.parts?.lists.flat(kind)?.map(item_value).collect(),
        ))
    }

    fn part(&self, slot: Slot) -> Option<Val> {
        let parts = self.parts?;
        if slot.kind == Kind::Attribute {
            let attribute = parts.attribute(slot)?;
            // An overlay's number may be one item of an array.
            let may_differ =
                !attribute.is_exact && matches!(attribute.value.kind(), AttrKind::Integer(_));
            return (!may_differ).then(|| Val::Attr(attribute.value.clone()));
        }
        Some(
            match (
                parts.definition.signature().part(slot).arity(),
                parts.lists.whole(slot)?,
            ) {
                (Arity::Single | Arity::Optional, [only]) => item_value(only),
                (Arity::Optional, []) => Val::Absent,
                (Arity::Variadic, items) => Val::List(items.iter().map(item_value).collect()),
                _ => Val::Unknown,
            },
        )
    }

    /// How many separate stretches of the custom form a part takes.
    fn entries(&self, argument: &Expression) -> Option<Val> {
        let (Expression::Name(name), Some(parts)) = (argument, self.parts) else {
            return None;
        };
        let slot = self.slot(name).filter(|slot| !parts.notes.is_open(*slot))?;
        let count = match parts.definition.signature().part(slot).arity() {
            Arity::Single if slot.kind == Kind::Attribute => {
                let all = parts.data.attributes_of(parts.op).iter();
                all.filter(|it| it.part == Some(slot) && it.key.is_none())
                    .count()
            }
            Arity::Single => 0,
            _ => (parts.notes.reading.entries.iter().filter(|it| **it == slot)).count(),
        };
        (parts.data.ops[parts.op].form == Form::Format).then(|| count.into())
    }

    fn call(&mut self, call: &'a Call) -> Option<Val> {
        match (&*call.name, &call.arguments[..]) {
            ("entries", [part]) => self.entries(part),
            ("all_of" | "any_of" | "none_of", [list, function]) => {
                let each = self.value(list).items()?.into_iter();
                let each: Vec<_> = each
                    .map(|item| self.apply(function, item).truth())
                    .collect();
                let any = each.iter().copied().fold(Answer::No, Answer::or);
                Some(Val::from(match &*call.name {
                    "all_of" => crate::types::all(each),
                    "any_of" => any,
                    _ => any.opposite(),
                }))
            }
            (name, arguments) => {
                let arguments = self.values(arguments);
                match (name, &arguments[..]) {
                    ("isa", [subject]) => {
                        let each = (call.classes.iter())
                            .map(|it| classes::is_a(subject, it, self.classes));
                        Some(each.reduce(Answer::or)?.into())
                    }
                    (_, [Val::Operation, rest @ ..]) => self.of_operation(name, rest),
                    ("signature", [Val::Attr(symbol)]) => self.signature(symbol),
                    _ => functions::call(name, &arguments, self.store)
                        .or_else(|| methods::call(call, &arguments, self.store, self.classes)),
                }
            }
        }
    }

    fn signature(&mut self, symbol: &Attr) -> Option<Val> {
        let parts = self.parts?;
        self.store.has_looked_up = true;
        let Lookup::Found(function) = parts.data.look_up(parts.op, symbol) else {
            return None;
        };
        let sides = parts.data.functions.get(&function)?;
        let [inputs, outputs] = sides
            .each_ref()
            .map(|side| side.iter().cloned().collect::<Option<_>>());
        Some(self.store.make(TyKind::Function(inputs?, outputs?)).into())
    }

    fn of_operation(&self, method: &str, arguments: &[Val]) -> Option<Val> {
        let kind = if method.contains("Operand") {
            Kind::Operand
        } else {
            Kind::Result
        };
        let all = self.all_of_kind(kind)?;
        match (method, arguments) {
            ("getOperand" | "getResult", [index]) => all.at(index.int()?),
            ("getNumOperands" | "getNumResults", []) => Some(all.items()?.len().into()),
            ("getOperands" | "getResults" | "getOperandTypes" | "getResultTypes", []) => Some(all),
            _ => None,
        }
    }
}
