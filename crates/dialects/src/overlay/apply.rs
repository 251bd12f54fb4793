//! Laying an overlay over what a `.td` file declares, or using it alone.

use std::sync::Arc;

use super::file::Overlay;
use crate::definition::{Definition, Requirement, Rule, Traits, Yield};
use crate::format::{self, Directives, Language};
use crate::named_traits::apply_named;
use crate::signature::{Arity, Kind, Part, Signature, Slot};
use crate::snippet::{Expression, Snippet};

/// How far an overlay is trusted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It is shipped, and fits every version.
    Core,
    /// It is shipped. A later version may have more syntax.
    Shipped,
    /// It is the project's own.
    Own,
}

type Result<T> = std::result::Result<T, String>;

/// Each word is a name, then `?`, `*` or `**` for its arity, then perhaps `:` and its type.
fn declared(words: &str) -> impl Iterator<Item = (&str, Arity, Option<&str>)> {
    words.split_whitespace().map(|word| {
        let (word, ty) = word
            .split_once(':')
            .map_or((word, None), |(word, ty)| (word, Some(ty)));
        let name = word.trim_end_matches(['?', '*']);
        let arity = match &word[name.len()..] {
            "" => Arity::Single,
            "?" => Arity::Optional,
            "*" => Arity::Variadic,
            _ => Arity::VariadicOfVariadic,
        };
        (name, arity, ty)
    })
}

/// A name that starts with `_` stands for a part that its dialect leaves unnamed.
fn new_part(name: &str, arity: Arity) -> Part {
    let mut part = Part::new(Some(name).filter(|name| !name.starts_with('_')), arity);
    part.details.alias = Some(name.trim_start_matches('_').to_owned());
    part
}

impl Overlay {
    fn positional(&self) -> [(Kind, &str); 4] {
        [
            (Kind::Operand, &self.operands),
            (Kind::Result, &self.results),
            (Kind::Region, &self.regions),
            (Kind::Successor, &self.successors),
        ]
    }

    fn own_signature(&self) -> Signature {
        let mut signature = Signature::default();
        for (kind, words) in self
            .positional()
            .into_iter()
            .chain([(Kind::Attribute, &*self.attributes)])
        {
            for (name, arity, ty) in declared(words) {
                let mut part = new_part(name, arity);
                part.constraint = ty.unwrap_or("").to_owned();
                signature.add(kind, part);
            }
        }
        signature
    }

    /// Gives the declared parts the overlay's names: by name where all have one, else by position.
    /// Returns whether the overlay knows all of them.
    fn align(&self, signature: &mut Signature) -> Option<bool> {
        let mut knows_all = true;
        for (kind, words) in self.positional() {
            let own: Vec<_> = declared(words).collect();
            knows_all &= own.len() == signature.parts(kind).len();
            if own
                .iter()
                .all(|(name, ..)| signature.find(kind, name).is_some())
            {
                continue;
            }
            let parts = signature.parts_mut(kind);
            if !parts
                .iter()
                .map(Part::arity)
                .eq(own.iter().map(|part| part.1))
            {
                return None;
            }
            for (part, (name, ..)) in parts.iter_mut().zip(own) {
                part.details.alias = Some(name.trim_start_matches('_').to_owned());
            }
        }
        let is_known =
            |part: &Part| declared(&self.attributes).any(|own| part.name() == Some(own.0));
        Some(knows_all && signature.parts(Kind::Attribute).iter().all(is_known))
    }

    /// Lets each declared part have as many items as the overlay allows it in any version.
    fn widen(&self, signature: &mut Signature) {
        for (kind, words) in self.positional() {
            for (name, arity, _) in declared(words) {
                let Some(slot) = signature.find(kind, name) else {
                    continue;
                };
                let part = &mut signature.parts_mut(kind)[slot.index()];
                if part.arity == Arity::Single || arity == Arity::Variadic {
                    part.arity = arity;
                }
            }
        }
    }

    /// Adds the parts that only its format and its rules speak of.
    fn extend(&self, signature: &mut Signature) -> Result<()> {
        for (name, ..) in declared(&self.attributes) {
            if signature.find(Kind::Attribute, name).is_none() {
                signature.add(Kind::Attribute, new_part(name, Arity::Optional));
            }
        }
        let bound = self
            .arguments
            .iter()
            .map(|(region, words)| (Some(region), words));
        for (region, words) in bound.chain([(None, &self.lists)]) {
            let region = region.map(|name| slot(signature, name)).transpose()?;
            for (name, arity, _) in declared(words) {
                let mut part = new_part(name, arity);
                part.details.region = region.map(|slot| slot.index());
                signature.add(Kind::Argument, part);
            }
        }
        Ok(())
    }

