//! Dense constants and resources, as lists and as NumPy arrays.

use std::borrow::Cow;
use std::ops::Range;

use mlir_semantic::{ElementsForm, Ty, TyKind};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyComplex, PyInt, PyList, PyString, PyTuple};
use tree_sitter_mlir::lexer::{self, unquote};
use tree_sitter_mlir::{Dimension, FloatFormat, Scalar, Signedness};

use crate::analysed::{Section, brief, text};
use crate::errors::Error;
use crate::types::Type;
use crate::work;

/// `tolist` makes no more items, since a few bytes of text can stand for any number.
const MAX_LISTED: usize = 100_000_000;
/// A resource starts with its alignment, in this many hexadecimal digits.
const ALIGNMENT_DIGITS: usize = 8;

/// A `dense<…>`, `dense_resource<…>` or `sparse<…>`. Its numbers are read by `tolist` or `numpy.asarray`.
#[pyclass(frozen, module = "mlir_syntax")]
pub struct Elements {
    pub section: Section,
    pub range: Range<usize>,
    pub form: ElementsForm,
    pub ty: Option<Ty>,
}

/// How NumPy holds one element. A type that it lacks is widened to one that it has.
struct Layout {
    /// NumPy's letter for the kind of number.
    letter: char,
    /// Of one number, and so of half a complex one.
    bytes: usize,
    /// For floats, the format that they are written in.
    float: Option<FloatFormat>,
    /// MLIR's own bytes are already so.
    is_native: bool,
}

impl Layout {
    /// `None` if only Python's own objects can hold such elements.
    fn of(element: &Ty) -> Option<Self> {
        match *element.kind() {
            TyKind::Index => Self::integer(64, Signedness::Signed),
            TyKind::Integer(width, signedness) => Self::integer(width, signedness),
            TyKind::Float(_) => Self::float(element, 'f'),
            TyKind::Complex(ref part) => Self::float(part, 'c'),
            _ => None,
        }
    }

    fn integer(width: u32, signedness: Signedness) -> Option<Self> {
        let letter = match signedness {
            Signedness::Signless if width == 1 => 'b',
            Signedness::Unsigned => 'u',
            _ => 'i',
        };
        let bytes = width.div_ceil(8).next_power_of_two();
        (width <= 64).then_some(Self {
            letter,
            bytes: bytes as usize,
            float: None,
            is_native: width == bytes * 8,
        })
    }

    fn float(ty: &Ty, letter: char) -> Option<Self> {
        let format = FloatFormat::named(ty.text().as_bytes())?;
        let (bytes, is_native) = match ty.text() {
            "f16" if letter == 'f' => (2, true),
            "f32" => (4, true),
            "f64" => (8, true),
            _ if format.bits < 32 => (4, false),
            _ => (8, false),
        };
        Some(Self {
            letter,
            bytes,
            float: Some(format),
            is_native,
        })
    }

    fn parts(&self) -> usize {
        if self.letter == 'c' { 2 } else { 1 }
    }

    fn dtype(&self) -> String {
        format!("<{}{}", self.letter, self.bytes * self.parts())
    }

    /// The first `count` elements.
    fn pack<'a>(
        &self,
        elements: &'a tree_sitter_mlir::Elements<'_>,
        count: usize,
    ) -> Cow<'a, [u8]> {
        if let Some(bytes) = elements.bytes().filter(|_| self.is_native) {
            return bytes[..count * self.bytes * self.parts()].into();
        }
        let mut packed = Vec::new();
        let Some(format) = self.float else {
            for scalar in elements.iter().take(count) {
                if let Scalar::Integer(value) = scalar {
                    let value = i128::try_from(value).unwrap_or_default();
                    packed.extend(&value.to_le_bytes()[..self.bytes]);
                }
            }
            return packed.into();
        };
        for pattern in elements.float_bits().take(count * self.parts()) {
            match self.bytes {
                _ if self.is_native => packed.extend(&pattern.to_le_bytes()[..self.bytes]),
                4 => packed.extend((format.decode(pattern) as f32).to_le_bytes()),
                _ => packed.extend(format.decode(pattern).to_le_bytes()),
            }
        }
        packed.into()
    }
}

pub fn python_scalar<'py>(
    py: Python<'py>,
    scalar: Scalar,
    ty: Option<&Ty>,
) -> PyResult<Bound<'py, PyAny>> {
    let is_boolean = ty.is_some_and(|ty| ty.text() == "i1");
    match scalar {
        Scalar::Integer(value) if is_boolean => (value.bits() > 0).into_bound_py_any(py),
        Scalar::Integer(value) => match i64::try_from(&value) {
            Ok(small) => small.into_bound_py_any(py),
            Err(_) => py.get_type::<PyInt>().call1((value.to_str_radix(16), 16)),
        },
        Scalar::Float(value) => value.into_bound_py_any(py),
        Scalar::String(bytes) => text(py, &bytes)?.into_bound_py_any(py),
        Scalar::Complex(parts) => match *parts {
            [Scalar::Float(real), Scalar::Float(imaginary)] => {
                Ok(PyComplex::from_doubles(py, real, imaginary).into_any())
            }
            [real, imaginary] => (
                python_scalar(py, real, None)?,
                python_scalar(py, imaginary, None)?,
            )
                .into_bound_py_any(py),
        },
        _ => Ok(py.None().into_bound(py)),
    }
}

/// Elements that have been found to fit their type.
struct Read<'a> {
    elements: tree_sitter_mlir::Elements<'a>,
    sizes: Vec<usize>,
    element_type: &'a Ty,
}

