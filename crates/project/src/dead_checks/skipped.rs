//! Comments that look like directives, and that FileCheck passes over in silence.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use mlir_dialects::closest;
use tree_sitter_mlir::{Diagnostic, counted};

use super::{Test, warning};
use crate::lines::contains;
use crate::lit::{CheckKind, is_name_byte};

/// With one of these in its name, a line was turned off on purpose.
const DISABLERS: [&str; 10] = [
    "COM", "TODO", "FIXME", "DISABLE", "DISABLED", "SKIP", "XXX", "NOTE", "BROKEN", "IGNORE",
];
/// The lines that lit reads, besides commands.
const LIT_KEYWORDS: [&str; 3] = ["REQUIRES", "UNSUPPORTED", "XFAIL"];
/// No pattern starts with one of these, and many a sentence about a directive goes on so.
const PROSE_WORDS: [&str; 24] = [
    "a",
    "above",
    "all",
    "and",
    "are",
    "below",
    "can",
    "directive",
    "directives",
    "does",
    "is",
    "it",
    "line",
    "lines",
    "no",
    "only",
    "or",
    "pattern",
    "patterns",
    "that",
    "the",
    "this",
    "whether",
    "will",
];

/// The first word of a comment.
struct Head<'t> {
    name: &'t str,
    start: usize,
    /// The rest of the comment.
    rest: &'t str,
}

impl<'t> Head<'t> {
    fn of(test: &'t Test<'_>, comment: &Range<usize>) -> Option<Self> {
        let words = test.slice(comment).trim_start_matches(['/', ' ', '\t']);
        let length = words.bytes().take_while(|it| is_name_byte(*it)).count();
        (length > 0).then(|| Self {
            name: &words[..length],
            start: comment.end - words.len(),
            rest: &words[length..],
        })
    }

    fn range(&self) -> Range<usize> {
        self.start..self.start + self.name.len()
    }

    /// What follows its colon, if it has one.
    fn pattern(&self) -> Option<&'t str> {
        self.rest.trim_start_matches("{LITERAL}").strip_prefix(':')
    }

    fn is_disabled(&self) -> bool {
        let mut parts = self.name.split(['-', '_']);
        parts.any(|part| DISABLERS.iter().any(|it| it.eq_ignore_ascii_case(part)))
    }
}

pub fn check(test: &Test<'_>, faults: &mut Vec<Diagnostic>) {
    let mut unread = BTreeMap::<&str, Vec<Head<'_>>>::new();
    let mut has_dead_command = false;
    for comment in &test.other_comments {
        let Some(head) = Head::of(test, comment) else {
            continue;
        };
        if let Some(fault) = dead_command(&head) {
            faults.push(fault);
            has_dead_command = true;
        } else if head.is_disabled() || LIT_KEYWORDS.contains(&head.name) {
            continue;
        } else if let Some(fault) = with_two_suffixes(test, &head) {
            faults.push(fault);
        } else if let Some(fault) = without_colon(test, &head).or_else(|| misspelt(test, &head)) {
            faults.push(fault);
        } else if head.pattern().is_some() {
            unread.entry(split(head.name).0).or_default().push(head);
        }
    }
    if test.has_commands && !test.is_opaque && !has_dead_command {
        check_unread(test, unread, faults);
    }
}

/// The prefix of a name, and the suffix that FileCheck knows, which may be empty.
fn split(name: &str) -> (&str, &str) {
    let mut dashes = name.match_indices('-').map(|(at, _)| at);
    let end = dashes.find(|&at| CheckKind::of(&name.as_bytes()[at..]).is_some());
    name.split_at(end.unwrap_or(name.len()))
}

fn has_code(words: &str) -> bool {
    let has_dotted_name = words
        .as_bytes()
        .windows(3)
        .any(|it| it[0].is_ascii_alphanumeric() && it[1] == b'.' && it[2].is_ascii_alphabetic());
    has_dotted_name || words.contains(['%', '@', '[', '{', '}', '<', '=', '#', '^', '_'])
}

fn is_prose(words: &str) -> bool {
    let first = words.split([' ', ',', '.']).find(|it| !it.is_empty());
    words.starts_with([',', '.', '\'', '`', '/', ')'])
        || first.is_some_and(|first| PROSE_WORDS.iter().any(|it| it.eq_ignore_ascii_case(first)))
        || (!has_code(words) && words.split_whitespace().count() > 3)
}

