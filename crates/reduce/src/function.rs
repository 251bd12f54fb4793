//! Functions of any dialect, as far as their parameters and results can be changed.

use std::ops::Range;

use mlir_dialects::Traits;
use mlir_rewrite::tokens::{self, extent, group_end};
use mlir_semantic::{Op, Value};
use tree_sitter_mlir::Edit;
use tree_sitter_mlir::lexer::TokenKind;

use crate::lists::{Signature, arrow_to, items_in, outermost};
use crate::module::{Module, ancestors, blocks_of, has_trait};

/// A parameter or a result.
#[derive(Clone)]
pub struct Port<'m> {
    /// As it stands in the list after the function's name, or else in the label of its first block.
    text: String,
    pub ty: String,
    /// Its dictionary in the generic form's `arg_attrs` or `res_attrs`.
    attributes: String,
    pub value: Option<Value<'m>>,
}

pub struct Function<'m> {
    pub op: Op<'m>,
    pub parameters: Vec<Port<'m>>,
    pub results: Vec<Port<'m>>,
    /// The operations that return from it. `None` if one of them is not understood.
    pub returns: Option<Vec<Op<'m>>>,
    pub signature: Signature,
    /// In the generic form, the places of the arrays `arg_attrs` and `res_attrs`.
    attribute_arrays: [Option<Range<usize>>; 2],
}

impl Port<'_> {
    pub fn result(ty: String) -> Self {
        Self {
            text: ty.clone(),
            ty,
            attributes: "{}".to_owned(),
            value: None,
        }
    }
}

/// An operation that returns these values, which are names with their types.
pub fn return_text(name: &str, values: &[(String, String)]) -> String {
    let (names, types): (Vec<_>, Vec<_>) = values.iter().map(|it| (&*it.0, &*it.1)).unzip();
    let (names, types) = (names.join(", "), types.join(", "));
    if name.starts_with('"') {
        format!("{name}({names}) : ({types}) -> ()")
    } else if values.is_empty() {
        name.to_owned()
    } else {
        format!("{name} {names} : {types}")
    }
}

/// One item of a signature, such as `%x: i32 {a.b} loc("x")`.
fn port<'m>(module: &Module<'m>, range: Range<usize>) -> Port<'m> {
    let tokens = Vec::from_iter(tokens::compact(module.source, range.clone()));
    let outer = outermost(&tokens);
    let colon = outer.iter().find(|&&at| tokens[at].is(":"));
    let start = colon.map_or(0, |colon| colon + 1);
    let follows_type = |&&at: &&usize| at >= start && (tokens[at].is("{") || tokens[at].is("loc"));
    let end = outer
        .iter()
        .find(follows_type)
        .map_or(tokens.len(), |&at| at);
    let name = tokens[..start]
        .iter()
        .find(|it| it.kind == TokenKind::Value);
    Port {
        text: module.text(range),
        value: name.and_then(|name| module.model.value_at(name.start)),
        ..Port::result(module.text(extent(&tokens[start..end])))
    }
}

fn ports<'m>(module: &Module<'m>, items: &[Range<usize>]) -> Vec<Port<'m>> {
    items.iter().map(|it| port(module, it.clone())).collect()
}

/// From after the brace of a function's body to its first operation, where a label may stand.
fn label_range(op: Op<'_>) -> Option<Range<usize>> {
    let region = op.regions().next()?;
    let first = region.blocks().next()?.operations().next()?;
    Some(region.range().start + 1..first.range().start)
}

