//! The flow of data as a Graphviz graph.

use std::fmt::Write;

use mlir_dialects::Dialects;
use mlir_semantic::{Block, Model, Op, Region, Value};
use tree_sitter_mlir::{Document, DocumentError};

use crate::module::Module;

const MAX_LABEL_CHARACTERS: usize = 48;
const HEAD: &str = "digraph {
  graph [fontname=Helvetica, fontsize=11, labeljust=l, style=rounded, color=gray60, compound=true]
  node [fontname=Helvetica, fontsize=11, shape=box, style=filled, fillcolor=aliceblue, height=0.3]
  edge [fontname=Helvetica, fontsize=9, fontcolor=gray30, color=gray40]
";

/// Lines of a user's text as a label, in which no character has a meaning.
fn label(lines: &[&str]) -> String {
    let mut label = String::from('"');
    for (index, line) in lines.iter().filter(|it| !it.is_empty()).enumerate() {
        label += if index > 0 { "\\n" } else { "" };
        for (count, character) in line.chars().enumerate() {
            match character {
                _ if count == MAX_LABEL_CHARACTERS => {
                    label.push('…');
                    break;
                }
                '"' | '\\' => label.extend(['\\', character]),
                '&' => label += "&amp;",
                _ if character.is_control() => label.push(' '),
                _ => label.push(character),
            }
        }
    }
    label + "\""
}

