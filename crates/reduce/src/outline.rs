//! A new function that holds some of a module's operations.

use mlir_rewrite::line_ending;
use mlir_semantic::{Op, Value};
use rustc_hash::FxHashSet;

use crate::function::{Function, return_text};
use crate::lists::arrow_to;
use crate::module::{Module, ancestors, is_symbol_table};
use crate::surgery::{Surgery, apply};

/// Their functions limit what may be returned, and their operations may stand in a `func.func` too.
const CHOOSY_DIALECTS: &[&str] = &["llvm", "gpu", "emitc", "async"];

pub struct Outline<'m> {
    pub text: Vec<u8>,
    /// The values whose types are only guessed from their spelling.
    pub guessed: Vec<Value<'m>>,
}

/// The operation whose place a function with `op` in it could take: the function around `op`, or
/// else the outermost operation below a module.
pub fn host_of<'m>(module: &Module<'m>, op: Op<'m>) -> Op<'m> {
    let mut host = op;
    for outer in ancestors(op).take_while(|it| !is_symbol_table(*it)) {
        host = outer;
        if Function::of(module, outer).is_some() {
            break;
        }
    }
    host
}

/// How to write the new function: its name, what follows its signature, and the name of its return.
/// A compiler may know only its own kind of function, so that is kept where it can return anything.
fn style_of<'m>(module: &Module<'m>, host: Op<'m>) -> [String; 3] {
    let dialect = host.name().split('.').next().unwrap_or_default();
    if let Some(function) = Function::of(module, host)
        && let Some([exit, ..]) = function.returns.as_deref()
        && let Some(body) = host.regions().next()
        && !host.is_generic()
        && host.name().ends_with(".func")
        && !CHOOSY_DIALECTS.contains(&dialect)
    {
        let rest = function.signature.range().end..body.range().start;
        let parts = [host.name_range(), rest, exit.name_range()];
        return parts.map(|range| module.text(range).trim_end().to_owned());
    }
    ["func.func", "", "return"].map(str::to_owned)
}

/// A function named `symbol` that runs `ops` in this order and gives `returned`. Each other value that
/// they use is a parameter, and so is one that is used before its definition.
///
/// # Errors
///
/// A value whose type is needed and unknown.
pub fn outline<'m>(
    module: &Module<'m>,
    host: Op<'m>,
    symbol: &str,
    ops: &[Op<'m>],
    returned: &[Value<'m>],
) -> Result<Outline<'m>, Value<'m>> {
    let mut guessed = Vec::new();
    let mut type_of = |value| {
        module.type_of(value).map_or_else(
            || {
                guessed.push(value);
                module.guessed_type_of(value).ok_or(value)
            },
            Ok,
        )
    };
    let definitions = ops.iter().flat_map(|op| module.definitions_in(op.range()));
    let mut taken: FxHashSet<_> = definitions.map(|range| module.text(range)).collect();
    let (mut defined, mut parameters) = (FxHashSet::default(), Vec::new());
    // It only holds the names of the parameters.
    let mut names = Surgery::new(module);
    let mut spell = |value: Value<'m>, defined: &FxHashSet<Value<'m>>| {
        if defined.contains(&value) {
            return module.spelling(value);
        }
        if !names.is_redirected(value) {
            let mut name = module.spelling(value);
            if name.contains('#') || !taken.insert(name.clone()) {
                name = names.fresh_name("arg");
            }
            parameters.push((value, name.clone()));
            names.redirect(value, name);
        }
        names.spelling(value)
    };

    let [kind, rest, exit] = style_of(module, host);
    let mut lines = Vec::new();
    for &op in ops {
        let mut surgery = Surgery::new(module);
        for used in module.free_uses(op.range()) {
            surgery.replace(used.range, spell(used.value, &defined));
        }
        if op.parent() != Some(host) || kind != host.name() {
            surgery.qualify(op);
        }
        lines.push(apply(module.source, op.range(), surgery.into_edits()));
        defined.extend(op.results());
    }
    let mut results = Vec::new();
    for &value in returned {
        results.push((spell(value, &defined), type_of(value)?));
    }
    parameters.sort_by_key(|(value, _)| (value.range().start, value.index()));
    let mut declarations = Vec::new();
    for (value, name) in parameters {
        declarations.push(format!("{name}: {}", type_of(value)?));
    }
    let types = Vec::from_iter(results.iter().map(|it| it.1.clone()));
    let arrow = if types.is_empty() {
        String::new()
    } else {
        arrow_to(&types)
    };
    let head = format!(
        "{kind} {symbol}({}){arrow}{rest} {{",
        declarations.join(", ")
    );
    lines.insert(0, head.into_bytes());
    lines.extend([return_text(&exit, &results).into_bytes(), b"}".to_vec()]);
    let text = lines.join(line_ending(module.source).as_bytes());
    Ok(Outline { text, guessed })
}