impl<'m> Function<'m> {
    /// `None` unless `op` is a function, with or without a body.
    pub fn of(module: &Module<'m>, op: Op<'m>) -> Option<Self> {
        let may_be_one = op.regions().len() == 1 || op.name().ends_with("func");
        if op.results().len() > 0 || op.operands().any(|it| it.value().is_some()) || !may_be_one {
            return None;
        }
        let mut function = if op.is_generic() {
            Self::generic(module, op)?
        } else {
            Self::custom(module, op)?
        };
        let lasts = blocks_of(op).filter_map(|block| block.operations().next_back());
        let exits = Vec::from_iter(lasts.filter(|it| it.successors().next().is_none()));
        let is_return = |it: &Op<'_>| {
            it.name().ends_with("return") && it.operands().len() == function.results.len()
        };
        function.returns = exits.iter().all(is_return).then_some(exits);
        Some(function)
    }

    /// The nearest one around `op`, if its parameters are in reach there.
    pub fn around(module: &Module<'m>, op: Op<'m>) -> Option<Self> {
        let is_barrier =
            |it: &Op<'_>| has_trait(*it, Traits::ISOLATED) || it.name().ends_with("func");
        for outer in ancestors(op) {
            let function = Self::of(module, outer);
            if function.is_some() || is_barrier(&outer) {
                return function;
            }
        }
        None
    }

    fn new(module: &Module<'m>, op: Op<'m>, signature: Signature) -> Self {
        Self {
            op,
            parameters: ports(module, &signature.inputs),
            results: ports(module, &signature.results.items),
            returns: None,
            signature,
            attribute_arrays: [None, None],
        }
    }

    fn custom(module: &Module<'m>, op: Op<'m>) -> Option<Self> {
        let header = module.header(op);
        let symbol = header.iter().position(|it| it.kind != TokenKind::Word)?;
        let has_label = blocks_of(op)
            .next()
            .is_some_and(|it| it.arguments().len() > 0);
        if header[symbol].kind != TokenKind::Symbol || has_label {
            return None;
        }
        let mut open = symbol + 1;
        if header.get(open)?.is("<") {
            open = group_end(&header, open)?;
        }
        Some(Self::new(module, op, Signature::at(&header, open)?))
    }

    fn generic(module: &Module<'m>, op: Op<'m>) -> Option<Self> {
        let tokens_in = |range| Vec::from_iter(tokens::compact(module.source, range));
        let ty = tokens_in(op.attribute("function_type")?.range());
        let mut function = Self::new(module, op, Signature::at(&ty, 0)?);
        if let Some(range) = label_range(op) {
            let label = tokens_in(range);
            let has_list = label.get(1).is_some_and(|it| it.is("("));
            let items = if has_list {
                items_in(&label, 1)?.0
            } else {
                Vec::new()
            };
            if items.len() != function.parameters.len() {
                return None;
            }
            function.parameters = ports(module, &items);
        }
        let sides = [
            ("arg_attrs", &mut function.parameters),
            ("res_attrs", &mut function.results),
        ];
        for ((key, ports), place) in sides.into_iter().zip(&mut function.attribute_arrays) {
            let Some(array) = op.attribute(key) else {
                continue;
            };
            let tokens = tokens_in(array.range());
            tokens.first().filter(|it| it.is("["))?;
            for (port, item) in ports.iter_mut().zip(items_in(&tokens, 0)?.0) {
                port.attributes = module.text(item);
            }
            *place = Some(array.range());
        }
        Some(function)
    }

    /// A parameter in the style of the others. A hardware module gives each a direction.
    pub fn new_parameter(&self, name: &str, ty: String) -> Port<'m> {
        let is_directed = |it: &Port<'_>| it.text.starts_with("in ") || it.text.starts_with("out ");
        let direction = if self.parameters.first().is_some_and(is_directed) {
            "in "
        } else {
            ""
        };
        Port {
            text: format!("{direction}{name}: {ty}"),
            ..Port::result(ty)
        }
    }

    /// The operations outside it that name it.
    pub fn callers(&self, module: &Module<'m>) -> Vec<Op<'m>> {
        let mut callers = module.referrers(self.op);
        callers.retain(|&it| it != self.op);
        callers
    }

    /// The edits that write its `parameters` and `results` as they are now.
    pub fn edits(&self) -> Vec<Edit> {
        let list = |ports: &[Port<'m>], part: for<'p> fn(&'p Port<'m>) -> &'p String| {
            Vec::from_iter(ports.iter().map(|it| part(it).clone()))
        };
        let edit = |range, text| Edit { range, text };
        let parameters = list(&self.parameters, |it| &it.text).join(", ");
        let results = arrow_to(&list(&self.results, |it| &it.text));
        if !self.op.is_generic() {
            let results = if self.results.is_empty() {
                ""
            } else {
                &results
            };
            return Vec::from([edit(
                self.signature.range(),
                format!("({parameters}){results}"),
            )]);
        }
        let inputs = list(&self.parameters, |it| &it.ty).join(", ");
        let mut edits = Vec::from([edit(self.signature.range(), format!("({inputs}){results}"))]);
        if let Some(range) = label_range(self.op) {
            let label = if parameters.is_empty() {
                String::new()
            } else {
                format!("^entry({parameters}):\n")
            };
            edits.push(edit(range, format!("\n{label}")));
        }
        for (range, ports) in self
            .attribute_arrays
            .iter()
            .zip([&self.parameters, &self.results])
        {
            let array = format!("[{}]", list(ports, |it| &it.attributes).join(", "));
            edits.extend(range.clone().map(|range| edit(range, array)));
        }
        edits
    }
}
