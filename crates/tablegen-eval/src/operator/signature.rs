//! What each operator takes and gives.

use crate::fault::{Result, fail};
use crate::value::{Heap, Opcode, Type, Value};

/// The types that one operand may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    Anything,
    /// Anything but `?`.
    Typed,
    /// A `bit`, `bits` or `int`.
    Integer,
    Int,
    IntOrList,
    String,
    List,
    /// A list of strings or of integers.
    PrintableList,
    ListOrDag,
    Dag,
    Record,
    Sized,
    Key,
    Ordered,
    Comparable,
    StringOrUnset,
    ListOrUnset,
    NamesOrUnset,
}

impl Operand {
    pub fn check(self, heap: &Heap, value: Value, user: impl std::fmt::Display) -> Result<()> {
        let (types, ty) = (&heap.types, heap.type_of(value));
        let element = || types.element(ty);
        let is_list = || element().is_some();
        let is_ordered = |ty| ty == Type::STRING || types.is_integer(ty);
        let (is_fit, expected) = match self {
            Self::Anything => return Ok(()),
            Self::Typed => (ty != Type::UNSET, "a value with a type"),
            Self::Integer => (types.is_integer(ty), "a bit, bits or an int"),
            Self::Int => (ty == Type::INT, "an int"),
            Self::IntOrList => (ty == Type::INT || is_list(), "an int or a list"),
            Self::String => (ty == Type::STRING, "a string"),
            Self::List => (is_list(), "a list"),
            Self::PrintableList => (
                element().is_some_and(is_ordered),
                "a list of strings or integers",
            ),
            Self::ListOrDag => (is_list() || ty == Type::DAG, "a list or a dag"),
            Self::Dag => (ty == Type::DAG, "a dag"),
            Self::Record => (types.is_record(ty), "a record"),
            Self::Sized => (
                is_list() || matches!(ty, Type::STRING | Type::DAG),
                "a string, a list or a dag",
            ),
            Self::Key => (is_ordered(ty), "an index or a name"),
            Self::Ordered => (is_ordered(ty), "an integer or a string"),
            Self::Comparable => (
                is_ordered(ty) || types.is_record(ty),
                "an integer, a string or a record",
            ),
            Self::StringOrUnset => (matches!(ty, Type::STRING | Type::UNSET), "a string or `?`"),
            Self::ListOrUnset => (is_list() || ty == Type::UNSET, "a list or `?`"),
            Self::NamesOrUnset => (
                matches!(ty, Type::STRING_LIST | Type::UNSET),
                "a list of strings or `?`",
            ),
        };
        if !is_fit {
            fail!("`{user}` expects {expected}, not {}", heap.describe(value));
        }
        Ok(())
    }
}

/// How the type of the result follows from the operation.
#[derive(Clone, Copy)]
enum Gives {
    Always(Type),
    /// A `bit`, from operands that have a type in common.
    Comparison,
    /// The type that the operands from this one on have in common.
    CommonFrom(usize),
    TypeOf(usize),
    ElementOfFirst,
    ListOfFirst,
    FlattenedFirst,
    Annotation,
    ListOfAnnotation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Annotation {
    None,
    Optional,
    Required,
}

#[derive(Clone, Copy)]
pub struct Signature {
    opcode: Opcode,
    operands: &'static [Operand],
    least: usize,
    /// The last operand repeats, and the operation nests to the right.
    pub is_variadic: bool,
    annotation: Annotation,
    gives: Gives,
}

impl Signature {
    /// The signature of an operator that is written as a plain call.
    pub fn of(opcode: Opcode) -> Option<Self> {
        use Gives::*;
        use Opcode as O;
        use Operand::*;
        const INT: Gives = Always(Type::INT);
        const STRING: Gives = Always(Type::STRING);
        const DAG: Gives = Always(Type::DAG);
        let takes = |operands: &'static [Operand], gives| Self {
            opcode,
            operands,
            least: operands.len(),
            is_variadic: false,
            annotation: self::Annotation::None,
            gives,
        };
        Some(match opcode {
            O::Add | O::Mul | O::And | O::Or | O::Xor => takes(&[Integer, Integer], INT).or_more(),
            O::Sub | O::Div | O::Shl | O::Sra | O::Srl => takes(&[Integer, Integer], INT),
            O::Not | O::LogTwo => takes(&[Integer], INT),
            O::Eq | O::Ne => takes(&[Comparable, Comparable], Comparison),
            O::Lt | O::Le | O::Gt | O::Ge => takes(&[Ordered, Ordered], Comparison),
            O::If => takes(&[Integer, Anything, Anything], CommonFrom(1)),

            O::StrConcat => takes(&[String, String], STRING).or_more(),
            O::Interleave => takes(&[PrintableList, String], STRING),
            O::Subst => takes(&[Anything, Anything, Typed], TypeOf(2)),
            O::Substr => takes(&[String, Int, Int], STRING).at_least(2),
            O::Find => takes(&[String, String, Int], INT).at_least(2),
            O::ToLower | O::ToUpper => takes(&[String], STRING),
            O::Match => takes(&[String, String], Always(Type::BIT)),

            O::Size | O::Empty => takes(&[Sized], INT),
            O::Head => takes(&[List], ElementOfFirst),
            O::Tail => takes(&[List], TypeOf(0)),
            O::ListConcat => takes(&[List, List], CommonFrom(0)).or_more(),
            O::ListRemove => takes(&[List, List], CommonFrom(0)),
            O::ListFlatten => takes(&[List], FlattenedFirst),
            O::ListSplat => takes(&[Typed, Int], ListOfFirst),
            O::Range => takes(&[IntOrList, Int, Int], Always(Type::INT_LIST)).at_least(1),

            O::Dag => takes(&[Anything, ListOrUnset, NamesOrUnset], DAG),
            O::Con => takes(&[Dag, Dag], DAG).or_more(),
            O::GetDagOp => takes(&[Dag], Annotation).annotated(self::Annotation::Optional),
            O::GetDagOpName => takes(&[Dag], STRING),
            O::GetDagArg => takes(&[Dag, Key], Annotation).typed(),
            O::GetDagName => takes(&[Dag, Integer], STRING),
            O::SetDagOp => takes(&[Dag, Record], DAG),
            O::SetDagOpName => takes(&[Dag, String], DAG),
            O::SetDagArg => takes(&[Dag, Key, Anything], DAG),
            O::SetDagName => takes(&[Dag, Key, StringOrUnset], DAG),

            O::Cast => takes(&[Anything], Annotation).typed(),
            O::IsA => takes(&[Typed], INT).typed(),
            O::Exists => takes(&[String], INT).typed(),
            O::Instances => takes(&[String], ListOfAnnotation).at_least(0).typed(),
            O::Initialized => takes(&[Anything], INT),
            O::Repr => takes(&[Anything], STRING),

            O::Cond
            | O::Switch
            | O::Sort
            | O::Foreach
            | O::Filter
            | O::Foldl
            | O::Element
            | O::Slice
            | O::Interval => {
                return None;
            }
        })
    }

