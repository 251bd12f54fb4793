//! Attributes as Python values.

use std::collections::HashMap;
use std::ops::Range;

use mlir_semantic::{Attr, AttrKind, Op, Ty};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use tree_sitter_mlir::Scalar;
use tree_sitter_mlir::lexer::is_word_byte;

use crate::analysed::{Section, brief, text};
use crate::elements::{Elements, python_scalar};
use crate::types::Type;

/// An attribute that has no Python value, such as an affine map or a dialect's own. `str` gives its text.
#[pyclass(frozen, eq, hash, module = "mlir_syntax")]
#[derive(PartialEq, Hash)]
pub struct Attribute(Box<[u8]>);

#[pymethods]
impl Attribute {
    /// Its text, or for an alias the text that it stands for.
    #[getter]
    fn text<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        text(py, &self.0)
    }

    fn __str__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        self.text(py)
    }

    fn __repr__(&self) -> String {
        format!("<Attribute {}>", brief(&self.0))
    }
}

pub fn attributes_of<'py>(
    py: Python<'py>,
    section: &Section,
    op: Op<'_>,
) -> PyResult<Bound<'py, PyDict>> {
    let mut converter = Converter {
        py,
        section,
        done: HashMap::new(),
    };
    let all = PyDict::new(py);
    // The model reads only the dictionaries that a definition accounts for.
    if !op.is_understood() {
        let (model, dialects) = (section.model(), section.file.project.0.dialects());
        let written = mlir_rewrite::dictionaries_of(model.document().source(), op);
        for dictionary in written.iter().filter(|it| !it.is_nested) {
            for (key, value) in model.dictionary_at(dictionary.range.clone(), dialects) {
                all.set_item(&*key, converter.value(&value, dictionary.range.clone())?)?;
            }
        }
    }
    for attribute in op.attributes() {
        if let Some(name) = attribute.name() {
            all.set_item(name, converter.value(attribute.value(), attribute.range())?)?;
        }
    }
    Ok(all)
}

struct Converter<'a, 'py> {
    py: Python<'py>,
    section: &'a Section,
    /// By their places. Each alias may double the one before, so what is named twice is made once.
    done: HashMap<Range<usize>, Bound<'py, PyAny>>,
}

impl<'py> Converter<'_, 'py> {
    /// `around` is the text that holds it, for an attribute that does not know its own.
    fn value(&mut self, attribute: &Attr, around: Range<usize>) -> PyResult<Bound<'py, PyAny>> {
        let Some(range) = attribute.range() else {
            return self.convert(attribute, around);
        };
        if let Some(known) = self.done.get(&range) {
            return Ok(known.clone());
        }
        let made = self.convert(attribute, range.clone())?;
        self.done.insert(range, made.clone());
        Ok(made)
    }

    fn convert(&mut self, attribute: &Attr, range: Range<usize>) -> PyResult<Bound<'py, PyAny>> {
        let (py, written) = (self.py, self.section.bytes(range.clone()));
        if let Some(number) = number(attribute, written) {
            return python_scalar(py, number, attribute.ty());
        }
        match attribute.kind() {
            AttrKind::String(bytes) => text(py, bytes)?.into_bound_py_any(py),
            AttrKind::Symbol(_) => text(py, written)?.into_bound_py_any(py),
            AttrKind::Unit => true.into_bound_py_any(py),
            AttrKind::Type(ty) => Type(ty.clone()).into_bound_py_any(py),
            AttrKind::Array(items) | AttrKind::DenseArray(_, items) => {
                let list = PyList::empty(py);
                for item in items {
                    list.append(self.value(item, range.clone())?)?;
                }
                Ok(list.into_any())
            }
            AttrKind::Dictionary(entries) => {
                let dictionary = PyDict::new(py);
                for (key, value) in entries {
                    dictionary.set_item(&**key, self.value(value, range.clone())?)?;
                }
                Ok(dictionary.into_any())
            }
            AttrKind::Elements(form) => {
                let elements = Elements {
                    section: self.section.clone(),
                    range,
                    form: *form,
                    ty: attribute.ty().cloned(),
                };
                elements.into_bound_py_any(py)
            }
            // A format spells the case of an enum as a bare word, as in `arith.cmpi slt`.
            _ if written.iter().all(|&it| is_word_byte(it)) => {
                text(py, written)?.into_bound_py_any(py)
            }
            _ => Attribute(written.into()).into_bound_py_any(py),
        }
    }
}

/// Its value in its type, so that `255 : i8` is -1 and a float is rounded, as in MLIR.
fn number(attribute: &Attr, written: &[u8]) -> Option<Scalar> {
    let ty = attribute.ty().map(Ty::text);
    match attribute.kind() {
        AttrKind::Integer(Some(value)) => match ty {
            Some(ty) => Scalar::read(value.to_string().as_bytes(), ty),
            None => Some(Scalar::Integer((*value).into())),
        },
        AttrKind::Integer(None) if attribute.range().is_some() => Scalar::read(written, ty?),
        AttrKind::Float(literal) => Scalar::read(literal.as_bytes(), ty.unwrap_or("f64")),
        _ => None,
    }
}
