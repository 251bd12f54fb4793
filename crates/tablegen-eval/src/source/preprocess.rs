//! Follows includes and directives.
//!
//! The parser pays for every byte, so comments, indentation and the insides of strings and code
//! blocks are dropped too. `Sources::original` gives them back.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexical::{self, Malformed, Scan, end_of, is_word, malformed};
use super::{Inclusion, Segment, Sources, read};
use crate::diagnostic::File;
use crate::fault::{Fault, Result, Span, fail, refuse};
use crate::{Options, limits};

/// What an inclusion counts for against the limit on source text, besides its own size.
const INCLUSION_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Includes {
    Follow,
    Skip,
}

/// The text to parse. Even on failure, `sources` can locate the fault. With `faults`, it
/// goes on after a malformed line or a missing file.
pub fn preprocess(
    sources: &mut Sources,
    options: &Options,
    includes: Includes,
    faults: Option<&mut Vec<Fault>>,
) -> Result<String> {
    let mut preprocessor = Preprocessor {
        sources,
        includes,
        faults,
        options,
        macros: options.defines.iter().cloned().collect(),
        files: FxHashMap::default(),
        open: Vec::new(),
        bytes_read: 0,
        output: String::new(),
    };
    preprocessor.read_last_inclusion()?;
    Ok(preprocessor.output)
}

struct Preprocessor<'a> {
    sources: &'a mut Sources,
    includes: Includes,
    faults: Option<&'a mut Vec<Fault>>,
    options: &'a Options,
    macros: FxHashSet<String>,
    /// Files by the name with which they were included.
    files: FxHashMap<String, Arc<File>>,
    /// The files being read, each with the number of macros defined when it was opened.
    open: Vec<(Arc<File>, usize)>,
    bytes_read: usize,
    output: String,
}

/// The progress through one inclusion.
struct Reader<'a> {
    text: &'a str,
    inclusion: u32,
    at: usize,
    /// The text before this offset has been copied or dropped.
    copied: usize,
    conditionals: Vec<Conditional>,
}

struct Conditional {
    directive: Range<usize>,
    is_reachable: bool,
    is_taken: bool,
    has_else: bool,
}

impl Reader<'_> {
    fn is_active(&self) -> bool {
        let innermost = self.conditionals.last();
        innermost.is_none_or(|region| region.is_reachable && region.is_taken)
    }
}

