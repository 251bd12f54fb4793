//! What an expression evaluates to.

use tree_sitter_mlir::ir::Answer;

use crate::types::{Attr, AttrKind, Ty, TyKind, all};

/// MLIR's number for the size `?`.
pub const DYNAMIC: i128 = i64::MIN as i128;

/// An operand or a result stands for its type.
#[derive(Clone, Debug)]
pub enum Val {
    Unknown,
    Bool(bool),
    Int(i128),
    Type(Ty),
    Attr(Attr),
    List(Vec<Val>),
    /// An optional part that is not there.
    Absent,
    Builder,
    Operation,
}

impl Val {
    pub fn truth(&self) -> Answer {
        match self {
            Self::Bool(value) => (*value).into(),
            Self::Int(value) => (*value != 0).into(),
            Self::Type(_) | Self::Attr(_) => Answer::Yes,
            Self::Absent => Answer::No,
            _ => Answer::Unknown,
        }
    }

    pub fn is_false(&self) -> bool {
        self.truth() == Answer::No
    }

    /// One type is a list of one.
    pub fn as_list(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) => Some(items),
            Self::Type(_) => Some(std::slice::from_ref(self)),
            Self::Absent => Some(&[]),
            _ => None,
        }
    }

    pub fn int(&self) -> Option<i128> {
        match self {
            Self::Int(value) => Some(*value),
            _ => None,
        }
    }

    pub fn ty(&self) -> Option<&Ty> {
        match self {
            Self::Type(ty) => Some(ty),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<Vec<Self>> {
        let number = |item: &Attr| match item.kind() {
            AttrKind::Integer(value) => (*value).into(),
            _ => Self::Unknown,
        };
        match self {
            Self::List(items) => Some(items.clone()),
            Self::Attr(attribute) => match attribute.kind() {
                AttrKind::Array(items) => Some(items.iter().cloned().map(Self::Attr).collect()),
                AttrKind::DenseArray(_, items) => Some(items.iter().map(number).collect()),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn at(&self, index: i128) -> Option<Self> {
        self.items()?.into_iter().nth(index.try_into().ok()?)
    }

    pub fn equals(&self, other: &Self) -> Answer {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => (a == b).into(),
            (Self::Int(a), Self::Int(b)) => (a == b).into(),
            (Self::Type(a), Self::Type(b)) => a.is_same_as(b),
            (Self::List(a), Self::List(b)) => {
                all(a.iter().zip(b).map(|(a, b)| a.equals(b))).and((a.len() == b.len()).into())
            }
            _ => Answer::Unknown,
        }
    }
}

impl From<bool> for Val {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<Answer> for Val {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Unknown => Self::Unknown,
            certain => Self::Bool(certain == Answer::Yes),
        }
    }
}

impl From<i128> for Val {
    fn from(value: i128) -> Self {
        Self::Int(value)
    }
}

impl From<usize> for Val {
    fn from(count: usize) -> Self {
        Self::Int(count as i128)
    }
}

impl From<Ty> for Val {
    fn from(ty: Ty) -> Self {
        match ty.kind() {
            TyKind::Unknown => Self::Unknown,
            _ => Self::Type(ty),
        }
    }
}

impl From<&[Ty]> for Val {
    fn from(types: &[Ty]) -> Self {
        Self::List(types.iter().cloned().map(Self::from).collect())
    }
}

impl<T: Into<Self>> From<Option<T>> for Val {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unknown, Into::into)
    }
}