    fn add_meaning(&self, definition: &mut Definition) -> Result<()> {
        for name in self.traits.split_whitespace() {
            if !definition.trait_names.iter().any(|known| known == name) {
                apply_named(definition, name);
                definition.trait_names.push(name.to_owned());
            }
        }
        let details = &mut definition.details;
        let signature = &details.signature;
        let slots = |words: &str| -> Result<Vec<_>> {
            words
                .split_whitespace()
                .map(|name| slot(signature, name))
                .collect()
        };
        for names in &self.same {
            details.rules.push(Rule::Same(slots(names)?));
        }
        let lists = [&self.operands, &self.results]
            .into_iter()
            .chain(self.arguments.values());
        let fixed = lists
            .flat_map(|words| declared(words))
            .filter_map(|(name, _, ty)| Some((name, ty?, false)));
        let computed = self
            .types
            .iter()
            .map(|(name, value)| (&**name, &**value, false));
        let defaults = self
            .defaults
            .iter()
            .map(|(name, value)| (&**name, &**value, true));
        for (names, value, is_default) in fixed.chain(computed).chain(defaults) {
            let value = snippet(value);
            for target in slots(names)? {
                let value = Arc::clone(&value);
                details.rules.push(Rule::Computed {
                    target,
                    value,
                    is_default,
                });
            }
        }
        details
            .requirements
            .extend(self.require.iter().map(|(condition, message)| Requirement {
                condition: snippet(condition),
                message: message.clone(),
            }));
        for (region, (terminator, types)) in &self.yields {
            details.yields.push(Yield {
                region: slot(signature, region)?,
                terminator: terminator.clone(),
                types: snippet(types),
            });
        }
        for (successor, operands) in &self.branches {
            details
                .branches
                .push((slot(signature, successor)?, slot(signature, operands)?));
        }
        details.references.extend(slots(&self.references)?);
        if !self.parents.is_empty() {
            details.parents = self.parents.split_whitespace().map(str::to_owned).collect();
        }
        details.default_dialect = details
            .default_dialect
            .take()
            .or(self.default_dialect.clone());
        Ok(())
    }
}

fn snippet(text: &str) -> Arc<Snippet> {
    Snippet::new(text, &Arc::default())
}

fn slot(signature: &Signature, name: &str) -> Result<Slot> {
    (signature.named(name.trim_start_matches('_')))
        .ok_or_else(|| format!("`{name}` is not declared"))
}

fn use_format<'a>(
    definition: &mut Definition,
    format: &'a str,
    directives: Directives<'a, '_>,
) -> Result<()> {
    let compiled = format::compile(
        format,
        definition.signature(),
        Language::Overlay,
        directives,
    );
    definition.syntax.exact = Some(Arc::new(compiled.map_err(|error| error.message)?));
    definition.syntax.overlay_format =
        Some(format.split_whitespace().collect::<Vec<_>>().join(" "));
    definition.details.traits.remove(Traits::GENERIC_ONLY);
    Ok(())
}

/// Each version of MLIR moves more attributes out of the dictionary, into clauses that hold no values.
/// They change neither the operands nor the types, so the format is still of use around them.
fn allow_other_versions(definition: &mut Definition, directives: Directives<'_, '_>) {
    definition.syntax.may_be_outdated = true;
    let Some(format) = &definition.syntax.overlay_format else {
        return;
    };
    let clauses = "custom<OtherClauses>()";
    let format = format.replace("attr-dict", &format!("{clauses} attr-dict"));
    let compiled = format::compile(
        &format!("{clauses} {format}"),
        definition.signature(),
        Language::Overlay,
        &|name, count| directives(name, count),
    );
    definition.syntax.lenient = compiled.ok().map(Arc::new);
}

fn alone<'a>(
    name: &str,
    overlay: &'a Overlay,
    format: &'a str,
    directives: Directives<'a, '_>,
) -> Result<Definition> {
    let mut definition = Definition {
        name: name.to_owned(),
        summary: overlay.summary.clone(),
        ..Definition::default()
    };
    definition.details.signature = overlay.own_signature();
    overlay.extend(&mut definition.details.signature)?;
    overlay.add_meaning(&mut definition)?;
    use_format(&mut definition, format, directives)?;
    Ok(definition)
}

