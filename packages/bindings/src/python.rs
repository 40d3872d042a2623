//! The module `md_safe._native`. `_native.pyi` has its types.

use std::fmt::{Display, Write};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

use crate::names;

/// Other threads run while a text of more bytes is written.
const LONG: usize = 1 << 16;

type Str<'py> = Bound<'py, PyString>;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Escaper, clip, disarm, split, strip_controls, table};
}

/// Any object as its string, and `None` as nothing. It holds no lone surrogate.
struct Text<'py>(Str<'py>);

impl<'py> FromPyObject<'_, 'py> for Text<'py> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let text = match value.is_none() {
            true => PyString::new(value.py(), ""),
            false => value.str()?,
        };
        if text.to_str().is_ok() {
            return Ok(Self(text));
        }
        // Unlike a lossy conversion to UTF-8, this joins a pair, and gives one U+FFFD for a half.
        let units = text.call_method1("encode", ("utf-16-le", "surrogatepass"))?;
        let mended = units.call_method1("decode", ("utf-16-le", "replace"))?;
        Ok(Self(mended.cast_into()?))
    }
}

impl<'py> Text<'py> {
    fn get(&self) -> &str {
        self.0.to_str().unwrap_or_default()
    }

    /// What `write` makes of the text. Most values need no change, and so no copy.
    fn written<'a, T: Display>(&'a self, write: impl Send + FnOnce(&'a str) -> T) -> Str<'py> {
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

fn detached<T: Send>(py: Python<'_>, size: usize, work: impl Send + FnOnce() -> T) -> T {
    if size > LONG { py.detach(work) } else { work() }
}

fn raised(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

#[pyclass(subclass, module = "md_safe._native")]
struct Escaper(md_safe::Escaper);

#[pymethods]
impl Escaper {
    // A subclass chooses its own arguments, and then calls `__init__`.
    #[new]
    #[pyo3(signature = (*_args, **_kwargs))]
    fn new(_args: &Bound<'_, PyTuple>, _kwargs: Option<&Bound<'_, PyDict>>) -> Self {
        Self(md_safe::Escaper::new(md_safe::Target::Github))
    }

    fn __init__(&mut self, target: &str) -> PyResult<()> {
        self.0 = names::escaper(target).map_err(raised)?;
        Ok(())
    }

    /// For a paragraph, a list item or emphasis.
    fn text<'py>(&self, value: Text<'py>) -> Str<'py> {
        value.written(|it| self.0.text(it))
    }

    /// For a table's cell.
    fn cell<'py>(&self, value: Text<'py>) -> Str<'py> {
        value.written(|it| self.0.cell(it))
    }

    /// For after `# `.
    fn heading<'py>(&self, value: Text<'py>) -> Str<'py> {
        value.written(|it| self.0.heading(it))
    }

    /// For a title in any of those three. It keeps code spans, emphasis and issue numbers.
    fn inline<'py>(&self, value: Text<'py>) -> Str<'py> {
        value.written(|it| self.0.inline(it))
    }

    /// For between a link's `[` and `]`.
    fn label<'py>(&self, value: Text<'py>) -> Str<'py> {
        value.written(|it| self.0.label(it))
    }

    /// For an element, a comment or a quoted attribute.
    fn html<'py>(&self, value: Text<'py>) -> Str<'py> {
        value.written(|it| self.0.html(it))
    }

    /// A code span, with its backticks.
    fn code<'py>(&self, value: Text<'py>) -> Str<'py> {
        value.written(|it| self.0.code(it))
    }

    /// A code span for a table's cell, with its backticks.
    fn code_cell<'py>(&self, value: Text<'py>) -> Str<'py> {
        value.written(|it| self.0.code_cell(it))
    }

    /// A code block, for the margin. A language that the target would draw is left out.
    #[pyo3(signature = (body, language = None))]
    fn fence<'py>(&self, body: Text<'py>, language: Option<Text<'py>>) -> Str<'py> {
        let language = language.as_ref().map_or("", Text::get);
        body.written(|it| self.0.fence_with_language(it, language))
    }

    /// A block quote that keeps the value's lines, and a blank line.
    fn quote<'py>(&self, body: Text<'py>) -> Str<'py> {
        body.written(|it| self.0.quote(it))
    }

    /// A whole link. With a blank or unsafe URL it is only the label.
    fn link<'py>(&self, label: Text<'py>, url: Text<'py>) -> Str<'py> {
        let url = url.get();
        label.written(|it| self.0.link(it, url))
    }

    /// For between `(` and `)`. A scheme but http, https and mailto has its colon encoded.
    fn destination<'py>(&self, url: Text<'py>) -> Str<'py> {
        url.written(|it| self.0.destination(it))
    }

    /// For between a link's double quotes.
    fn link_title<'py>(&self, value: Text<'py>) -> Str<'py> {
        value.written(|it| self.0.link_title(it))
    }

    /// A string in YAML or TOML, with its quotes.
    fn front_matter<'py>(&self, value: Text<'py>) -> Str<'py> {
        value.written(|it| self.0.front_matter(it))
    }
}

/// The value, or its start and `…` within `max_chars` characters. Clip first, then escape.
///
/// The cut never falls inside an escape or an emoji, nor before a combining accent.
#[pyfunction]
fn clip<'py>(value: Text<'py>, max_chars: f64) -> Str<'py> {
    value.written(|it| md_safe::clip(it, max_chars as usize))
}

/// Finished output with a picture for each control character, bidi override and hidden tag.
#[pyfunction]
fn strip_controls(markdown: Text<'_>) -> Str<'_> {
    markdown.written(md_safe::strip_controls)
}

#[pyfunction]
fn table(rows: Vec<Vec<Text<'_>>>, align: Vec<String>) -> PyResult<String> {
    let rows = Vec::from_iter(rows.iter().map(|row| row.iter().map(Text::get).collect()));
    crate::table::table(&rows, &align).map_err(raised)
}

#[pyfunction]
fn disarm(
    markdown: Text<'_>,
    untrusted: bool,
    quiet_mentions: bool,
    allow_origins: Vec<String>,
    limits: [Option<usize>; 3],
) -> PyResult<(String, bool, bool)> {
    let text = markdown.get();
    let disarm = || -> crate::Result<_> {
        let options = names::options(untrusted, quiet_mentions, &allow_origins, limits)?;
        let safe = md_safe::disarm::disarm(text, &options)?;
        let (link, image) = (safe.disarmed_link(), safe.disarmed_image());
        Ok((safe.into_text(), link, image))
    };
    detached(markdown.0.py(), text.len(), disarm).map_err(raised)
}

#[pyfunction]
fn split(
    markdown: Text<'_>,
    max_chars: usize,
    notice: Text<'_>,
    untrusted: bool,
    quiet_mentions: bool,
    allow_origins: Vec<String>,
    limits: [Option<usize>; 3],
) -> PyResult<Vec<String>> {
    let (text, notice) = (markdown.get(), Some(notice.get()));
    let split = || -> crate::Result<_> {
        let options = names::options(untrusted, quiet_mentions, &allow_origins, limits)?;
        Ok(md_safe::disarm::split(text, max_chars, notice, &options)?)
    };
    detached(markdown.0.py(), text.len(), split).map_err(raised)
}
