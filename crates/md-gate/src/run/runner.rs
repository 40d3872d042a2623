//! Calls one formatter, and reads what it writes.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use md_gate_judge::{Alignment, LimitExceeded, Reading, Rule, Trial};

use super::call::Call;
use super::hangs::Hangs;
pub(super) use super::order::Values;
use super::order::{Order, Reply};
use super::renderers::Renderers;
use super::settings::Settings;
use super::watchdog::Watch;
use crate::child::Isolation;
use crate::declare::Declared;
use crate::error::Error;
use crate::fill::{Requests, Shape};
use crate::formatter::{Formatter, Outcome};
use crate::report::Finding;

/// Values of more bytes than this are the gate's doing if the output is too long.
const LONG_PROBE: usize = 64;

pub(super) struct Runner<'a> {
    pub(super) formatter: Arc<Formatter>,
    pub(super) declared: Declared,
    pub(super) settings: Cow<'a, Settings>,
    pub(super) watch: &'a Watch,
    pub(super) hangs: Hangs,
    /// A crash that took along the knowledge of which branches led to it.
    pub(super) crash_of_unknown_shape: OnceLock<Finding>,
    renderers: Option<Renderers>,
}

/// Why a formatter cannot be examined any further.
pub(super) enum Stop {
    /// It does not work at all. The other formatters are still examined.
    Broken(Error, Box<Finding>),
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

impl<'a> Runner<'a> {
    pub(super) fn new(
        formatter: &Formatter,
        settings: &'a Settings,
        watch: &'a Watch,
    ) -> Result<Self, Error> {
        let time_limit = settings.limits.render_time;
        let renderers = match &settings.isolation {
            Isolation::Renderers(relaunch) if !formatter.is_a_process() => {
                Some(Renderers::new(relaunch, formatter, time_limit))
            }
            _ => None,
        };
        let declared = Declared::of(
            &formatter.declarations,
            &formatter.name,
            &formatter.location,
        )?;
        Ok(Self {
            settings: settings.under(declared.profile),
            declared,
            formatter: Arc::new(formatter.clone()),
            watch,
            hangs: Hangs::new(time_limit),
            crash_of_unknown_shape: OnceLock::new(),
            renderers,
        })
    }

    /// Makes the first call with `shape`. `choices` takes the branches that it leaves open.
    pub(super) fn discover(
        &self,
        shape: &Shape,
        choices: Option<&[u8]>,
        padded: bool,
    ) -> Result<(Requests, Answer), Stop> {
        let requests = Arc::new(Requests {
            shape: shape.clone(),
            ..Requests::default()
        });
        let order = Order::Discover {
            requests: Arc::clone(&requests),
            choices: choices.map(Vec::from),
            padded,
        };
        let (answer, asked) = self.answer(self.call(&requests, Arc::default()), &order)?;
        // Padded strings are the second try.
        if let (Answer::Crashed(why), None, Some(_), true) = (&answer, &asked, choices, padded) {
            let why = format!("with several branches taken at once, {why}");
            (self.crash_of_unknown_shape)
                .get_or_init(|| self.crash(&requests, Arc::default(), why));
        }
        Ok((asked.unwrap_or_else(|| Requests::clone(&requests)), answer))
    }

    pub(super) fn render_sample(&self, index: usize) -> Result<Answer, Stop> {
        let call = self.call(&Arc::default(), Arc::default());
        Ok(self.answer(call, &Order::Sample(index))?.0)
    }

    pub(super) fn render(&self, requests: &Arc<Requests>, values: &Values) -> Result<Answer, Stop> {
        let order = Order::Render(Arc::clone(requests), Arc::clone(values));
        Ok(
            match self
                .answer(self.call(requests, Arc::clone(values)), &order)?
                .0
            {
                // The type took the plain value, so here it has refused this one.
                Answer::Unfillable(why) => Answer::Rejected(why),
                other => other,
            },
        )
    }

    pub(super) fn read(&self, markdown: String) -> Result<Reading, Stop> {
        let Settings {
            profile, limits, ..
        } = &*self.settings;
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
        } = &*self.settings;
        for reader in readers {
            let html = (reader.to_html)(reading.raw()).map_err(|why| self.error(why))?;
            reading
                .add_html(&reader.name, &html, limits)
                .map_err(|limit| self.error(limit))?;
        }
        Ok(())
    }

    /// Whether the next piece of work is past a tool's budget, and so is to be left undone.
    pub(super) fn cuts_off(&self) -> bool {
        self.formatter
            .tool
            .as_ref()
            .is_some_and(|tool| tool.cuts_off())
    }

    /// Whether calls are so dear that arms which write a value alike are probed as one.
    pub(super) fn is_sparing(&self) -> bool {
        self.formatter.tool.is_some() && !self.settings.exhaustive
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

    fn answer(&self, call: Call, order: &Order) -> Result<(Answer, Option<Requests>), Stop> {
        if self.hangs.has_given_up(|| call.fields()) {
            return Ok((Answer::Rejected("it hung too often".to_owned()), None));
        }
        let Reply { outcome, requests } = self.ask(&call, order)?;
        let limit = self.settings.limits.output_bytes;
        let too_long = || LimitExceeded::OutputBytes(limit).to_string();
        let is_long_probe = || {
            call.values
                .iter()
                .map(|(_, value)| value.len())
                .sum::<usize>()
                > LONG_PROBE
        };
        let answer = match outcome {
            Outcome::Markdown(markdown) if markdown.len() > limit && is_long_probe() => {
                Answer::Rejected(too_long())
            }
            Outcome::TooLong if is_long_probe() => Answer::Rejected(too_long()),
            Outcome::TooLong => Answer::Crashed(too_long()),
            Outcome::Markdown(markdown) => Answer::Markdown(markdown),
            Outcome::Rejected(why) => Answer::Rejected(why),
            Outcome::Crashed(why) => Answer::Crashed(why),
            Outcome::Unfillable(why) => Answer::Unfillable(why),
            Outcome::Hung(why) => {
                self.hangs.note(call.fields());
                Answer::Crashed(why)
            }
            Outcome::CannotRun(error) => return Err(Stop::Error(error)),
        };
        Ok((answer, requests))
    }

    fn ask(&self, call: &Call, order: &Order) -> Result<Reply, Stop> {
        self.watch.count_render();
        let here = || order.carry_out(&self.formatter, &self.declared);
        match &self.renderers {
            Some(renderers) => renderers
                .ask(order)
                .map_err(|why| self.error(format_args!("cannot be run in a child process: {why}"))),
            None if self.formatter.is_a_process() => Ok(here()),
            None => Ok(self.watch.during(call.clone(), here)),
        }
    }

    pub(super) fn error(&self, cause: impl std::fmt::Display) -> Stop {
        Stop::Error(self.named_error(cause))
    }

    pub(super) fn named_error(&self, cause: impl std::fmt::Display) -> Error {
        let Formatter { location, name, .. } = &*self.formatter;
        Error::at(format_args!("{location}: formatter `{name}`"), cause)
    }
}
