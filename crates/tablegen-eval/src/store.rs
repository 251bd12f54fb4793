//! Classes and records, finished or not.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::fault::Span;
use crate::value::{ClassId, Classes, DefId, Heap, Shape, Symbol, Table, Type, Value};

#[derive(Clone, Copy)]
pub struct Field {
    pub ty: Type,
    pub value: Value,
    /// Declared with `field`, which lets it stay unresolved.
    pub is_open: bool,
    /// An index into `Store::origins`, since fields are copied often.
    pub origin: u32,
}

/// Where a field comes from.
#[derive(Clone, Copy)]
pub struct FieldOrigin {
    /// Its name, in its first declaration.
    pub declared: Span,
    /// The expression that last set it.
    pub set: Option<Span>,
}

/// What a [`Name`](crate::Name) names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NameKind {
    /// A `class`.
    Class,
    /// A `multiclass`.
    Multiclass,
    /// A `def`.
    Record,
    /// A field.
    Field,
    /// A parameter of a class or a multiclass.
    Parameter,
    /// A `defvar`, a `defset`, or the variable of a loop or an operator.
    Variable,
    /// A `deftype`.
    Type,
}

/// An `assert`, or without a condition a `dump`.
#[derive(Clone, Copy)]
pub struct Check {
    pub condition: Option<Value>,
    pub message: Value,
    pub span: Span,
}

/// What a class passes on to the records that derive from it.
#[derive(Clone, Default)]
pub struct Body {
    pub parents: Classes,
    pub fields: Table<Field>,
    pub checks: Vec<Check>,
}

/// A parameter's type and default, by its qualified name.
pub type Parameters = Table<(Type, Value)>;

pub struct Class {
    pub span: Span,
    pub parameters: Parameters,
    /// The qualified name of the implicit parameter `NAME`.
    pub name_parameter: Symbol,
    pub body: Body,
}

/// Where a record is written, then each `defm` that it came through.
pub type Spans = SmallVec<[Span; 2]>;

pub struct Def {
    pub name: Symbol,
    /// The value that refers to this record.
    pub value: Value,
    pub is_anonymous: bool,
    /// No fault has touched it.
    pub is_sound: bool,
    pub spans: Spans,
    pub parents: Classes,
    pub fields: Table<Field>,
}

pub struct Store {
    pub heap: Heap,
    pub classes: Vec<Class>,
    pub class_names: FxHashMap<Symbol, ClassId>,
    pub defs: Vec<Def>,
    /// Only the records that are finished.
    pub def_names: FxHashMap<Symbol, DefId>,
    origins: Vec<FieldOrigin>,
}

impl Store {
    pub fn new(work_limit: u64) -> Self {
        Self {
            heap: Heap::new(work_limit),
            classes: Vec::new(),
            class_names: FxHashMap::default(),
            defs: Vec::new(),
            def_names: FxHashMap::default(),
            origins: Vec::new(),
        }
    }

    pub fn add_origin(&mut self, declared: Span, set: Option<Span>) -> u32 {
        self.origins.push(FieldOrigin { declared, set });
        self.origins.len() as u32 - 1
    }

    pub fn origin(&self, field: Field) -> FieldOrigin {
        self.origins[field.origin as usize]
    }

    pub fn class(&self, class: ClassId) -> &Class {
        &self.classes[class.index()]
    }

    pub fn class_name(&self, class: ClassId) -> &str {
        self.heap.text(self.heap.types.class_name(class))
    }

    pub fn def(&self, id: DefId) -> &Def {
        &self.defs[id.0 as usize]
    }

    pub fn def_name(&self, id: DefId) -> &str {
        self.heap.text(self.def(id).name)
    }

    pub fn find_def(&self, name: Symbol) -> Option<&Def> {
        self.def_names.get(&name).map(|&id| self.def(id))
    }

    /// A field of a record, or of whatever record an unresolved value will be.
    pub fn field(&self, record: Value, name: Symbol) -> Option<Field> {
        let field = match self.heap.shape(record) {
            Shape::Def { id, .. } => self.def(id).fields.get(name),
            _ => {
                let mut classes = self.heap.types.classes(self.heap.type_of(record))?.iter();
                classes.find_map(|&class| self.class(class).body.fields.get(name))
            }
        };
        field.copied()
    }

    /// A record as `!repr` and `dump` show it.
    pub fn show_def(&self, id: DefId) -> String {
        let (heap, def) = (&self.heap, self.def(id));
        let mut text = format!("{} {{", self.def_name(id));
        for (index, class) in heap.types.superclasses(&def.parents).enumerate() {
            text += if index == 0 { "\t// " } else { " " };
            text += self.class_name(class);
        }
        let mut fields = def.fields.entries().to_vec();
        fields.sort_by_key(|(_, field)| !field.is_open);
        for (name, field) in fields {
            text += if field.is_open { "\n  field " } else { "\n  " };
            let ty = heap.show(field.ty).to_string();
            let ty = if heap.is_code(field.value) {
                "code"
            } else {
                &ty
            };
            let _ = write!(
                text,
                "{ty} {} = {};",
                heap.text(name),
                heap.show(field.value)
            );
        }
        text + "\n}\n"
    }
}
