//! Names that are undefined, or defined twice, and results that a group lacks.

use rustc_hash::FxHashSet;

use super::{Code, Damage, Diagnostic, counted};
use crate::NameKind;
use crate::lexer::{self, TokenKind, number_after_value};
use crate::names::{NameId, NameTable};

/// Every `#name =` and `!name =`, which a broken tree may have lost.
fn apparent_aliases(source: &[u8]) -> FxHashSet<&[u8]> {
    let names = lexer::tokens(source, 0)
        .filter(|token| matches!(token.kind, TokenKind::HashName | TokenKind::BangName));
    let starts_line = |at: usize| at == 0 || source[at - 1] == b'\n';
    let defined = names.filter(|name| {
        starts_line(name.range.start)
            || source[name.range.end..]
                .trim_ascii_start()
                .starts_with(b"=")
    });
    defined.map(|name| &source[name.range]).collect()
}

impl NameTable {
    /// The names in `source` that are certainly undefined, or defined twice.
    pub(super) fn faults(&self, source: &[u8], damage: &Damage) -> Vec<Diagnostic> {
        let described = |id: NameId| {
            let text = String::from_utf8_lossy(&source[self[id].range()]);
            format!("the {} `{text}`", self[id].kind)
        };
        let is_sound = |id: NameId| damage.is_sound(self[id].range().start);
        let apparent = (!damage.is_none()).then(|| apparent_aliases(source));
        let may_be_lost = |id: NameId| {
            !matches!(self[id].kind, NameKind::Value | NameKind::Block)
                && (apparent.as_ref()).is_some_and(|all| all.contains(&source[self[id].range()]))
        };
        let mut faults = Vec::new();
        for id in self.ids() {
            let name = &self[id];
            let fault = match name.definition {
                None if name.needs_definition && is_sound(id) && !may_be_lost(id) => {
                    Diagnostic::error(
                        Code::UndefinedName,
                        name.range(),
                        format!("{} is not defined", described(id)),
                    )
                }
                Some(later) if later > id && name.must_follow_definition && damage.is_none() => {
                    let message = format!("{} is used before it is defined", described(id));
                    Diagnostic::error(Code::UndefinedName, name.range(), message)
                        .with_related(self[later].range(), "it is defined here")
                }
                _ => continue,
            };
            faults.push(fault);
        }
        for clash in self.clashes.iter().filter(|clash| clash.certain) {
            if is_sound(clash.earlier) && is_sound(clash.later) {
                let message = format!("{} is defined twice", described(clash.later));
                faults.push(
                    Diagnostic::error(Code::DuplicateName, self[clash.later].range(), message)
                        .with_related(self[clash.earlier].range(), "it is first defined here"),
                );
            }
        }
        for &(id, count) in self.past_their_groups.iter().filter(|it| is_sound(it.0)) {
            let (name, group) = (self[id].range(), self[id].definition.unwrap_or(id));
            let text = String::from_utf8_lossy(&source[name.clone()]);
            let message = format!("`{text}` has only {}", counted(count, "result"));
            faults.push(
                Diagnostic::error(
                    Code::Count,
                    name.start..number_after_value(source, name.end).1,
                    message,
                )
                .with_related(self[group].range(), "it is defined here"),
            );
        }
        faults
    }
}