/// `// RUN mlir-opt %s`
fn dead_command(head: &Head<'_>) -> Option<Diagnostic> {
    if head.name != "RUN" || head.pattern().is_some() || !head.rest.contains("%s") {
        return None;
    }
    if is_prose(head.rest) {
        return None;
    }
    let message = "lit skips this line: no colon follows `RUN` at once";
    Some(with_colon(head, head.name, head.rest, message))
}

/// A fault whose fix writes `name` and a colon, up to the pattern in `rest`, which ends the comment.
fn with_colon(head: &Head<'_>, name: &str, rest: &str, message: &str) -> Diagnostic {
    let misplaced = rest.trim_start().strip_prefix([':', ';']);
    let pattern = misplaced
        .filter(|_| !rest.starts_with("  "))
        .unwrap_or(rest);
    let end = head.range().end + head.rest.len() - pattern.len();
    warning(head.range(), message).with_replacement(head.start..end, format!("{name}:"))
}

/// `CHECK-DAG-SAME:`, `CHECK-LITERAL:` and `CHECK{LITERAL}-SAME:`
fn with_two_suffixes(test: &Test<'_>, head: &Head<'_>) -> Option<Diagnostic> {
    let is_directive = |name: &str| test.is_read(split(name).0);
    let (meant, end) = if let Some(rest) = head.rest.strip_prefix("{LITERAL}") {
        let suffix = rest.split_once(':')?.0;
        let end = head.range().end + "{LITERAL}".len() + suffix.len();
        (format!("{}{suffix}", head.name), end)
    } else {
        let name = head.name.strip_suffix("-LITERAL").unwrap_or_default();
        (name.to_owned(), head.range().end)
    };
    if is_directive(&meant) {
        let (meant, range) = (meant + "{LITERAL}", head.start..end);
        let message = format!("FileCheck skips this line; did you mean `{meant}`?");
        return Some(warning(range.clone(), message).with_replacement(range, meant));
    }
    let (first, second) = split(head.name);
    (head.pattern().is_some() && !second.is_empty() && is_directive(first)).then(|| {
        let message = format!("FileCheck cannot combine `{first}` with `{second}`");
        warning(head.range(), message)
    })
}

/// A line under a prefix that is read, whose colon is missing or stands apart.
fn without_colon(test: &Test<'_>, head: &Head<'_>) -> Option<Diagnostic> {
    if head.pattern().is_some() {
        return None;
    }
    // `CHECK NEXT:` and `CHECK- NEXT:`
    let prefix = head.name.trim_end_matches('-');
    let second = head.rest.trim_start_matches([' ', '\t', '-', '.']);
    if let Some((word, _)) = second.split_once(':')
        && test.is_read(prefix)
        && CheckKind::of(format!("-{word}").as_bytes()).is_some()
    {
        let name = format!("{prefix}-{word}");
        let message = format!("FileCheck skips this line; did you mean `{name}:`?");
        return Some(with_colon(head, &name, &second[word.len()..], &message));
    }
    let name = match split(head.name) {
        (prefix, _) if test.is_read(prefix) => head.name.to_owned(),
        _ if test.is_read(head.name) => head.name.to_owned(),
        _ => with_mended_suffix(test, head.name)?,
    };
    let is_bare = split(&name).1.is_empty();
    let is_pattern = match head.rest.trim() {
        "" => name.ends_with("-EMPTY"),
        rest if rest.starts_with([':', ';']) => true,
        // A prefix such as `GPU` also starts sentences.
        rest if is_bare && !name.contains("CHECK") => starts_with_code(rest),
        _ => !is_prose(head.rest),
    };
    let message = format!(
        "FileCheck skips this line: no colon follows `{}` at once",
        head.name
    );
    is_pattern.then(|| with_colon(head, &name, head.rest, &message))
}

fn starts_with_code(words: &str) -> bool {
    let first = words.split_whitespace().next().unwrap_or_default();
    has_code(first) && first != "=" && !is_prose(words)
}