/// Says what is wrong with an overlay, as far as that shows without the `.td` file.
pub fn validate<'a>(
    name: &str,
    overlay: &'a Overlay,
    directives: Directives<'a, '_>,
) -> Result<()> {
    let whole = overlay
        .format
        .as_ref()
        .map(|format| alone(name, overlay, format, directives));
    let whole = whole.transpose()?;
    let rules = (overlay.types.values().chain(overlay.defaults.values()))
        .chain(overlay.require.iter().map(|pair| &pair.0))
        .chain(overlay.yields.values().map(|pair| &pair.1));
    for text in rules {
        for expression in snippet(text).expression().walk() {
            match (expression, &whole) {
                (Expression::Unknown, _) => return Err(format!("`{text}` cannot be read")),
                (Expression::Name(name), Some(whole)) if name.starts_with('$') => {
                    slot(whole.signature(), &name[1..])?;
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn compile_declared(definition: &mut Definition, directives: Directives<'_, '_>) {
    let Some(format) = definition.raw_format.as_deref() else {
        return;
    };
    let language = if definition.name.starts_with(['!', '#']) {
        Language::Parameters
    } else {
        Language::Operation
    };
    let is_overlaid = std::cell::Cell::new(false);
    let compile = |directives| {
        format::compile(format, definition.signature(), language, directives)
            .ok()
            .map(Arc::new)
    };
    let noted = |name: &str, count| directives(name, count).inspect(|_| is_overlaid.set(true));
    let exact = compile(&noted);
    let lenient = is_overlaid.get().then(|| compile(&|_, _| None)).flatten();
    (definition.syntax.exact, definition.syntax.lenient) = match exact {
        Some(exact) => (Some(exact), lenient),
        None => (lenient, None),
    };
}

fn merged<'a>(
    declared: &Definition,
    (overlay, standing): (&'a Overlay, Standing),
    directives: Directives<'a, '_>,
) -> Option<Definition> {
    let mut definition = declared.clone();
    let details = &mut definition.details;
    let knows_all = overlay.align(&mut details.signature)?;
    // The overlay fits several versions, and the declaration only one.
    let outranks =
        overlay.format.is_some() && (standing != Standing::Shipped || details.is_guessed);
    if outranks && (standing == Standing::Core || details.is_guessed) {
        (details.rules, details.requirements, details.parents) = <_>::default();
        for kind in Kind::ALL {
            for part in details.signature.parts_mut(kind) {
                (part.details.predicate, part.details.builder) = (None, None);
            }
        }
        overlay.widen(&mut details.signature);
        details.is_approximate = standing == Standing::Shipped;
        details.is_guessed = false;
        definition
            .trait_names
            .retain(|name| !overlay.traits.split_whitespace().any(|own| own == name));
    }
    let format = overlay
        .format
        .as_deref()
        .filter(|_| outranks || declared.raw_format.is_none());
    if format.is_some() || !overlay.arguments.is_empty() {
        overlay.extend(&mut definition.details.signature).ok()?;
    }
    overlay.add_meaning(&mut definition).ok()?;
    match format {
        Some(format) => {
            use_format(&mut definition, format, directives).ok()?;
            let is_in_doubt = !knows_all || definition.details.is_approximate;
            if standing == Standing::Shipped && is_in_doubt {
                allow_other_versions(&mut definition, directives);
            }
        }
        None => compile_declared(&mut definition, directives),
    }
    Some(definition)
}

pub fn complete<'a>(
    name: &str,
    declared: Option<Definition>,
    overlay: Option<(&'a Overlay, Standing)>,
    directives: Directives<'a, '_>,
) -> Option<Definition> {
    let both = declared.as_ref().zip(overlay);
    if let Some(merged) = both.and_then(|(declared, overlay)| merged(declared, overlay, directives))
    {
        return Some(merged);
    }
    if let Some(mut declared) = declared {
        compile_declared(&mut declared, directives);
        return Some(declared);
    }
    let (overlay, standing) = overlay?;
    let mut definition = alone(name, overlay, overlay.format.as_deref()?, directives).ok()?;
    if standing == Standing::Shipped {
        definition.details.is_approximate = true;
        allow_other_versions(&mut definition, directives);
    }
    Some(definition)
}
