//! The module `md_safe._native`. `_native.pyi` has its types.

mod page;
mod text;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

use crate::names;
use page::{Fields, Page};
use text::{Str, Text, detached, raised};

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Escaper, Fields, clip, disarm, split, strip_controls, table};
}

#[pyclass(subclass, module = "md_safe._native")]
struct Escaper(md_safe::Escaper);

#[pymethods]
impl Escaper {
    // A subclass chooses its own arguments, and then calls `__init__`.
    #[new]
    #[pyo3(signature = (*_args, **_kwargs))]
    fn new(_args: &Bound<'_, PyTuple>, _kwargs: Option<&Bound<'_, PyDict>>) -> Self {
        Self(md_safe::Escaper::new(md_safe::Target::Any))
    }

    fn __init__(&mut self, target: &str) -> PyResult<()> {
        self.0 = names::escaper(target).map_err(raised)?;
        Ok(())
    }

    /// Writes each value for its place in `template`, which is a format string or a t-string.
    #[pyo3(signature = (template, /, *args, **kwargs))]
    fn format<'py>(
        &self,
        template: &Bound<'py, PyAny>,
        args: &Bound<'py, PyTuple>,
        kwargs: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Str<'py>> {
        let mut page = Page::new(self.0);
        page.push_template(template, args, kwargs)?;
        page.rendered(template.py())
    }

    /// Values or fragments, with your own Markdown between them.
    fn join<'py>(&self, separator: &Str<'py>, items: &Bound<'py, PyAny>) -> PyResult<Str<'py>> {
        let mut page = Page::new(self.0);
        page.push_joined(separator, items)?;
        page.rendered(items.py())
    }

    /// A template's value that keeps its code spans, emphasis and issue numbers, as `inline` does.
    fn title<'py>(&self, value: Text<'py>) -> PyResult<Str<'py>> {
        Page::of(self.0, &value, |it| Ok(self.0.title(it)))
    }

    /// A template's value of plain text whose line breaks show, in a cell too.
    fn lines<'py>(&self, value: Text<'py>) -> PyResult<Str<'py>> {
        Page::of(self.0, &value, |it| Ok(self.0.lines(it)))
    }

    /// A value that is Markdown on purpose. It does not fetch, ping or leave its place.
    fn markdown<'py>(&self, body: Text<'py>) -> PyResult<Str<'py>> {
        Page::of(self.0, &body, |it| Ok(self.0.markdown(it)))
    }

    /// A stand-in for a value or a fragment, to put in any string that then goes to `finish`.
    fn mark(&self, value: &Bound<'_, PyAny>) -> PyResult<String> {
        if value.is_exact_instance_of::<PyString>() {
            return Ok(self.0.mark(value.extract::<Text<'_>>()?.get()));
        }
        let mut page = Page::new(self.0);
        page.push(value)?;
        Ok(self.0.mark(&page.markdown))
    }

    /// Writes each marked value of `page` for its place. All else in it is trusted.
    fn finish<'py>(&self, page: Text<'py>) -> PyResult<Str<'py>> {
        Page::of(self.0, &page, |it| self.0.finish(it))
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
fn table(target: &str, rows: Vec<Vec<Text<'_>>>, align: Vec<String>) -> PyResult<String> {
    let rows = Vec::from_iter(rows.iter().map(|row| row.iter().map(Text::get).collect()));
    crate::table::table(target, &rows, &align).map_err(raised)
}

/// The arguments of [`names::options`].
type Settings = (String, bool, bool, Vec<String>, [Option<usize>; 3]);

fn options(it: &Settings) -> crate::Result<md_safe::disarm::Options> {
    names::options(&it.0, it.1, it.2, &it.3, it.4)
}

#[pyfunction]
fn disarm(markdown: Text<'_>, settings: Settings) -> PyResult<(String, bool, bool)> {
    let text = markdown.get();
    let disarm = || -> crate::Result<_> {
        let options = options(&settings)?;
        let safe = md_safe::disarm::disarm(text, &options)?;
        let (link, image) = (safe.disarmed_link(), safe.disarmed_image());
        Ok((safe.into_text(), link, image))
    };
    detached(markdown.0.py(), text.len(), disarm).map_err(raised)
}

#[pyfunction]
fn split(
    markdown: Text<'_>,
    page: Option<&Bound<'_, Page>>,
    max_chars: usize,
    notice: Text<'_>,
    settings: Settings,
) -> PyResult<Vec<String>> {
    let (text, notice) = (markdown.get(), Some(notice.get()));
    let page = page.map(|it| &it.get().markdown);
    let split = || -> crate::Result<_> {
        let options = options(&settings)?;
        Ok(match page {
            Some(page) => page.split(max_chars, notice, &options)?,
            None => md_safe::disarm::split(text, max_chars, notice, &options)?,
        })
    };
    detached(markdown.0.py(), text.len(), split).map_err(raised)
}