/// The directive that `name` is a slip away from, if it starts with a prefix that is read.
fn with_mended_suffix(test: &Test<'_>, name: &str) -> Option<String> {
    let mend = |prefix: &String| {
        let written = name.strip_prefix(prefix.as_str())?.to_uppercase();
        let word = written.trim_matches(['-', '_']);
        let (word, count) =
            word.split_at(word.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let word = word.trim_end_matches(['-', '_']);
        if word == "COUNT" && !count.is_empty() {
            return Some(format!("{prefix}-COUNT-{count}"));
        }
        let suffixes = ["", "NEXT", "SAME", "LABEL", "NOT", "DAG", "EMPTY"];
        if !count.is_empty() {
            return None;
        }
        if suffixes.contains(&word) {
            return Some(format!("{prefix}-{word}").trim_end_matches('-').to_owned());
        }
        let limit = if word.len() > 4 { 2 } else { 1 };
        let meant = closest(word, limit, suffixes.into_iter().skip(1))?;
        (meant.len() > 4 || strsim::osa_distance(word, meant) == 1)
            .then(|| format!("{prefix}-{meant}"))
    };
    test.prefixes.iter().rev().find_map(mend)
}

/// A line with a colon, whose name is a slip away from one that is read.
fn misspelt(test: &Test<'_>, head: &Head<'_>) -> Option<Diagnostic> {
    let pattern = head.pattern()?;
    let (prefix, suffix) = split(head.name);
    let meant = with_mended_suffix(test, head.name).or_else(|| {
        let upper = head.name.to_uppercase();
        let (prefix, suffix) = split(&upper);
        // `CHECK2` is no slip for `CHECK1`, nor `GPU` for `CPU`.
        let digits = |name: &str| String::from_iter(name.chars().filter(char::is_ascii_digit));
        let read = test.prefixes.iter().map(String::as_str);
        let mut read = read.filter(|it| it.len() > 3 && digits(it) == digits(prefix));
        let same = read.clone().find(|it| it.eq_ignore_ascii_case(prefix));
        Some(format!(
            "{}{suffix}",
            same.or_else(|| closest(prefix, 1, &mut read))?
        ))
    })?;
    // `Check: the loop goes` and `Checks: %a is unused` are sentences.
    let is_word = suffix.is_empty()
        && !prefix.contains(['-', '_'])
        && prefix.bytes().filter(u8::is_ascii_lowercase).count() > 2;
    let is_sentence = !starts_with_code(pattern) || pattern.trim_end().ends_with('.');
    if is_word && (is_sentence || prefix.len() != meant.len()) {
        return None;
    }
    let message = format!("FileCheck skips `{}`; did you mean `{meant}`?", head.name);
    Some(warning(head.range(), message).with_replacement(head.range(), meant))
}

/// Reports the first line of each prefix that no command reads.
fn check_unread(
    test: &Test<'_>,
    unread: BTreeMap<&str, Vec<Head<'_>>>,
    faults: &mut Vec<Diagnostic>,
) {
    let mut excused = HashSet::new();
    for call in &test.calls {
        excused.extend(call.values("comment-prefixes").flat_map(|it| it.split(',')));
    }
    // A command that is turned off says for itself that its lines wait for it.
    for comment in &test.other_comments {
        let words = test.slice(comment);
        if contains(words.as_bytes(), "FileCheck") && words.contains("%s") {
            excused.extend(words.split([' ', '=', ',', '"', '\'']));
            if !words.contains("-check-prefix") {
                excused.insert("CHECK");
            }
        }
    }
    for (prefix, heads) in unread {
        let is_upper = !prefix.bytes().any(|it| it.is_ascii_lowercase());
        let is_directive = |head: &Head<'_>| {
            let pattern = head.pattern().unwrap_or_default();
            prefix.starts_with("CHECK")
                || (head.name != prefix && (is_upper || has_code(pattern)))
                || (is_upper && (pattern.contains("%[[") || pattern.contains("{{.")))
        };
        if excused.contains(prefix) || !heads.iter().any(is_directive) {
            continue;
        }
        let lines = counted(heads.len(), "line");
        let cause = if test.calls.is_empty() {
            "no RUN line runs FileCheck".to_owned()
        } else {
            format!("no RUN line gives FileCheck the prefix `{prefix}`")
        };
        let message = format!("{cause}, so nothing reads the {lines} under `{prefix}`");
        let mut fault = warning(heads[0].range(), message);
        if let ([only], [head]) = (&test.prefixes[..], &heads[..]) {
            fault = fault.with_replacement(head.start..head.start + prefix.len(), only);
        }
        faults.push(fault);
    }
}
