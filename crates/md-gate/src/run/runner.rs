//! Calls one formatter, and reads what it writes.

use std::sync::Arc;

use arbitrary::Unstructured;
use md_gate_judge::{Alignment, Reading, Rule, Trial};

use super::call::{Call, Hang};
use super::panics::quietly;
use super::settings::Settings;
use super::watchdog::Watch;
use crate::declare::Declared;
use crate::error::Error;
use crate::fill::{Discovery, Fill, Requests, Shape};
use crate::formatter::{Formatter, Outcome};
use crate::report::Finding;

pub(super) struct Runner<'a> {
    pub(super) formatter: Arc<Formatter>,
    pub(super) declared: Declared,
    pub(super) settings: &'a Settings,
    pub(super) watch: &'a Watch,
}

/// Why a formatter cannot be examined any further.
pub(super) enum Stop {
    Hung(Hang),
    Error(Error),
}

/// What came of a call after which there can be others.
pub(super) enum Answer {
    Markdown(String),
    Rejected(String),
    Crashed(String),
    Unfillable(String),
}

impl Answer {
    pub(super) fn markdown(self) -> Option<String> {
        match self {
            Self::Markdown(markdown) => Some(markdown),
            _ => None,
        }
    }
}

/// Values for some strings of a state, by their index.
pub(super) type Values = Arc<[(usize, String)]>;

impl<'a> Runner<'a> {
    pub(super) fn new(
        formatter: &Formatter,
        settings: &'a Settings,
        watch: &'a Watch,
    ) -> Result<Self, Error> {
        Ok(Self {
            declared: Declared::of(
                &formatter.declarations,
                &formatter.name,
                &formatter.location,
            )?,
            formatter: Arc::new(formatter.clone()),
            settings,
            watch,
        })
    }

    /// Makes the first call with `shape`. `choices` takes the branches that it leaves open.
    pub(super) fn discover(
        &self,
        shape: &Shape,
        choices: Option<&[u8]>,
        padded: bool,
    ) -> Result<(Requests, Answer), Stop> {
        let requests = Requests {
            shape: shape.clone(),
            ..Requests::default()
        };
        let call = self.call(&Arc::new(requests.clone()), Arc::new([]));
        let chooser = choices.map(Unstructured::new);
        let fill = Fill::discovering(
            &self.declared,
            Discovery {
                requests,
                chooser,
                padded,
            },
        );
        let answer = self.answer(call, &fill)?;
        Ok((fill.into_requests(), answer))
    }

    pub(super) fn render(&self, requests: &Arc<Requests>, values: &Values) -> Result<Answer, Stop> {
        let fill = Fill::replaying(&self.declared, requests, values);
        Ok(
            match self.answer(self.call(requests, Arc::clone(values)), &fill)? {
                // The type took the plain value, so here it has refused this one.
                Answer::Unfillable(why) => Answer::Rejected(why),
                other => other,
            },
        )
    }

    pub(super) fn read(&self, markdown: String) -> Result<Reading, Stop> {
        let Settings {
            profile, limits, ..
        } = self.settings;
        let mut reading =
            Reading::new(markdown, *profile, limits).map_err(|limit| self.error(limit))?;
        self.ask_outside_readers(&mut reading)?;
        Ok(reading)
    }

    /// Locates the values of `trial`, for every reader.
    pub(super) fn align<'t>(
        &self,
        trial: &Trial<'_>,
        twin: Option<&'t str>,
    ) -> Result<Alignment<'t>, Stop> {
        let mut alignment =
            (trial.align(twin, &self.settings.limits)).map_err(|limit| self.error(limit))?;
        self.ask_outside_readers(alignment.inert.reading_mut())?;
        Ok(alignment)
    }

    fn ask_outside_readers(&self, reading: &mut Reading) -> Result<(), Stop> {
        let Settings {
            limits, readers, ..
        } = self.settings;
        for reader in readers {
            let html = (reader.to_html)(reading.raw()).map_err(|why| self.error(why))?;
            reading
                .add_html(&reader.name, &html, limits)
                .map_err(|limit| self.error(limit))?;
        }
        Ok(())
    }

    pub(super) fn finding(&self, field: Option<&str>, rule: Rule, observed: String) -> Finding {
        let field = field.map(str::to_owned);
        Finding::about(
            &self.formatter,
            field,
            rule,
            self.settings.level(rule),
            observed,
        )
    }

    pub(super) fn crash(&self, requests: &Arc<Requests>, values: Values, why: String) -> Finding {
        self.call(requests, values)
            .failure(why, self.settings.level(Rule::Panic))
    }

    fn call(&self, requests: &Arc<Requests>, values: Values) -> Call {
        Call {
            formatter: Arc::clone(&self.formatter),
            requests: Arc::clone(requests),
            values,
        }
    }

    fn answer(&self, call: Call, fill: &Fill<'_>) -> Result<Answer, Stop> {
        let render = || quietly(|| (self.formatter.render)(fill)).unwrap_or_else(Outcome::Crashed);
        let outcome = match self.formatter.shut_down {
            Some(_) => render(),
            None => self.watch.during(call.clone(), render),
        };
        Ok(match outcome {
            Outcome::Markdown(markdown) => Answer::Markdown(markdown),
            Outcome::Rejected(why) => Answer::Rejected(why),
            Outcome::Crashed(why) => Answer::Crashed(why),
            Outcome::Unfillable(why) => Answer::Unfillable(why),
            Outcome::Hung(observed) => return Err(Stop::Hung(Hang { call, observed })),
            Outcome::CannotRun(error) => return Err(Stop::Error(error)),
        })
    }

    pub(super) fn error(&self, cause: impl std::fmt::Display) -> Stop {
        let Formatter { location, name, .. } = &*self.formatter;
        Stop::Error(Error::at(
            format_args!("{location}: formatter `{name}`"),
            cause,
        ))
    }
}
