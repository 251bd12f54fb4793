//! From the owners of an operation's tokens to its parts.

use std::ops::Range;

use tree_sitter_mlir::ir::HeaderRole;

use super::reading::{Placed, Reading, Spelled, Types};
use super::search::Claims;
use super::tokens::{TokenKind, Tokens};
use crate::automaton::{Automaton, Item, Owner};
use crate::signature::{Arity, Kind, Signature, Slot, Target};

/// A format that fits.
pub struct Fit<'t, 'd> {
    pub automaton: &'d Automaton,
    pub tokens: &'t Tokens<'t>,
    pub claims: Claims,
    pub signature: &'t Signature,
    /// It fits only if custom directives spell values that are not their operands.
    pub is_loose: bool,
}

fn spells(owner: &Owner, kind: Kind) -> bool {
    *owner == Owner::All(kind) || owner.slots().iter().any(|slot| slot.kind == kind)
}

impl<'d> Fit<'_, 'd> {
    fn owners_of(&self, token: usize) -> impl Iterator<Item = &'d Owner> + Clone {
        let rivals = &self.claims.rivals;
        let rivals = &rivals[rivals.partition_point(|rival| rival.0 < token)..];
        let rivals = rivals.iter().take_while(move |rival| rival.0 == token);
        let (first, owners) = (self.claims.owners[token], &self.automaton.owners);
        ([first].into_iter().chain(rivals.map(|rival| rival.1))).map(move |owner| &owners[owner])
    }

    fn sole_owner(&self, token: usize) -> Option<&'d Owner> {
        let mut owners = self.owners_of(token);
        owners.next().filter(|_| owners.next().is_none())
    }

    /// Fills `reading`, and gives the kinds whose items go by their order.
    pub fn capture(&self, reading: &mut Reading<'d>) -> Vec<Kind> {
        let (mut start, mut is_ambiguous) = (0, false);
        while start < self.tokens.list.len() {
            if let Some((targets, end)) = self.function_type_at(start) {
                reading
                    .types
                    .push((Types::Function(targets), self.tokens.span(start..end)));
                start = end;
                continue;
            }
            let owner = self.sole_owner(start);
            let is_same = |&token: &usize| {
                self.claims.owners[token] == self.claims.owners[start]
                    && self.sole_owner(token).is_some()
            };
            let more = (start + 1..self.tokens.list.len()).take_while(is_same);
            let end = start + 1 + owner.map_or(0, |_| more.count());
            match owner {
                Some(owner) => self.capture_stretch(owner, start..end, reading),
                None => {
                    is_ambiguous = true;
                    for owner in self.owners_of(start) {
                        let slots = owner.slots().iter().copied();
                        reading.leave_open(slots.filter(|slot| slot.kind == Kind::Attribute));
                        reading.open_types.extend(owner.typed());
                    }
                }
            }
            (start..end).for_each(|token| self.capture_item(token, reading));
            start = end;
        }
        let mut in_order = Vec::new();
        for owner in &self.automaton.owners {
            match owner {
                Owner::All(kind) if is_ambiguous && self.is_contested(*kind) => {
                    reading.leave_open(self.signature.slots(*kind));
                }
                Owner::All(kind) => in_order.push(*kind),
                // C++ may make up what it does not read.
                Owner::Custom(slots, typed) => {
                    let slots = slots.iter().copied();
                    reading.leave_open(slots.filter(|slot| slot.kind == Kind::Attribute));
                    reading.open_types.extend(typed);
                }
                _ => {}
            }
        }
        if is_ambiguous {
            let open = &reading.open_parts;
            reading.attributes.retain(|it| !open.contains(&it.slot));
        }
        reading.problem = self
            .repeated_part(reading)
            .or_else(|| self.repeated_clause());
        in_order
    }

    /// Where a format takes either one type or a function type, a function type is the second.
    fn function_type_at(&self, token: usize) -> Option<([Target; 2], usize)> {
        let mut found = None;
        for owner in self
            .owners_of(token)
            .filter(|_| self.sole_owner(token).is_none())
        {
            match owner {
                Owner::Function(targets) if found.is_none() => found = Some(*targets),
                Owner::Types(_) | Owner::EachType(_) => {}
                _ => return None,
            }
        }
        Some((found?, self.tokens.end_of(&Item::FunctionType, token)?))
    }

    fn is_contested(&self, kind: Kind) -> bool {
        let mut contested = self.claims.rivals.iter().map(|rival| rival.0);
        contested.any(|token| {
            self.owners_of(token)
                .any(|owner| *owner == Owner::All(kind))
                && (kind == Kind::Region || !self.tokens.is(token, ","))
        })
    }

    fn capture_stretch(&self, owner: &'d Owner, tokens: Range<usize>, reading: &mut Reading<'d>) {
        let range = self.tokens.span(tokens.clone());
        match owner {
            Owner::Variable(slot) | Owner::Spelled(slot) | Owner::Clause(_, Some(slot)) => {
                reading.entries.push(*slot);
                if slot.kind == Kind::Attribute {
                    reading.attributes.push(Spelled {
                        slot: *slot,
                        range,
                        is_as_declared: !matches!(owner, Owner::Spelled(_)),
                    });
                }
            }
            Owner::Dictionary => {
                let mut at = tokens.start;
                while let Some(end) = self.tokens.list[at].group_end {
                    reading.dictionaries.push(self.tokens.span(at..end));
                    at = if end < tokens.end { end } else { break };
                }
            }
            Owner::Types(target) => self.capture_types(*target, tokens, reading),
            Owner::EachType(targets) => reading.types.push((Types::Each(targets), range)),
            Owner::Function(targets) => reading.types.push((Types::Function(*targets), range)),
            Owner::Custom(_, typed)
                if !typed.is_empty()
                    && self.tokens.is(tokens.start, "(")
                    && self.tokens.end_of(&Item::FunctionType, tokens.start)
                        == Some(tokens.end) =>
            {
                reading.types.push((Types::InDirective(typed), range));
            }
            Owner::Custom(slots, typed) if slots.is_empty() => {
                if let [Target::Part(slot)] = typed[..] {
                    self.capture_likely_type(slot, tokens, reading);
                }
            }
            _ => {}
        }
    }

    /// A directive that may print nothing also prints the `:` or `->` before its type.
    fn capture_likely_type(&self, slot: Slot, tokens: Range<usize>, reading: &mut Reading<'d>) {
        let has_lead = self.tokens.is(tokens.start, ":") || self.tokens.is(tokens.start, "->");
        let start = tokens.start + usize::from(has_lead);
        if start < tokens.end && self.tokens.end_of(&Item::Type, start) == Some(tokens.end) {
            (reading.likely_types).push((slot, self.tokens.span(start..tokens.end)));
        }
    }

    fn capture_types(&self, target: Target, tokens: Range<usize>, reading: &mut Reading<'d>) {
        let arity = match target {
            Target::Part(slot) => self.signature.part(slot).arity,
            Target::All(_) => Arity::Variadic,
        };
        let is_one = self.tokens.end_of(&Item::Type, tokens.start) == Some(tokens.end);
        if arity == Arity::VariadicOfVariadic && !is_one {
            return reading.open_types.push(target);
        }
        let mut at = tokens.start;
        while at < tokens.end {
            let next = self
                .tokens
                .end_of(&Item::Type, at)
                .filter(|_| arity.allows(2));
            let end = next.map_or(tokens.end, |end| end.min(tokens.end));
            reading
                .types
                .push((Types::Next(target), self.tokens.span(at..end)));
            at = end + 1;
        }
    }

    fn capture_item(&self, token: usize, reading: &mut Reading<'d>) {
        let mut range = self.tokens.list[token].range.clone();
        let kind = match self.tokens.list[token].kind {
            TokenKind::Value => Kind::Operand,
            TokenKind::Successor => Kind::Successor,
            TokenKind::Symbol => {
                let slots = self.sole_owner(token).map_or(&[][..], Owner::slots);
                return reading.symbols.push((range.start, slots));
            }
            TokenKind::Open if self.tokens.is(token, "{") => {
                let holds_blocks = self.tokens.kind(token + 1) == Some(TokenKind::Blocks);
                let may_be = |owner: &Owner| {
                    spells(owner, Kind::Region)
                        && (holds_blocks
                            || self.tokens.is(token + 1, "}")
                            || !matches!(owner, Owner::Custom(..)))
                };
                let Some(end) = self.tokens.list[token].group_end else {
                    return;
                };
                // Braces inside those of a region are not the operation's own.
                let is_inner = reading
                    .regions
                    .last()
                    .is_some_and(|last| range.start < last.range.end);
                if is_inner || !self.owners_of(token).any(may_be) {
                    return;
                }
                range = self.tokens.span(token..end);
                Kind::Region
            }
            _ => return,
        };
        let part = self.certain_part(token, kind);
        if part.is_none() {
            let slots = self.owners_of(token).flat_map(Owner::slots).copied();
            let is_alike = |slot: &Slot| {
                slot.kind == kind || (kind, slot.kind) == (Kind::Operand, Kind::Argument)
            };
            reading.leave_open(slots.filter(is_alike));
        }
        let role = (kind == Kind::Operand).then(|| self.role(token)).flatten();
        let placed = Placed { range, part, role };
        match kind {
            Kind::Operand => reading.values.push(placed),
            Kind::Region => reading.regions.push(placed),
            _ => reading.successors.push(placed),
        }
    }

    fn certain_part(&self, token: usize, kind: Kind) -> Option<Slot> {
        let part_in = |owner: &Owner| match owner {
            Owner::Variable(slot) | Owner::Spelled(slot) => {
                Some(*slot).filter(|slot| slot.kind != Kind::Attribute)
            }
            // Beside a region, C++ may read values that are its arguments, and braces that are not it.
            Owner::Custom(..) if kind != Kind::Successor && spells(owner, Kind::Region) => None,
            Owner::Custom(..) if kind == Kind::Operand && self.may_be_mention(token) => None,
            Owner::Custom(slots, _) => {
                let mut parts = slots.iter().filter(|slot| slot.kind == kind);
                parts.next().copied().filter(|_| parts.next().is_none())
            }
            _ => None,
        };
        let mut parts = self.owners_of(token).map(part_in);
        let first = parts.next()??;
        parts.all(|part| part == Some(first)).then_some(first)
    }

    /// A result that is tied to an operand is written as that operand's name.
    fn may_be_mention(&self, token: usize) -> bool {
        let in_results = |at: usize| {
            self.tokens.is(at, "->")
                || (at > 0 && self.tokens.is(at, "(") && self.tokens.is(at - 1, "->"))
        };
        self.is_loose || self.tokens.is(token + 1, "as") || (token > 0 && in_results(token - 1))
    }

    fn role(&self, token: usize) -> Option<HeaderRole> {
        let role_in = |owner: &Owner| match owner {
            Owner::Custom(..) if self.signature.parts(Kind::Operand).is_empty() => {
                Some(HeaderRole::Parameter)
            }
            Owner::Custom(..) if spells(owner, Kind::Region) => None,
            Owner::Custom(..) if self.may_be_mention(token) => Some(HeaderRole::Mention),
            _ if spells(owner, Kind::Argument) && self.signature.parts(Kind::Region).len() == 1 => {
                Some(HeaderRole::Binding)
            }
            _ if spells(owner, Kind::Argument) => Some(HeaderRole::Parameter),
            _ if spells(owner, Kind::Operand) => Some(HeaderRole::Use),
            _ => Some(HeaderRole::Mention),
        };
        let mut roles = self.owners_of(token).map(role_in);
        let first = roles.next()??;
        roles.all(|role| role == Some(first)).then_some(first)
    }

    /// An `oilist` takes each clause once, which the automaton does not count.
    fn repeated_part(&self, reading: &Reading<'_>) -> Option<String> {
        let operands = self.signature.slots(Kind::Operand);
        operands
            .filter(|slot| self.signature.part(*slot).arity == Arity::Optional)
            .find_map(|slot| {
                let is_spelled = |owner: &Owner| *owner == Owner::Variable(slot);
                let count = reading
                    .values
                    .iter()
                    .filter(|it| it.part == Some(slot))
                    .count();
                let name = self.signature.part(slot).name().unwrap_or("operand");
                (count > 1 && self.automaton.owners.iter().any(is_spelled))
                    .then(|| format!("expected one `{name}`, found {count}"))
            })
    }

    fn repeated_clause(&self) -> Option<String> {
        let mut seen = Vec::new();
        (0..self.tokens.list.len()).find_map(|token| {
            let Owner::Clause(number, _) = self.sole_owner(token)? else {
                return None;
            };
            let is_repeated = seen.contains(number);
            seen.push(*number);
            let keyword = String::from_utf8_lossy(self.tokens.text(token));
            is_repeated.then(|| format!("the clause `{keyword}` appears twice"))
        })
    }
}
