//! `mlir-syntax highlight`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, ensure};
use tree_sitter_highlight::{HighlightConfiguration, HighlightEvent, Highlighter};

use crate::Outcome;
use crate::input::{self, Language};
use crate::terminal::{self, printable};
use crate::theme::{LOOKS, Look, PAGE_STYLE};

#[derive(clap::Args)]
pub struct Arguments {
    /// An MLIR file, a TableGen file (.td), or - for MLIR on standard input
    file: PathBuf,
    /// Write a self-contained HTML page
    #[arg(long)]
    html: bool,
}

/// The query engine slows to a crawl on deeper trees, which long chains of operators give too.
const MAX_TREE_DEPTH: usize = 30_000;

fn check_depth(language: Language, source: &[u8]) -> Result<()> {
    if source.len() < MAX_TREE_DEPTH {
        return Ok(());
    }
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&input::grammar(language))?;
    let tree = parser.parse(source, None).context("the parser gave up")?;
    let mut pending = vec![(tree.root_node(), 0)];
    while let Some((node, depth)) = pending.pop() {
        let line = node.start_position().row + 1;
        ensure!(
            depth <= MAX_TREE_DEPTH,
            "line {line} nests deeper than the limit of {MAX_TREE_DEPTH} nodes"
        );
        let mut cursor = node.walk();
        let children = node.children(&mut cursor).map(|child| (child, depth + 1));
        pending.extend(
            children.filter(|(child, depth)| depth + child.descendant_count() > MAX_TREE_DEPTH),
        );
    }
    Ok(())
}

/// Calls `write` for each stretch of `source` in order, with the look of its innermost capture.
fn for_each_span(
    language: Language,
    source: &[u8],
    mut write: impl FnMut(&str, Option<&Look>) -> io::Result<()>,
) -> Result<()> {
    let query = match language {
        Language::Mlir => tree_sitter_mlir::HIGHLIGHTS_QUERY,
        Language::TableGen => tree_sitter_tablegen::HIGHLIGHTS_QUERY,
    };
    let mut configuration =
        HighlightConfiguration::new(input::grammar(language), "", query, "", "")?;
    configuration.configure(&LOOKS.iter().map(|look| look.capture).collect::<Vec<_>>());

    let mut open = Vec::new();
    for event in Highlighter::new().highlight(&configuration, source, None, None, |_| None)? {
        match event? {
            HighlightEvent::HighlightStart(highlight) => open.push(&LOOKS[highlight.0]),
            HighlightEvent::HighlightEnd => drop(open.pop()),
            HighlightEvent::Source { start, end } => {
                write(
                    &printable(&String::from_utf8_lossy(&source[start..end])),
                    open.last().copied(),
                )?;
            }
        }
    }
    Ok(())
}

fn write_page(out: &mut impl Write, path: &Path, source: &[u8]) -> Result<()> {
    let class = |look: &Look| look.capture.replace('.', "-");
    let title = terminal::printable_path(path);
    writeln!(out, "<!doctype html>\n<meta charset=\"utf-8\">")?;
    writeln!(
        out,
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">"
    )?;
    write!(
        out,
        "<title>{}</title>\n<style>\n{PAGE_STYLE}",
        html_escape::encode_text(&title)
    )?;
    for look in LOOKS {
        writeln!(out, ".{}{{{}}}", class(look), look.css)?;
    }
    write!(out, "</style>\n<pre><code>")?;
    for_each_span(Language::of(path), source, |text, look| {
        let text = html_escape::encode_text(text);
        match look {
            Some(look) => write!(out, "<span class=\"{}\">{text}</span>", class(look)),
            None => out.write_all(text.as_bytes()),
        }
    })?;
    Ok(writeln!(out, "</code></pre>")?)
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let source = input::read(&arguments.file)?;
    let is_plain = !arguments.html && AutoStream::choice(&io::stdout()) == ColorChoice::Never;
    if !is_plain {
        check_depth(Language::of(&arguments.file), &source)?;
    }
    let mut out = terminal::stdout();
    if arguments.html {
        write_page(&mut out, &arguments.file, &source)?;
    } else if is_plain {
        out.write_all(printable(&String::from_utf8_lossy(&source)).as_bytes())?;
    } else {
        for_each_span(Language::of(&arguments.file), &source, |text, look| {
            let style = look.map(|look| look.terminal).unwrap_or_default();
            write!(out, "{style}{text}{style:#}")
        })?;
    }
    out.flush()?;
    Ok(Outcome::Clean)
}