impl Preprocessor<'_> {
    fn read_last_inclusion(&mut self) -> Result<()> {
        let inclusion = self.sources.inclusions.len() - 1;
        let file = Arc::clone(&self.sources.inclusions[inclusion].file);
        let start = if file.text.starts_with('\u{feff}') {
            3
        } else {
            0
        };
        let mut reader = Reader {
            text: &file.text,
            inclusion: inclusion as u32,
            at: start,
            copied: start,
            conditionals: Vec::new(),
        };
        self.bytes_read += file.text.len() + INCLUSION_BYTES;
        if self.bytes_read > limits::SOURCE_BYTES {
            let span = self.copy(&reader, 0..0);
            refuse!(at span, "the source text exceeds the limit of {} bytes", limits::SOURCE_BYTES);
        }
        self.open.push((Arc::clone(&file), self.macros.len()));
        let mut starts_line = true;
        loop {
            match self.copy_to_next_include(&mut reader, starts_line) {
                Ok(Some((name, range))) => {
                    let span = self.copy(&reader, range.clone());
                    // Blank text keeps the place, for the notes of faults in the included file.
                    self.output.truncate(span.start as usize);
                    self.output.extend(range.map(|_| ' '));
                    if self.includes == Includes::Follow {
                        self.include(name, span)
                            .or_else(|fault| self.go_on_from(fault))?;
                    }
                }
                Ok(None) => break,
                Err(Malformed { range, message }) => {
                    let end = lexical::line_end(&file.text, reader.at.max(range.start));
                    self.drop_until(&mut reader, end);
                    let span = self.copy(&reader, range.clone());
                    self.output.truncate(span.start as usize);
                    self.output.extend(range.map(|_| ' '));
                    self.go_on_from(Fault::new(message, Some(span)))?;
                }
            }
            starts_line = false;
        }
        self.open.pop();
        self.output.push('\n');
        Ok(())
    }

    fn go_on_from(&mut self, fault: Box<Fault>) -> Result<()> {
        match &mut self.faults {
            Some(faults) if !fault.is_limit && faults.len() < limits::FAULTS => faults.push(*fault),
            _ => return Err(fault),
        }
        Ok(())
    }

    fn copy(&mut self, reader: &Reader, range: Range<usize>) -> Span {
        let start = self.output.len();
        self.sources.segments.push(Segment {
            start: start as u32,
            inclusion: reader.inclusion,
            file_offset: range.start as u32,
        });
        self.output.push_str(&reader.text[range]);
        Span::new(start..self.output.len())
    }

    /// Copies the text up to the reader's position, and drops that from there to `end`.
    fn drop_until(&mut self, reader: &mut Reader, end: usize) {
        if reader.copied < reader.at {
            self.copy(reader, reader.copied..reader.at);
        }
        (reader.at, reader.copied) = (end, end);
    }

    /// Stops after an `include`, and gives the file's name and the range of its string.
    fn copy_to_next_include<'t>(
        &mut self,
        reader: &mut Reader<'t>,
        mut starts_line: bool,
    ) -> Scan<Option<(&'t str, Range<usize>)>> {
        let text = reader.text;
        let mut keyword = None;
        loop {
            let at = reader.at;
            match text.as_bytes()[at..] {
                [b' ' | b'\t', ..] => reader.at += 1,
                [b'\n' | b'\r', ..] => {
                    (reader.at, starts_line) = (at + 1, true);
                    self.drop_until(reader, end_of(text, at, |byte| byte.is_ascii_whitespace()));
                }
                [b'/', b'/', ..] => self.drop_until(reader, lexical::line_end(text, at)),
                [b'/', b'*', ..] => {
                    let end = lexical::block_comment_end(text, at)?;
                    self.drop_until(reader, at);
                    self.copy(reader, at..at);
                    self.output.push(' ');
                    (reader.at, reader.copied) = (end, end);
                }
                [b'#', ..] if starts_line && directive_at(text, at).is_some() => {
                    self.drop_until(reader, at);
                    self.skip_directives(reader)?;
                    reader.copied = reader.at;
                }
                [b'"', ..] if keyword.is_some() => {
                    let end = lexical::string_end(text, at)?;
                    self.drop_until(reader, end);
                    return Ok(Some((&text[at + 1..end - 1], at..end)));
                }
                _ if keyword.is_some() => {
                    let range = keyword.unwrap_or_default();
                    return malformed(range, "expected a file name in quotes after `include`");
                }
                [] => break,
                [first, ..] => {
                    starts_line = false;
                    let (end, delimiter) = token_end(text, at)?;
                    if delimiter > 0 {
                        reader.at += delimiter;
                        self.drop_until(reader, end - delimiter);
                    } else if first == b'i' && &text[at..end] == "include" {
                        keyword = Some(at..end);
                        self.drop_until(reader, end);
                    }
                    reader.at = end;
                }
            }
        }
        self.drop_until(reader, text.len());
        match reader.conditionals.pop() {
            Some(open) => malformed(open.directive, "this conditional has no `#endif`"),
            None => Ok(None),
        }
    }

    /// Obeys the directive at the reader's position, and skips what that turns off.
    fn skip_directives(&mut self, reader: &mut Reader) -> Scan<()> {
        let text = reader.text;
        loop {
            if let Some(directive) = directive_at(text, reader.at) {
                self.obey(reader, directive)?;
            }
            reader.at = lexical::line_end(text, reader.at);
            if reader.is_active() || reader.at == text.len() {
                return Ok(());
            }
            reader.at = lexical::blanks_end(text, reader.at + 1)?;
        }
    }

    fn obey(&mut self, reader: &mut Reader, directive: &str) -> Scan<()> {
        let text = reader.text;
        let is_active = reader.is_active();
        let mut range = reader.at..reader.at + directive.len();
        match directive {
            "#define" if !is_active => return Ok(()),
            "#else" | "#endif" => match reader.conditionals.last_mut() {
                None => return malformed(range, format!("`{directive}` has no `#ifdef`")),
                Some(_) if directive == "#endif" => drop(reader.conditionals.pop()),
                Some(open) if open.has_else => return malformed(range, "a second `#else`"),
                Some(open) => (open.is_taken, open.has_else) = (!open.is_taken, true),
            },
            _ => {
                let start = end_of(text, range.end, |byte| matches!(byte, b' ' | b'\t'));
                let name = &text[start..end_of(text, start, is_word)];
                if !name.starts_with(|first: char| !first.is_ascii_digit()) {
                    return malformed(range, format!("expected a macro name after `{directive}`"));
                }
                range.end = start + name.len();
                if directive == "#define" {
                    self.macros.insert(name.to_owned());
                } else {
                    reader.conditionals.push(Conditional {
                        directive: range.clone(),
                        is_reachable: is_active,
                        is_taken: self.macros.contains(name) == (directive == "#ifdef"),
                        has_else: false,
                    });
                }
            }
        }
        reader.at = lexical::blanks_end(text, range.end)?;
        let rest = reader.at..lexical::line_end(text, reader.at);
        if rest.is_empty() || text[rest.clone()].starts_with("//") {
            return Ok(());
        }
        malformed(
            rest,
            format!("only a comment may follow `{}`", &text[range]),
        )
    }

    fn include(&mut self, name: &str, span: Span) -> Result<()> {
        let file = self.find(name, span)?;
        // With no new macro since the file was opened, reading it again would lead here again.
        let state = (&file.path, self.macros.len());
        if self
            .open
            .iter()
            .any(|(open, macros)| (&open.path, *macros) == state)
        {
            fail!(at span, "include cycle: `{name}` includes itself");
        }
        if self.open.len() > limits::INCLUDE_DEPTH {
            refuse!(at span, "includes nest deeper than the limit of {}", limits::INCLUDE_DEPTH);
        }
        self.sources.inclusions.push(Inclusion {
            file,
            included_at: Some(span),
        });
        self.read_last_inclusion()
    }

    fn find(&mut self, name: &str, span: Span) -> Result<Arc<File>> {
        if let Some(file) = self.files.get(name) {
            return Ok(Arc::clone(file));
        }
        let dirs = self.options.include_dirs.iter().map(PathBuf::as_path);
        let mut paths = [Path::new("")]
            .into_iter()
            .chain(dirs)
            .map(|dir| dir.join(name));
        let Some(path) = paths.find(|path| self.options.files.is_file(path)) else {
            fail!(at span, "cannot find `{name}` in the working directory or an include folder");
        };
        let file = match read(&self.options.files, &path) {
            Ok(text) => File::new(&path, text),
            Err(error) => fail!(at span, "cannot read {}: {error}", path.display()),
        };
        self.files.insert(name.to_owned(), Arc::clone(&file));
        Ok(file)
    }
}

fn directive_at(text: &str, at: usize) -> Option<&str> {
    if text.as_bytes().get(at) != Some(&b'#') {
        return None;
    }
    let word = &text[at..end_of(text, at + 1, is_word)];
    matches!(word, "#define" | "#ifdef" | "#ifndef" | "#else" | "#endif").then_some(word)
}

/// Also gives the length of each of a literal's delimiters, or 0 for any other token.
fn token_end(text: &str, at: usize) -> Scan<(usize, usize)> {
    Ok(match text.as_bytes()[at..] {
        [b'"', ..] => (lexical::string_end(text, at)?, 1),
        [b'[', b'{', ..] => (lexical::code_block_end(text, at)?, 2),
        [first, ..] if is_word(first) || matches!(first, b'$' | b'!') => {
            (end_of(text, at + 1, is_word), 0)
        }
        _ => (at + 1, 0),
    })
}
