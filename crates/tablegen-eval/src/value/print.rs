//! Values and types as llvm-tblgen prints them.

use std::fmt::{self, Display, Formatter};

use super::{Heap, Opcode, Shape, Type, TypeKind, Value};

/// A message quotes no more of a value than this.
const QUOTED_CHARACTERS: usize = 120;

/// A value or a type, with the heap that it needs to display.
#[derive(Clone, Copy)]
pub struct Shown<'a, T>(&'a Heap, T);

impl Heap {
    pub fn show<T>(&self, item: T) -> Shown<'_, T> {
        Shown(self, item)
    }

    /// A value in backticks, for a message.
    pub fn quote(&self, value: Value) -> String {
        let text = self.show(value).to_string();
        match text.char_indices().nth(QUOTED_CHARACTERS) {
            Some((end, _)) => format!("`{}…`", &text[..end]),
            None => format!("`{text}`"),
        }
    }

    /// A value and its type, for a message.
    pub fn describe(&self, value: Value) -> String {
        match self.type_of(value) {
            Type::UNSET => "the unset value `?`".to_owned(),
            Type::RECORD => format!("the record {} of no class", self.quote(value)),
            ty => format!("{} of type `{}`", self.quote(value), self.show(ty)),
        }
    }
}

fn commas<T>(
    f: &mut Formatter<'_>,
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        f.write_str(if index == 0 { "" } else { ", " })?;
        write(f, item)
    })
}

impl Display for Shown<'_, Type> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Shown(heap, ty) = *self;
        let name = |&class| heap.text(heap.types.class_name(class));
        match heap.types.kind(ty) {
            TypeKind::Unset => f.write_str("?"),
            TypeKind::Bit => f.write_str("bit"),
            TypeKind::Int => f.write_str("int"),
            TypeKind::String => f.write_str("string"),
            TypeKind::Dag => f.write_str("dag"),
            TypeKind::Bits(width) => write!(f, "bits<{width}>"),
            TypeKind::List(element) => write!(f, "list<{}>", heap.show(*element)),
            TypeKind::Record(classes) if classes.len() == 1 => f.write_str(name(&classes[0])),
            TypeKind::Record(classes) => {
                let mut names: Vec<_> = classes.iter().map(name).collect();
                names.sort_unstable();
                write!(f, "{{{}}}", names.join(", "))
            }
        }
    }
}

impl Display for Shown<'_, Value> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // The library's user may print a deep value on a small stack.
        stacker::maybe_grow(64 << 10, 1 << 20, || self.write(f))
    }
}

impl Shown<'_, Value> {
    fn write(self, f: &mut Formatter<'_>) -> fmt::Result {
        let Shown(heap, value) = self;
        let parts = heap.parts(value);
        let plain = |f: &mut Formatter<'_>, &part: &Value| heap.show(part).fmt(f);
        match heap.shape(value) {
            Shape::Unset => f.write_str("?"),
            Shape::Bit(is_set) => write!(f, "{}", u8::from(is_set)),
            Shape::Int(number) => write!(f, "{number}"),
            Shape::String {
                text,
                is_code: true,
            } => write!(f, "[{{{}}}]", heap.text(text)),
            Shape::String { text, .. } => write!(f, "\"{}\"", heap.text(text)),
            Shape::Def { name, .. } | Shape::Variable(name) => f.write_str(heap.text(name)),
            Shape::Bits => {
                f.write_str("{ ")?;
                commas(f, parts.iter().rev(), plain)?;
                f.write_str(" }")
            }
            Shape::List => {
                f.write_str("[")?;
                commas(f, parts, plain)?;
                f.write_str("]")
            }
            Shape::Dag => self.write_dag(f),
            Shape::BitOf(index) => write!(f, "{}{{{index}}}", heap.show(parts[0])),
            Shape::FieldOf(name) => write!(f, "{}.{}", heap.show(parts[0]), heap.text(name)),
            Shape::Instance(class) => {
                write!(f, "{}<", heap.text(heap.types.class_name(class)))?;
                commas(f, parts.chunks(2), |f, pair| {
                    self.write_pair(f, pair[1], pair[0])
                })?;
                f.write_str(">")
            }
            Shape::Operation(opcode, annotation) => self.write_operation(f, opcode, annotation),
        }
    }

    fn write_pair(self, f: &mut Formatter<'_>, left: Value, right: Value) -> fmt::Result {
        write!(f, "{}: {}", self.0.show(left), self.0.show(right))
    }

    fn write_dag(self, f: &mut Formatter<'_>) -> fmt::Result {
        let Shown(heap, value) = self;
        let named = |f: &mut Formatter<'_>, pair: &[Value]| {
            heap.show(pair[0]).fmt(f)?;
            let name = heap.as_symbol(pair[1]);
            name.map_or(Ok(()), |name| write!(f, ":${}", heap.text(name)))
        };
        let (operator, arguments) = heap.parts(value).split_at(2);
        f.write_str("(")?;
        named(f, operator)?;
        f.write_str(if arguments.is_empty() { "" } else { " " })?;
        commas(f, arguments.chunks(2), named)?;
        f.write_str(")")
    }

    fn write_operation(
        self,
        f: &mut Formatter<'_>,
        opcode: Opcode,
        annotation: Type,
    ) -> fmt::Result {
        let Shown(heap, value) = self;
        let operands = heap.parts(value);
        let operand = |index: usize| heap.show(operands[index]);
        match opcode {
            Opcode::Element | Opcode::Slice => return write!(f, "{}[{}]", operand(0), operand(1)),
            Opcode::Interval => return write!(f, "{}...{}", operand(0), operand(1)),
            _ if annotation == Type::UNSET || opcode == Opcode::GetDagOp => write!(f, "{opcode}(")?,
            _ => write!(f, "{opcode}<{}>(", heap.show(annotation))?,
        }
        if opcode == Opcode::Cond {
            commas(f, operands.chunks(2), |f, pair| {
                self.write_pair(f, pair[0], pair[1])
            })?;
        } else {
            commas(f, 0..operands.len(), |f, index| operand(index).fmt(f))?;
        }
        f.write_str(")")
    }
}
