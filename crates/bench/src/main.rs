//! Does one kind of work on some files, and prints the CPU seconds that it took.

use std::{env, fs, hint::black_box, time::Duration};

use anyhow::{Context, Result, bail};
use cpu_time::ProcessTime;
use tree_sitter::{InputEdit, Parser, Point};
use tree_sitter_highlight::{HighlightConfiguration, Highlighter};
use tree_sitter_mlir::{HIGHLIGHTS_QUERY, LANGUAGE};

const KEYSTROKES: usize = 9;

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = ProcessTime::now();
    let result = work();
    (result, start.elapsed())
}

fn point_at(text: &[u8], offset: usize) -> Point {
    let lines = || text[..offset].rsplit(|&byte| byte == b'\n');
    Point::new(lines().count() - 1, lines().next().map_or(0, <[u8]>::len))
}

/// The median time to reparse after a digit is typed into a value's name, at places all over the text.
fn keystroke(parser: &mut Parser, mut text: Vec<u8>) -> Result<Duration> {
    let mut tree = parser.parse(&text, None).context("no tree")?;
    let mut times = Vec::new();
    for place in 1..=KEYSTROKES {
        let from = text.len() * place / (KEYSTROKES + 1);
        let Some(sigil) = text[from..].iter().position(|&byte| byte == b'%') else {
            break;
        };
        let name = from + sigil + 1;
        let length = text[name..]
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric());
        let at = name + length.count();
        text.insert(at, b'1');
        tree.edit(&InputEdit {
            start_byte: at,
            old_end_byte: at,
            new_end_byte: at + 1,
            start_position: point_at(&text, at),
            old_end_position: point_at(&text, at),
            new_end_position: point_at(&text, at + 1),
        });
        let (reparsed, time) = timed(|| parser.parse(&text, Some(&tree)));
        tree = reparsed.context("no tree")?;
        times.push(time);
    }
    times.sort();
    Ok(times.get(times.len() / 2).copied().unwrap_or_default())
}

/// Parsing and querying, but not the compiling of the query.
fn highlight(texts: impl Iterator<Item = Result<Vec<u8>>>) -> Result<Duration> {
    let mut configuration =
        HighlightConfiguration::new(LANGUAGE.into(), "mlir", HIGHLIGHTS_QUERY, "", "")?;
    let names: Vec<String> = configuration
        .names()
        .iter()
        .map(ToString::to_string)
        .collect();
    configuration.configure(&names);
    let mut highlighter = Highlighter::new();
    let mut total = Duration::ZERO;
    for text in texts {
        let text = text?;
        let (events, time) = timed(|| {
            highlighter
                .highlight(&configuration, &text, None, None, |_| None)
                .map(Iterator::count)
        });
        black_box(events?);
        total += time;
    }
    Ok(total)
}

fn main() -> Result<()> {
    let mut arguments = env::args_os().skip(1);
    let task = arguments.next().unwrap_or_default();
    let texts = arguments
        .map(|path| fs::read(&path).with_context(|| format!("cannot read {}", path.display())));
    let mut parser = Parser::new();
    parser.set_language(&LANGUAGE.into())?;

    let time: Duration = match task.to_str() {
        Some("parse") => texts
            .map(|text| text.map(|text| timed(|| parser.parse(text.as_slice(), None)).1))
            .sum::<Result<_>>()?,
        Some("keystroke") => texts
            .map(|text| keystroke(&mut parser, text?))
            .sum::<Result<_>>()?,
        Some("highlight") => highlight(texts)?,
        _ => bail!("usage: mlir-bench parse|keystroke|highlight FILE..."),
    };
    println!("{}", time.as_secs_f64());
    Ok(())
}