    fn or_more(self) -> Self {
        Self {
            is_variadic: true,
            ..self
        }
    }

    fn at_least(self, least: usize) -> Self {
        Self { least, ..self }
    }

    fn annotated(self, annotation: Annotation) -> Self {
        Self { annotation, ..self }
    }

    fn typed(self) -> Self {
        self.annotated(Annotation::Required)
    }

    /// Checks the number of operands and the type in angle brackets.
    pub fn check_form(self, heap: &Heap, annotation: Type, count: usize) -> Result<()> {
        let Self { opcode, least, .. } = self;
        match (self.annotation, annotation) {
            (Annotation::Required, Type::UNSET) => {
                fail!("`{opcode}` needs a type: `{opcode}<type>(…)`")
            }
            (_, Type::UNSET) => {}
            (Annotation::None, _) => fail!("`{opcode}` takes no type in angle brackets"),
            _ => {}
        }
        if matches!(opcode, Opcode::Exists | Opcode::Instances) && !heap.types.is_record(annotation)
        {
            fail!(
                "`{opcode}` expects a class, not `{}`",
                heap.show(annotation)
            );
        }
        let most = self.operands.len();
        if count >= least && (count <= most || self.is_variadic) {
            return Ok(());
        }
        let expected = match (least, most) {
            _ if self.is_variadic => format!("at least {least} operands"),
            (1, 1) => "1 operand".to_owned(),
            _ if least == most => format!("{least} operands"),
            _ => format!("{least} to {most} operands"),
        };
        fail!("`{opcode}` takes {expected}, not {count}")
    }

    pub fn operand(self, index: usize) -> Operand {
        self.operands[index.min(self.operands.len() - 1)]
    }

    /// The type of the result, for operands that have passed their checks.
    pub fn result(self, heap: &mut Heap, annotation: Type, operands: &[Value]) -> Result<Type> {
        let first = operands
            .first()
            .map_or(Type::UNSET, |&first| heap.type_of(first));
        let element = heap.types.element(first).unwrap_or(first);
        Ok(match self.gives {
            Gives::Always(ty) => ty,
            Gives::Comparison => heap.common_type(operands, self.opcode).map(|_| Type::BIT)?,
            Gives::CommonFrom(start) => heap.common_type(&operands[start..], self.opcode)?,
            Gives::TypeOf(index) => heap.type_of(operands[index]),
            Gives::ElementOfFirst => element,
            Gives::ListOfFirst => heap.types.list(first),
            Gives::FlattenedFirst if heap.types.element(element).is_some() => element,
            Gives::FlattenedFirst => first,
            Gives::Annotation if annotation == Type::UNSET => Type::RECORD,
            Gives::Annotation => annotation,
            Gives::ListOfAnnotation => heap.types.list(annotation),
        })
    }
}

impl Heap {
    /// The type that an operator's operands share.
    pub fn common_type(&mut self, operands: &[Value], opcode: Opcode) -> Result<Type> {
        let mut common = Type::UNSET;
        for &operand in operands {
            let Some(wider) = self.types.common(common, self.type_of(operand)) else {
                let (common, operand) = (self.show(common), self.describe(operand));
                fail!(
                    "`{opcode}` needs values of one type, but `{common}` does not go with {operand}"
                );
            };
            common = wider;
        }
        if common == Type::UNSET {
            fail!("`{opcode}` has no type, because all its values are `?`");
        }
        Ok(common)
    }
}