impl Elements {
    fn error(&self, problem: &str) -> PyErr {
        let place = self
            .section
            .file
            .place(self.section.in_file(self.range.start));
        place.error::<Error>(format!("cannot read these elements: {problem}"))
    }

    /// What would stand in `dense<…>`.
    fn literal(&self) -> PyResult<Cow<'_, [u8]>> {
        let written = self.section.bytes(self.range.clone());
        let body = &written[written.iter().position(|&it| it == b'<').unwrap_or(0)..];
        let inside = lexer::body_length(body).and_then(|length| body.get(1..length - 1));
        let inside = inside.unwrap_or_default().trim_ascii();
        match self.form {
            ElementsForm::Splat | ElementsForm::Dense => Ok(inside.into()),
            ElementsForm::Resource => {
                let blob = self.section.resource(&unquote(inside));
                let digits = blob.and_then(|it| it.strip_prefix(b"\"0x")?.get(ALIGNMENT_DIGITS..));
                let digits =
                    digits.ok_or_else(|| self.error("the file does not hold their resource"))?;
                Ok([b"\"0x", digits].concat().into())
            }
            _ => Err(self.error("they are sparse")),
        }
    }

    fn read(&self) -> PyResult<Read<'_>> {
        let shaped = self.ty.as_ref().and_then(Ty::shaped);
        let shaped =
            shaped.ok_or_else(|| self.error("their type is not a known tensor or vector"))?;
        let fixed = |dimension: &Dimension| match *dimension {
            Dimension::Fixed(size) => usize::try_from(size).ok(),
            Dimension::Dynamic | Dimension::Scalable(_) => None,
        };
        let shape = shaped.shape.as_deref();
        let sizes = shape.and_then(|shape| shape.iter().map(fixed).collect());
        let (Some(shape), Some(sizes)) = (shape, sizes) else {
            return Err(self.error("their shape is not fixed"));
        };
        let elements =
            tree_sitter_mlir::Elements::read(self.literal()?, shape, shaped.element.text());
        Ok(Read {
            elements: elements.map_err(|problem| self.error(&problem))?,
            sizes,
            element_type: &shaped.element,
        })
    }

    /// Every element, in row-major order.
    fn flat_list<'py>(&self, py: Python<'py>, read: &Read<'_>) -> PyResult<Bound<'py, PyList>> {
        // A shape such as `9999999999x0` has no element, but many lists.
        let mut outer = read.sizes.iter().take_while(|&&size| size > 0);
        let items = outer.try_fold(1_usize, |count, &size| count.checked_mul(size));
        if items.is_none_or(|count| count.saturating_mul(read.sizes.len()) > MAX_LISTED) {
            return Err(self.error(&format!("they pass the limit of {MAX_LISTED} for lists")));
        }
        let list = PyList::empty(py);
        for scalar in read.elements.iter() {
            list.append(python_scalar(py, scalar, Some(read.element_type))?)?;
        }
        Ok(list)
    }
}

#[pymethods]
impl Elements {
    #[getter]
    fn r#type(&self) -> Option<Type> {
        Type::of(self.ty.as_ref())
    }

    /// The sizes of its type.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        self.r#type().map_or(Ok(None), |ty| ty.shape(py))
    }

    /// Its text, which may be very long.
    #[getter]
    fn text<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        text(py, self.section.bytes(self.range.clone()))
    }

    /// Its numbers in nested lists, or the one number of a tensor of rank 0. This needs no NumPy.
    fn tolist<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let read = work::run(py, || self.read())?;
        let mut items = self.flat_list(py, &read)?;
        // How many lists there are at each depth.
        let counts = read.sizes.iter().scan(1_usize, |count, &size| {
            Some(std::mem::replace(count, count.saturating_mul(size)))
        });
        for (count, size) in Vec::from_iter(counts.zip(&read.sizes)).into_iter().rev() {
            let rows = (0..count).map(|row| items.get_slice(row * size, (row + 1) * size));
            items = PyList::new(py, rows)?;
        }
        items.get_item(0)
    }

    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let numpy = py.import("numpy")?;
        let read = work::run(py, || self.read())?;
        let mut array = match Layout::of(read.element_type) {
            Some(layout) => {
                let is_splat = read.elements.splat().is_some() && read.elements.len() > 1;
                let count = if is_splat { 1 } else { read.elements.len() };
                let packed = work::run(py, || Ok(layout.pack(&read.elements, count)))?;
                let buffer = PyByteArray::new_with(py, packed.len(), |bytes| {
                    bytes.copy_from_slice(&packed);
                    Ok(())
                })?;
                let flat = numpy.call_method1("frombuffer", (buffer, layout.dtype()))?;
                // One value may stand for more than memory holds, so it is not repeated.
                let shaping = if is_splat { "broadcast_to" } else { "reshape" };
                numpy.call_method1(shaping, (flat, &read.sizes))?
            }
            None => {
                let flat = numpy.call_method1("fromiter", (self.flat_list(py, &read)?, "O"))?;
                numpy.call_method1("reshape", (flat, &read.sizes))?
            }
        };
        if let Some(dtype) = dtype {
            array = numpy.call_method1("asarray", (array, dtype))?;
        }
        if copy == Some(true) {
            array = array.call_method0("copy")?;
        }
        Ok(array)
    }

    fn __repr__(&self) -> String {
        format!(
            "<Elements {}>",
            brief(self.section.bytes(self.range.clone()))
        )
    }
}
