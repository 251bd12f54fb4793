//! A diagnostic on its way out, gathering its place and notes from the callers that it passes.

/// A range of bytes in the preprocessed text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// `limits::SOURCE_BYTES` keeps offsets within 32 bits.
    pub fn new(range: std::ops::Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }
}

/// A recursion's chain is cut to its innermost notes and its outermost one.
const MOST_NOTES: usize = 10;

#[derive(Debug)]
pub struct Fault {
    pub message: String,
    pub span: Option<Span>,
    pub notes: Vec<(String, Span)>,
    /// The input may be valid, but is past a limit.
    pub is_limit: bool,
}

pub type Result<T> = std::result::Result<T, Box<Fault>>;

impl Fault {
    pub fn limit(message: String, span: Option<Span>) -> Box<Self> {
        let mut fault = Self::new(message, span);
        fault.is_limit = true;
        fault
    }

    pub fn new(message: String, span: Option<Span>) -> Box<Self> {
        Box::new(Self {
            message,
            span,
            notes: Vec::new(),
            is_limit: false,
        })
    }
}

/// Returns a fault, at a given span or at the one that a caller supplies.
macro_rules! fail {
    (at $span:expr, $($format:tt)*) => {
        return Err($crate::fault::Fault::new(format!($($format)*), Some($span)))
    };
    ($($format:tt)*) => {
        return Err($crate::fault::Fault::new(format!($($format)*), None))
    };
}
pub(crate) use fail;

/// As `fail!`, for input that is past a limit.
macro_rules! refuse {
    (at $span:expr, $($format:tt)*) => {
        return Err($crate::fault::Fault::limit(format!($($format)*), Some($span)))
    };
    ($($format:tt)*) => {
        return Err($crate::fault::Fault::limit(format!($($format)*), None))
    };
}
pub(crate) use refuse;

pub trait Context: Sized {
    /// Places a fault that has no place yet.
    fn at(self, span: impl Into<Option<Span>>) -> Self;

    /// Like `at`, and adds a note unless the fault or a note already points within the span.
    fn note(self, span: Span, message: impl FnOnce() -> String) -> Self;
}

impl<T> Context for Result<T> {
    #[inline]
    fn at(mut self, span: impl Into<Option<Span>>) -> Self {
        if let Err(fault) = &mut self {
            fault.span = fault.span.or(span.into());
        }
        self
    }

    fn note(mut self, span: Span, message: impl FnOnce() -> String) -> Self {
        if let Err(fault) = &mut self {
            let place = *fault.span.get_or_insert(span);
            let is_within = |inner: Span| span.start <= inner.start && inner.end <= span.end;
            if !is_within(place) && !fault.notes.iter().any(|&(_, noted)| is_within(noted)) {
                fault.notes.truncate(MOST_NOTES - 1);
                fault.notes.push((message(), span));
            }
        }
        self
    }
}
