//! The syntax of the operation at the cursor, or the parameters of what it calls.

use mlir_dialects::{Arity, Definition, Kind, Target, Wanted};
use mlir_semantic::Ty;

use super::statement::{Cursor, Statement};
use super::usage::{Hole, Usage, requirement};
use crate::answers::Signature;
use crate::markup::Markup;

fn of_callee(name: &str, [inputs, outputs]: &[Vec<Option<Ty>>; 2], active: usize) -> Signature {
    let text = |ty: &Option<Ty>| ty.as_ref().map_or("?", Ty::text).to_owned();
    let mut signature = Signature {
        label: format!("{name}("),
        active: (active < inputs.len()).then_some(active),
        ..Signature::default()
    };
    for (index, input) in inputs.iter().enumerate() {
        signature.label += if index > 0 { ", " } else { "" };
        signature.push_parameter(&text(input), String::new());
    }
    let outputs: Vec<_> = outputs.iter().map(text).collect();
    signature.label += &format!(") -> ({})", outputs.join(", "));
    signature
}

impl<'a> Cursor<'a> {
    pub fn signature(&self) -> Option<Signature> {
        let statement = self.statement()?;
        if let Some((name, types)) = self.callee(&statement) {
            return Some(of_callee(name, &types, statement.values_so_far()));
        }
        let definition = statement.definition?;
        let usage = match statement.is_generic {
            true => Usage::generic(definition),
            false => Usage::of(definition, self.file.dialects)?,
        };
        let place = |wanted: Hole| usage.holes.iter().position(|(_, hole)| *hole == wanted);
        let active = self
            .holes(&statement, definition)
            .into_iter()
            .find_map(place);
        let about = |hole: Hole| match hole {
            Hole::Items(Target::Part(slot)) | Hole::Type(Some(Target::Part(slot))) => {
                requirement(definition.signature().part(slot), slot.kind)
            }
            _ => String::new(),
        };
        Some(Signature {
            parameters: (usage
                .holes
                .iter()
                .map(|(range, hole)| (range.clone(), about(*hole))))
            .collect(),
            label: usage.text,
            active,
            summary: Markup::default().text(definition.summary()),
        })
    }

    /// What the cursor may be in, the likeliest first.
    pub fn holes(&self, statement: &Statement<'a>, definition: &'a Definition) -> Vec<Hole> {
        // Past a part of unknown length, nothing is certain.
        let by_count = || {
            let (count, parts) = (statement.values_so_far(), definition.operands());
            let mut slots = definition.signature().slots(Kind::Operand).zip(parts);
            let (slot, _) =
                slots.find(|(it, part)| it.index() == count || part.arity() != Arity::Single)?;
            Some(Hole::Items(Target::Part(slot)))
        };
        if statement.is_generic {
            let is_in_operands = self.open_brackets(&statement.tokens) == [0];
            return by_count().filter(|_| is_in_operands).into_iter().collect();
        }
        let progress = self.progress(definition, statement.name.end);
        let holes = progress.wanted.iter().filter_map(|wanted| match *wanted {
            Wanted::Part(slot) | Wanted::Literal(_, Some(slot)) => {
                Some(Hole::Items(Target::Part(slot)))
            }
            Wanted::Any(Kind::Operand) => by_count(),
            Wanted::Any(kind) => Some(Hole::Items(Target::All(kind))),
            Wanted::Type(target) => Some(Hole::Type(target)),
            Wanted::Literal(..) => None,
        });
        holes.collect()
    }
}
