//! The traits whose names alone say what they mean.

use crate::definition::{Definition, Rule, Traits};
use crate::signature::{Division, Kind};

/// Gives `definition` the meaning of the trait with this name, in TableGen or in C++.
/// Returns whether it has any.
pub fn apply_named(definition: &mut Definition, name: &str) -> bool {
    let details = &mut definition.details;
    let signature = &mut details.signature;
    match name {
        "IsolatedFromAbove" | "IsIsolatedFromAbove" => details.traits |= Traits::ISOLATED,
        "SymbolTable" => details.traits |= Traits::SYMBOL_TABLE,
        "Symbol" | "SymbolOpInterface" => details.traits |= Traits::SYMBOL,
        "Terminator" | "IsTerminator" => details.traits |= Traits::TERMINATOR,
        "NoTerminator" => details.traits |= Traits::NO_TERMINATOR,
        "RegionKindInterface" | "HasOnlyGraphRegion" => details.traits |= Traits::GRAPH,
        "FunctionOpInterface" => details.traits |= Traits::FUNCTION | Traits::SYMBOL,
        "ReturnLike" => details.traits |= Traits::RETURN_LIKE,
        "CallOpInterface" => details.traits |= Traits::CALL,
        "DirectCall" => details.traits |= Traits::DIRECT_CALL,
        "Elementwise" => details.traits |= Traits::ELEMENTWISE,
        "SameOperandsAndResultType" => details
            .rules
            .push(Rule::Uniform(vec![Kind::Operand, Kind::Result])),
        "SameTypeOperands" => details.rules.push(Rule::Uniform(vec![Kind::Operand])),
        "AttrSizedOperandSegments" => {
            signature.operand_division = Division::Sized;
        }
        "AttrSizedResultSegments" => {
            signature.result_division = Division::Sized;
        }
        "SameVariadicOperandSize" if signature.operand_division == Division::Unstated => {
            signature.operand_division = Division::Equal;
        }
        "SameVariadicResultSize" if signature.result_division == Division::Unstated => {
            signature.result_division = Division::Equal;
        }
        _ if name.contains("Implicit") && name.contains("Terminator") => {
            details.traits |= Traits::IMPLICIT_TERMINATOR
        }
        _ => return false,
    }
    true
}
