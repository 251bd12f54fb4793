//! Whether two evaluations differ in more than one name.

use tablegen_eval::{Analysis, Name, Record};

/// What differs, in words, other than that `old` has become `new`.
pub fn first_difference(
    before: &Analysis,
    after: &Analysis,
    old: &str,
    new: &str,
) -> Option<String> {
    // A rename moves nothing to another line.
    let meaning = |name: &Name| {
        (
            name.kind,
            name.definition.path().to_owned(),
            name.definition.line(),
        )
    };
    let has_old_spelling =
        |name: &Name| name.location.source().get(name.location.span()) == Some(old);
    let has_new_spelling =
        |name: &Name| name.location.source().get(name.location.span()) == Some(new);
    for (was, is) in before.names.iter().zip(&after.names) {
        if (has_old_spelling(was) || has_new_spelling(is)) && meaning(was) != meaning(is) {
            return Some(format!("what the name at {} refers to", was.location));
        }
    }
    for class in before.records.classes() {
        let renamed = after
            .records
            .class(class.name())
            .or_else(|| after.records.class(new));
        if renamed.is_none_or(|it| it.members().count() != class.members().count()) {
            return Some(format!("the class `{}`", class.name()));
        }
    }
    // Names are pasted into others, so the two are taken for one wherever they stand.
    let (short, long) = if old.len() < new.len() {
        (old, new)
    } else {
        (new, old)
    };
    let spelled = |record: Record<'_>| {
        let fields = record
            .fields()
            .map(|(name, value)| format!("{name} = {value}; "));
        format!("{}: {}", record.name(), String::from_iter(fields))
    };
    let blurred = |text: String| text.replace(long, "\0").replace(short, "\0");
    if before.records.iter().len() != after.records.iter().len() {
        return Some("which records there are".to_owned());
    }
    for (was, is) in before.records.iter().zip(after.records.iter()) {
        let (old_text, new_text) = (spelled(was), spelled(is));
        if old_text != new_text && blurred(old_text) != blurred(new_text) {
            return Some(format!("the record `{}`", was.name()));
        }
    }
    None
}
