//! A function under test, the route to its input, and what is declared about it.

use std::fmt::{self, Display};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use arbitrary::Arbitrary;
use md_gate_engine::input::{Fill, Inventor, Json, Samples};
use md_gate_engine::{Claim, Declaration, Function, Node, Outcome, OwnRule, Secrets};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A function that writes Markdown, with a way to fill its input.
///
/// | Route | Input |
/// |---|---|
/// | [`of`](Self::of) | `T: Deserialize` |
/// | [`from_samples`](Self::from_samples) | `T: Serialize + Deserialize`, with examples |
/// | [`from_arbitrary`](Self::from_arbitrary) | `T: Arbitrary + Serialize + Deserialize` |
/// | [`from_fn`](Self::from_fn) | anything else |
///
/// Each string of the input is a field, named by its path: `title`, `rows[].name`, `labels{key}`
/// for a map's keys and `labels{}` for its values. An input that is itself a string is `.`.
///
/// A declaration may name its fields by a glob, such as `rows[].*_url`, in which only `*` is
/// wild. One that names no field, or that changes nothing, is a `stale-declaration` error.
#[derive(Clone)]
#[must_use = "pass it to `register!`"]
pub struct Formatter(pub(crate) md_gate_engine::Formatter);

impl Formatter {
    /// A formatter whose input is invented from its `Deserialize` implementation.
    ///
    /// Every variant, both arms of each `Option` and `bool`, and lists of none, one, two and many
    /// are visited. URLs, dates, versions, UUIDs, paths and `serde_json::Value` need no sample.
    /// Serde hides the shape of `flatten`, `untagged` and `tag = "…"`: use
    /// [`from_samples`](Self::from_samples) for those.
    ///
    /// ```
    /// fn bullets(items: &[String]) -> String {
    ///     items.iter().map(|item| format!("- {item}\n")).collect()
    /// }
    ///
    /// let formatter = md_gate::Formatter::of("bullets", bullets);
    /// assert!(formatter.judge("[]", "Vec<String>").is_err());
    /// ```
    #[track_caller]
    pub fn of<T: ?Sized, R: Rendered>(
        name: impl Into<String>,
        render: impl Fn(&T) -> R + Send + Sync + 'static,
    ) -> Self
    where
        Box<T>: DeserializeOwned,
    {
        let inventor = Inventor::default();
        let function = Function::of(move |fill| match inventor.invent::<Box<T>>(fill) {
            Ok(input) => outcome(render(&input)),
            Err(reason) => Outcome::Unfillable(reason),
        });
        Self::new(name.into(), function)
    }

    /// A formatter whose input comes from examples. One string is replaced at a time and the
    /// others keep their values, so a branch on `kind == "bug"` is still taken.
    #[track_caller]
    pub fn from_samples<T: Serialize + DeserializeOwned, R: Rendered>(
        name: impl Into<String>,
        render: impl Fn(&T) -> R + Send + Sync + 'static,
        samples: impl IntoIterator<Item = T>,
    ) -> Self {
        let samples: Vec<_> = samples.into_iter().map(serde_json::to_value).collect();
        let render = Arc::new(render);
        let as_written = samples.iter().map(|sample| {
            let (sample, render) = (sample.as_ref().ok().cloned(), Arc::clone(&render));
            // One that does not survive JSON is reported when the input is filled.
            Box::new(move || match sample.clone().map(serde_json::from_value) {
                Some(Ok(input)) => outcome(render(&input)),
                _ => Outcome::Unfillable(String::new()),
            }) as _
        });
        let written = Vec::from_iter(samples.iter().flatten().map(Json::from));
        let as_written = as_written.collect();
        let function = Function {
            samples: as_written,
            ..sampled(
                move |input| render(input),
                move || Samples::of_values::<T>(samples),
            )
        };
        let mut formatter = Self::new(name.into(), function);
        formatter.0.secrets = Arc::new(Secrets::of_samples(&written));
        formatter
    }

    /// A formatter whose examples are made by its input's `Arbitrary` implementation.
    #[track_caller]
    pub fn from_arbitrary<T, R: Rendered>(
        name: impl Into<String>,
        render: impl Fn(&T) -> R + Send + Sync + 'static,
    ) -> Self
    where
        T: for<'a> Arbitrary<'a> + Serialize + DeserializeOwned + 'static,
    {
        Self::new(name.into(), sampled(render, Samples::of_arbitrary::<T>))
    }

