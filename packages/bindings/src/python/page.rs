//! Builds a template from Python's objects. `_template.py` reads format strings and t-strings.

use md_safe::{Escaper, Markdown};
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyInt, PyString, PyTuple};

use super::text::{Str, Text, detached, raised};

/// What a Python `Markdown` keeps beside its string, to be written again for another place.
#[pyclass(frozen, module = "md_safe._native")]
pub(super) struct Page {
    pub(super) markdown: Markdown,
    md: Escaper,
    /// About how many bytes it holds.
    size: usize,
}

/// Each piece of a template's own text, and the key of the field that follows it.
#[pyclass(frozen, module = "md_safe._native")]
pub(super) struct Fields(Vec<(String, Option<Py<PyAny>>)>);

#[pymethods]
impl Fields {
    #[new]
    fn new(fields: Vec<(Text<'_>, Option<Py<PyAny>>)>) -> Self {
        let each = fields.into_iter();
        Self(
            each.map(|(text, key)| (text.get().to_owned(), key))
                .collect(),
        )
    }
}

/// What `_template.py` defines.
#[derive(FromPyObject)]
struct Helpers {
    #[pyo3(attribute("Markdown"))]
    markdown: Py<PyAny>,
    new_str: Py<PyAny>,
    fields: Py<PyAny>,
    any_fields: Py<PyAny>,
    parts: Py<PyAny>,
}

fn helpers(py: Python<'_>) -> PyResult<&Helpers> {
    static HELPERS: PyOnceLock<Helpers> = PyOnceLock::new();
    HELPERS.get_or_try_init(py, || py.import("md_safe._template")?.extract())
}

#[pymethods]
impl Page {
    #[getter]
    fn target(&self) -> &'static str {
        crate::names::name(self.md)
    }
}

impl Page {
    pub(super) fn new(md: Escaper) -> Self {
        let markdown = md.trusted("");
        Self {
            markdown,
            md,
            size: 0,
        }
    }

    /// What `make` makes of one text.
    pub(super) fn of<'py>(
        md: Escaper,
        text: &Text<'py>,
        make: impl FnOnce(&str) -> Result<Markdown, md_safe::Error>,
    ) -> PyResult<Str<'py>> {
        let (markdown, size) = (make(text.get()).map_err(raised)?, text.get().len());
        Self { markdown, md, size }.rendered(text.0.py())
    }

    pub(super) fn push_template(
        &mut self,
        template: &Bound<'_, PyAny>,
        args: &Bound<'_, PyTuple>,
        kwargs: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<()> {
        let py = template.py();
        let Helpers {
            fields, any_fields, ..
        } = helpers(py)?;
        let is_plain = template.is_exact_instance_of::<PyString>();
        let fields = if is_plain { fields } else { any_fields }
            .bind(py)
            .call1((template,))?;
        for (text, key) in &fields.cast::<Fields>()?.get().0 {
            self.markdown.push_trusted(text);
            let Some(key) = key.as_ref().map(|it| it.bind(py)) else {
                continue;
            };
            let value = if key.is_exact_instance_of::<PyInt>() {
                args.get_item(key.extract()?).map_err(|_| {
                    let count = args.len();
                    PyIndexError::new_err(format!(
                        "the template has a field {key}, but {count} values"
                    ))
                })?
            } else {
                let kwargs = kwargs.map_or_else(|| PyDict::new(py), Bound::clone);
                match key.is_exact_instance_of::<PyString>() {
                    true => kwargs.as_any().get_item(key)?,
                    false => key.call1((args, kwargs))?,
                }
            };
            self.push(&value)?;
        }
        Ok(())
    }

    pub(super) fn push_joined(
        &mut self,
        between: &Str<'_>,
        items: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        if items.is_instance_of::<PyString>() {
            return Err(PyTypeError::new_err("items is a string: put it in a list"));
        }
        let items = items.try_iter()?.collect::<PyResult<Vec<_>>>()?;
        // As in `Escaper::join`, an empty item among lines that are fragments is a blank line.
        let markdown = helpers(between.py())?.markdown.bind(between.py());
        let separator: Text<'_> = between.as_any().extract()?;
        let is_layout = separator.get().contains('\n')
            && separator.get().bytes().all(|it| b" >\r\n".contains(&it))
            && (items.iter()).any(|it| it.is_instance(markdown).unwrap_or(false));
        for (at, item) in items.iter().enumerate() {
            if at > 0 {
                self.push_own(between)?;
            }
            let is_plain = item.is_exact_instance_of::<PyString>();
            if !(is_layout && (item.is_none() || is_plain && item.is_empty()?)) {
                self.push(item)?;
            }
        }
        Ok(())
    }

    pub(super) fn push(&mut self, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let py = value.py();
        if value.is_exact_instance_of::<PyString>()
            || value.is_exact_instance_of::<PyInt>()
            || value.is_none()
        {
            let text: Text<'_> = value.extract()?;
            self.size += text.get().len();
            self.markdown.push(text.get());
        } else if value.is_instance(helpers(py)?.markdown.bind(py))? {
            self.push_own(value)?;
        } else {
            for part in helpers(py)?.parts.bind(py).call1((value,))?.try_iter()? {
                self.push(&part?)?;
            }
        }
        Ok(())
    }

    /// A fragment, or a string that the program trusts.
    fn push_own(&mut self, text: &Bound<'_, PyAny>) -> PyResult<()> {
        let page = match text.is_exact_instance_of::<PyString>() {
            true => None,
            false => text.getattr_opt(intern!(text.py(), "_page"))?,
        };
        match page.as_ref().and_then(|it| it.cast::<Self>().ok()) {
            Some(page) => {
                self.size += page.get().size;
                self.markdown.push(&page.get().markdown);
            }
            None => self
                .markdown
                .push_trusted(text.extract::<Text<'_>>()?.get()),
        }
        Ok(())
    }

    pub(super) fn rendered(self, py: Python<'_>) -> PyResult<Str<'_>> {
        let text = detached(py, self.size, || self.markdown.render()).map_err(raised)?;
        let Helpers {
            markdown, new_str, ..
        } = helpers(py)?;
        let result = new_str.bind(py).call1((markdown, text))?;
        result.setattr(intern!(py, "_page"), self)?;
        Ok(result.cast_into()?)
    }
}
