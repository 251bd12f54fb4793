//! Types.

use mlir_semantic::{Ty, TyKind};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use tree_sitter_mlir::Dimension;

use crate::analysed::brief;

/// A type, with its aliases seen through. `str` gives its text, and it equals that string.
#[pyclass(frozen, module = "mlir_syntax")]
pub struct Type(pub Ty);

impl Type {
    pub fn of(ty: Option<&Ty>) -> Option<Self> {
        ty.cloned().map(Self)
    }
}

#[pymethods]
impl Type {
    /// The sizes of a vector, or of a ranked tensor or memref. One that is not fixed is `None`.
    #[getter]
    pub fn shape<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let Some(shape) = self.0.shaped().and_then(|it| it.shape.as_ref()) else {
            return Ok(None);
        };
        let sizes = shape.iter().map(|dimension| match *dimension {
            Dimension::Fixed(size) => Some(size),
            Dimension::Dynamic | Dimension::Scalable(_) => None,
        });
        PyTuple::new(py, sizes).map(Some)
    }

    /// The type of the elements of a vector, a tensor, a memref or a complex number.
    #[getter]
    fn element_type(&self) -> Option<Self> {
        match self.0.kind() {
            TyKind::Shaped(shaped) => Self::of(Some(&shaped.element)),
            TyKind::Complex(part) => Self::of(Some(part)),
            _ => None,
        }
    }

    /// The number of bits of an integer or a float.
    #[getter]
    fn width(&self) -> Option<u32> {
        match *self.0.kind() {
            TyKind::Integer(width, _) | TyKind::Float(width) => Some(width),
            _ => None,
        }
    }

    fn __eq__(&self, other: &Bound<'_, PyAny>) -> bool {
        match other.cast::<Self>() {
            Ok(other) => other.get().0 == self.0,
            Err(_) => other
                .cast::<PyString>()
                .is_ok_and(|text| text == self.0.text()),
        }
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        PyString::new(py, self.0.text()).hash()
    }

    fn __str__(&self) -> &str {
        self.0.text()
    }

    fn __repr__(&self) -> String {
        format!("<Type {}>", brief(self.0.text().as_bytes()))
    }
}