    /// A formatter whose closure asks a [`Fill`] for each value by name.
    ///
    /// ```
    /// use md_safe::escape;
    ///
    /// let formatter = md_gate::Formatter::from_fn("link", |f| {
    ///     escape::link(&f.text("label"), &f.address("url")).to_string()
    /// });
    /// assert!(formatter.judge("label", "a](https://evil.invalid/)").is_ok());
    /// ```
    #[track_caller]
    pub fn from_fn<R: Rendered>(
        name: impl Into<String>,
        render: impl Fn(&Fill<'_>) -> R + Send + Sync + 'static,
    ) -> Self {
        Self::new(name.into(), Function::of(move |fill| outcome(render(fill))))
    }

    /// Declares that no outsider writes `field`, and why. Its faults are excused.
    pub fn trusted(self, field: &str, reason: &str) -> Self {
        self.declare(field, Claim::Trusted(reason.to_owned()))
    }

    /// Declares that `field` is Markdown on purpose, and why. It must still stay in its
    /// container, and leave the rest of the document alone.
    pub fn markdown(self, field: &str, reason: &str) -> Self {
        self.declare(field, Claim::Markdown(reason.to_owned()))
    }

    /// Declares that `field` is a title or a commit subject, and why. It may keep its code spans,
    /// emphasis and issue numbers, and nothing else.
    pub fn inline(self, field: &str, reason: &str) -> Self {
        self.declare(field, Claim::Inline(reason.to_owned()))
    }

    /// Declares that `field` is a URL, as [`Fill::address`] does.
    pub fn address(self, field: &str) -> Self {
        self.declare(field, Claim::Address)
    }

    /// Declares that `field` only ever holds one of `values`. Each of them is rendered.
    pub fn one_of(self, field: &str, values: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let values = values.into_iter().map(|value| value.as_ref().to_owned());
        self.declare(field, Claim::OneOf(values.collect()))
    }

    /// Declares the form that `field` must have to be shown, such as `"feat: {}"`. Values take
    /// the place of `{}`.
    pub fn wrap(self, field: &str, template: &str) -> Self {
        self.declare(field, Claim::Wrap(template.to_owned()))
    }

    /// Declares that `field` holds only the given characters and ranges, such as `"a-z0-9_-"`.
    /// It is probed with those alone.
    pub fn charset(self, field: &str, characters: &str) -> Self {
        self.declare(field, Claim::Charset(characters.to_owned()))
    }

    /// Declares the only origins, such as `"https://docs.example"`, that a value may give a
    /// link or an image. Without it an address may link anywhere on the web.
    pub fn origins(self, origins: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let origins = origins.into_iter().map(|origin| origin.as_ref().to_owned());
        self.declare("", Claim::Origins(origins.collect()))
    }

    /// Names the site that shows this formatter's Markdown, such as `"gitlab"`, in place of the
    /// run's profile.
    ///
    /// ```
    /// let note = md_gate::Formatter::from_fn("note", |f| f.text("body"));
    /// assert!(note.judge("body", "/approve").is_ok());
    /// assert!(note.profile("gitlab").judge("body", "/approve").is_err());
    /// ```
    pub fn profile(self, name: &str) -> Self {
        self.declare("", Claim::Profile(name.to_owned()))
    }

    /// Ends the check after so many calls. One that runs out reports what it has found, and fails.
    pub fn calls(mut self, most: usize) -> Self {
        self.0.budget.calls = Some(most);
        self
    }

    /// Ends the check after so many seconds. One that runs out reports what it has found, and fails.
    pub fn seconds(mut self, most: u64) -> Self {
        self.0.budget.time = Some(Duration::from_secs(most));
        self
    }

    /// Adds a rule of your own. `check` is given the root of every clean render, and its `Err`
    /// becomes an error finding under `name`.
    ///
    /// ```standalone_crate
    /// use md_gate::{Formatter, NodeKind};
    ///
    /// md_gate::register!(
    ///     Formatter::from_fn("page", |f| format!("# {}", md_safe::escape::heading(&f.text("title"))))
    ///         .rule("starts-with-heading", |document| match document.children().next() {
    ///             Some(first) if first.kind() == NodeKind::Heading => Ok(()),
    ///             _ => Err("the page has no heading".to_owned()),
    ///         })
    /// );
    /// md_gate::assert_all();
    /// ```
    pub fn rule(
        mut self,
        name: &str,
        check: impl Fn(Node<'_>) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        self.0.rules.push(OwnRule {
            name: name.to_owned(),
            check: Arc::new(check),
        });
        self
    }

    #[track_caller]
    fn new(name: String, function: Function) -> Self {
        Self(md_gate_engine::Formatter::new(name, function))
    }

    fn declare(mut self, field: &str, claim: Claim) -> Self {
        self.0.declarations.push(Declaration {
            field: field.to_owned(),
            claim,
            location: None,
        });
        self
    }
}

/// The samples are prepared on first use, as most registered formatters are not selected.
fn sampled<T: DeserializeOwned, R: Rendered>(
    render: impl Fn(&T) -> R + Send + Sync + 'static,
    samples: impl FnOnce() -> Result<Samples, String> + Send + 'static,
) -> Function {
    let samples: Box<dyn FnOnce() -> Result<Samples, String> + Send> = Box::new(samples);
    let samples = LazyLock::new(samples);
    Function::of(move |fill| match &*samples {
        Ok(samples) => {
            let typed =
                |json: Json| serde_json::from_value(json.into()).map_err(|why| why.to_string());
            let input = samples.fill(fill).and_then(typed);
            input.map_or_else(Outcome::Rejected, |input| outcome(render(&input)))
        }
        Err(reason) => Outcome::Unfillable(reason.clone()),
    })
}

impl fmt::Debug for Formatter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Formatter")
            .field("name", &self.0.name)
            .finish_non_exhaustive()
    }
}

/// What a formatter may return: `String`, `Option<String>` or `Result<String, E: Display>`.
/// `None` and `Err` mean that it rejected the input.
pub trait Rendered: sealed::Sealed {}

impl Rendered for String {}
impl Rendered for Option<String> {}
impl<E: Display> Rendered for Result<String, E> {}

fn outcome(rendered: impl Rendered) -> Outcome {
    rendered
        .into_result()
        .map_or_else(Outcome::Rejected, Outcome::Markdown)
}

mod sealed {
    use std::fmt::Display;

    pub trait Sealed {
        fn into_result(self) -> Result<String, String>;
    }

    impl Sealed for String {
        fn into_result(self) -> Result<String, String> {
            Ok(self)
        }
    }

    impl Sealed for Option<String> {
        fn into_result(self) -> Result<String, String> {
            self.ok_or_else(|| "it returned None".to_owned())
        }
    }

    impl<E: Display> Sealed for Result<String, E> {
        fn into_result(self) -> Result<String, String> {
            self.map_err(|error| error.to_string())
        }
    }
}
