//! Interned types, and the class hierarchy that orders them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClassId(u32);

impl ClassId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub type Classes = SmallVec<[ClassId; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u32);

impl Type {
    /// The type of `?`.
    pub const UNSET: Self = Self(0);
    pub const BIT: Self = Self(1);
    pub const INT: Self = Self(2);
    pub const STRING: Self = Self(3);
    pub const DAG: Self = Self(4);
    /// A record of any class, or of none.
    pub const RECORD: Self = Self(5);
    pub const INT_LIST: Self = Self(6);
    pub const STRING_LIST: Self = Self(7);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Unset,
    Bit,
    Int,
    String,
    Dag,
    Bits(usize),
    List(Type),
    /// A record that has all of these classes.
    Record(Classes),
}

struct Lineage {
    name: Symbol,
    /// Each class after its own ancestors, once for every path that leads to it.
    ancestors: Vec<ClassId>,
}

pub struct Types {
    kinds: Vec<TypeKind>,
    numbers: FxHashMap<TypeKind, Type>,
    classes: Vec<Lineage>,
}

impl Types {
    pub fn new() -> Self {
        let kinds = vec![
            TypeKind::Unset,
            TypeKind::Bit,
            TypeKind::Int,
            TypeKind::String,
            TypeKind::Dag,
            TypeKind::Record(Classes::new()),
            TypeKind::List(Type::INT),
            TypeKind::List(Type::STRING),
        ];
        Self {
            numbers: kinds.iter().cloned().zip((0..).map(Type)).collect(),
            kinds,
            classes: Vec::new(),
        }
    }

    fn intern(&mut self, kind: TypeKind) -> Type {
        *self.numbers.entry(kind).or_insert_with_key(|kind| {
            self.kinds.push(kind.clone());
            Type(self.kinds.len() as u32 - 1)
        })
    }

    pub fn bits(&mut self, width: usize) -> Type {
        self.intern(TypeKind::Bits(width))
    }

    pub fn list(&mut self, element: Type) -> Type {
        self.intern(TypeKind::List(element))
    }

    pub fn record(&mut self, classes: &[ClassId]) -> Type {
        let mut classes = Classes::from_slice(classes);
        classes.sort_unstable();
        self.intern(TypeKind::Record(classes))
    }

    pub fn kind(&self, ty: Type) -> &TypeKind {
        &self.kinds[ty.0 as usize]
    }

    pub fn element(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::List(element) => Some(*element),
            _ => None,
        }
    }

    pub fn width(&self, ty: Type) -> Option<usize> {
        match self.kind(ty) {
            TypeKind::Bits(width) => Some(*width),
            _ => None,
        }
    }

    pub fn classes(&self, ty: Type) -> Option<&[ClassId]> {
        match self.kind(ty) {
            TypeKind::Record(classes) => Some(classes),
            _ => None,
        }
    }

    pub fn is_record(&self, ty: Type) -> bool {
        self.classes(ty).is_some()
    }

    pub fn is_integer(&self, ty: Type) -> bool {
        self.converts(ty, Type::INT)
    }

    pub fn add_class(&mut self, name: Symbol) -> ClassId {
        let ancestors = Vec::new();
        self.classes.push(Lineage { name, ancestors });
        ClassId(self.classes.len() as u32 - 1)
    }

    pub fn class_name(&self, class: ClassId) -> Symbol {
        self.classes[class.index()].name
    }

    pub fn ancestors(&self, class: ClassId) -> &[ClassId] {
        &self.classes[class.index()].ancestors
    }

    pub fn add_parent(&mut self, class: ClassId, parent: ClassId) {
        let inherited: Vec<_> = self.superclasses(&[parent]).collect();
        self.classes[class.index()].ancestors.extend(inherited);
    }

    /// All the classes of a record with these parents, in the order that llvm-tblgen lists them.
    pub fn superclasses<'a>(&'a self, parents: &'a [ClassId]) -> impl Iterator<Item = ClassId> {
        parents
            .iter()
            .flat_map(|&parent| self.ancestors(parent).iter().copied().chain([parent]))
    }

    pub fn derives(&self, parents: &[ClassId], class: ClassId) -> bool {
        let derives = |&parent: &ClassId| self.ancestors(parent).contains(&class);
        parents.contains(&class) || parents.iter().any(derives)
    }

    /// Whether a value of type `from` serves as a `to` unchanged.
    pub fn is_subtype(&self, from: Type, to: Type) -> bool {
        from == to
            || match (self.kind(from), self.kind(to)) {
                (TypeKind::List(from), TypeKind::List(to)) => self.is_subtype(*from, *to),
                (TypeKind::Record(from), TypeKind::Record(to)) => {
                    to.iter().all(|&class| self.derives(from, class))
                }
                _ => false,
            }
    }

    /// Whether some values of type `from` convert to `to`.
    pub fn converts(&self, from: Type, to: Type) -> bool {
        use TypeKind::{Bit, Bits, Int, List};
        match (self.kind(from), self.kind(to)) {
            (Int, Bit | Bits(_)) | (Bit | Bits(_), Int) | (Bit, Bits(1)) | (Bits(1), Bit) => true,
            (List(from), List(to)) => self.converts(*from, *to),
            _ => self.is_subtype(from, to),
        }
    }

    /// A type to which both convert. `?` fits any.
    pub fn common(&mut self, left: Type, right: Type) -> Option<Type> {
        if left == right || right == Type::UNSET {
            return Some(left);
        }
        if left == Type::UNSET || self.converts(left, right) {
            return Some(right);
        }
        if self.converts(right, left) {
            return Some(left);
        }
        match (self.kind(left), self.kind(right)) {
            (&TypeKind::List(left), &TypeKind::List(right)) => {
                let element = self.common(left, right)?;
                Some(self.list(element))
            }
            (TypeKind::Record(left), TypeKind::Record(right)) => {
                let nearest = self.nearest_shared_classes(left, right);
                Some(self.record(&nearest))
            }
            _ => None,
        }
    }

    fn nearest_shared_classes(&self, left: &[ClassId], right: &[ClassId]) -> Classes {
        let mut candidates: Vec<_> = self.superclasses(left).collect();
        let mut nearest = Classes::new();
        while let Some(class) = candidates.pop() {
            if self.derives(right, class) && !self.derives(&nearest, class) {
                nearest.retain(|found| !self.ancestors(class).contains(found));
                nearest.push(class);
            }
        }
        nearest
    }
}