/// What is still to be written. A stack of these stands in for recursion.
enum Task<'m> {
    Op(Op<'m>),
    Region(Region<'m>),
    Block(Block<'m>),
    Close,
}

struct Drawing<'a, 'm> {
    module: &'a Module<'m>,
    /// Keeps apart the names of the nodes of several sections.
    prefix: String,
    out: &'a mut String,
}

/// Whether nothing flows into or out of it, so that its one region shows all of it.
fn is_only_a_frame(op: Op<'_>) -> bool {
    let mut regions = op.regions();
    let has_one_body = regions.len() == 1 && regions.all(|it| it.blocks().len() > 0);
    has_one_body
        && op.operands().len() == 0
        && op.results().len() == 0
        && op.successors().next().is_none()
}

impl<'m> Drawing<'_, 'm> {
    fn line(&mut self, line: std::fmt::Arguments<'_>) {
        let _ = writeln!(self.out, "  {line}");
    }

    fn node(&self, offset: usize) -> String {
        format!("{}_{offset}", self.prefix)
    }

    /// The symbol that an operation defines or calls, or its constant.
    fn detail(&self, op: Op<'m>) -> String {
        let symbol = self
            .module
            .symbol_of(op)
            .map(|it| self.module.names[it].range());
        let named = op
            .attributes()
            .find(|it| matches!(it.name(), Some("callee" | "value")));
        let range = symbol.or(named.map(|it| it.range())).unwrap_or_default();
        let text = self
            .module
            .text(range.start..range.end.min(range.start + 4 * MAX_LABEL_CHARACTERS));
        text.split(" : ").next().unwrap_or_default().to_owned()
    }

    fn arguments(&mut self, values: impl Iterator<Item = Value<'m>>) {
        for value in values {
            let (node, name) = (
                self.node(value.range().start),
                label(&[&self.module.spelling(value)]),
            );
            self.line(format_args!(
                "{node} [label={name}, shape=ellipse, fillcolor=cornsilk]"
            ));
        }
    }

    fn open_cluster(&mut self, name: &str, offset: usize, title: &str) {
        let (node, title) = (self.node(offset), label(&[title]));
        self.line(format_args!(
            "subgraph cluster_{name}_{node} {{ label={title}"
        ));
    }

    fn nodes(&mut self) {
        let outermost = self.module.ops.iter().filter(|op| op.block().is_none());
        let mut tasks = Vec::from_iter(outermost.rev().map(|&op| Task::Op(op)));
        while let Some(task) = tasks.pop() {
            let mut next = Vec::new();
            match task {
                Task::Op(op) => {
                    if !is_only_a_frame(op) {
                        let results = self.module.text(op.range().start..op.name_range().start);
                        let text = label(&[
                            results.trim_end_matches([' ', '=']),
                            op.name(),
                            &self.detail(op),
                        ]);
                        let node = self.node(op.name_range().start);
                        self.line(format_args!("{node} [label={text}]"));
                    }
                    next.extend(
                        op.regions()
                            .filter(|it| it.blocks().len() > 0)
                            .map(Task::Region),
                    );
                }
                Task::Region(region) => {
                    let owner = region.owner();
                    let mut title = format!("{} {}", owner.name(), self.detail(owner))
                        .trim_end()
                        .to_owned();
                    let place = owner.regions().position(|it| it == region).unwrap_or(0);
                    if owner.regions().len() > 1 {
                        title = format!("{title}, region {}", place + 1);
                    }
                    self.open_cluster("region", region.range().start, &title);
                    if place == 0 {
                        self.arguments(owner.bindings());
                    }
                    next.extend(region.blocks().map(Task::Block));
                    next.push(Task::Close);
                }
                Task::Block(block) => {
                    next.extend(block.operations().map(Task::Op));
                    if block.region().blocks().len() > 1 {
                        let text = &self.module.source[block.range()];
                        let length = text
                            .iter()
                            .position(|it| b":( ".contains(it))
                            .filter(|_| text[0] == b'^');
                        let name = String::from_utf8_lossy(&text[..length.unwrap_or(0)]);
                        self.open_cluster("block", block.range().start, &name);
                        next.push(Task::Close);
                    }
                    self.arguments(block.arguments());
                }
                Task::Close => self.line(format_args!("}}")),
            }
            tasks.extend(next.into_iter().rev());
        }
    }

    fn edges_to(&mut self, op: Op<'m>) {
        let node = self.node(op.name_range().start);
        for operand in op.operands() {
            let start = operand.range().start;
            let definition = self
                .module
                .names
                .at(start)
                .and_then(|it| self.module.names[it].definition);
            let likely = definition.and_then(|it| {
                self.module
                    .model
                    .value_at(self.module.names[it].range().start)
            });
            let Some(value) = operand.value().or(likely) else {
                continue;
            };
            let source = value.result_of().map_or(value.range(), Op::name_range);
            let ty = label(&[&self
                .module
                .type_of(value)
                .map_or_else(String::new, |ty| format!(" {ty}"))]);
            let source = self.node(source.start);
            self.line(format_args!("{source} -> {node} [label={ty}]"));
        }
        // Dashes show where control goes: to another block, or back to the operation around a region.
        for block in op.successors().flatten() {
            if let Some(first) = block.operations().find(|it| !is_only_a_frame(*it)) {
                let (target, cluster) = (
                    self.node(first.name_range().start),
                    self.node(block.range().start),
                );
                let head = if op.block() == Some(block) {
                    String::new()
                } else {
                    format!(", lhead=cluster_block_{cluster}")
                };
                self.line(format_args!("{node} -> {target} [style=dashed{head}]"));
            }
        }
        if let Some(block) = op
            .block()
            .filter(|it| it.operations().next_back() == Some(op))
            && let owner = block.region().owner()
            && op.successors().next().is_none()
            && !is_only_a_frame(owner)
            && !is_only_a_frame(op)
        {
            let owner = self.node(owner.name_range().start);
            self.line(format_args!("{node} -> {owner} [style=dashed]"));
        }
    }
}

/// The flow of data in each section of `text`, in Graphviz's language. A region is a cluster.
///
/// # Errors
///
/// If a section is too large to read.
pub fn graph(text: &[u8], dialects: &Dialects) -> Result<String, DocumentError> {
    let mut out = HEAD.to_owned();
    for (index, section) in mlir_project::sections(text).into_iter().enumerate() {
        let document = Document::read(section.text)?;
        let model = Model::of(&document, dialects);
        let module = Module::of(&model);
        let mut drawing = Drawing {
            module: &module,
            prefix: format!("n{index}"),
            out: &mut out,
        };
        drawing.nodes();
        for &op in &module.ops {
            drawing.edges_to(op);
        }
    }
    Ok(out + "}\n")
}
