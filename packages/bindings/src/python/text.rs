//! Strings on their way in and out.

use std::fmt::{Display, Write};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyString;

/// Other threads run while a text of more bytes is written.
const LONG: usize = 1 << 16;

pub(super) type Str<'py> = Bound<'py, PyString>;

/// Any object as its string, and `None` as nothing. It holds no lone surrogate.
pub(super) struct Text<'py>(pub(super) Str<'py>, PyBackedStr);

impl<'py> FromPyObject<'_, 'py> for Text<'py> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let text = match value.cast_exact::<PyString>() {
            Ok(text) => text.to_owned(),
            Err(_) if value.is_none() => PyString::new(value.py(), ""),
            Err(_) => value.str()?,
        };
        if let Ok(bytes) = PyBackedStr::try_from(text.clone()) {
            return Ok(Self(text, bytes));
        }
        // Unlike a lossy conversion to UTF-8, this joins a pair, and gives one U+FFFD for a half.
        let units = text.call_method1("encode", ("utf-16-le", "surrogatepass"))?;
        let mended = units.call_method1("decode", ("utf-16-le", "replace"))?;
        mended.extract()
    }
}

impl<'py> Text<'py> {
    pub(super) fn get(&self) -> &str {
        &self.1
    }

    /// What `write` makes of the text. Most values need no change, and so no copy.
    pub(super) fn written<'a, T: Display>(
        &'a self,
        write: impl Send + FnOnce(&'a str) -> T,
    ) -> Str<'py> {
        let (py, value) = (self.0.py(), self.get());
        let written = detached(py, value.len(), || {
            let mut written = String::with_capacity(value.len() + value.len() / 8 + 16);
            write!(written, "{}", write(value)).expect("a string takes any text");
            written
        });
        match written == value && self.0.is_exact_instance_of::<PyString>() {
            true => self.0.clone(),
            false => PyString::new(py, &written),
        }
    }
}

pub(super) fn detached<T: Send>(py: Python<'_>, size: usize, work: impl Send + FnOnce() -> T) -> T {
    if size > LONG { py.detach(work) } else { work() }
}

pub(super) fn raised(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}
