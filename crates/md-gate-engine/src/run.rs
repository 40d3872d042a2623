//! Calls one formatter within its budget, and reads what it writes.

use std::borrow::Cow;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use md_gate_judge::{Alignment, Level, LimitExceeded, Reading, Rule, Syntax, Trial};

use crate::budget::{Budget, Cut};
use crate::declare::{Declaration, Declared};
use crate::error::Error;
use crate::formatter::Formatter;
use crate::hangs::Hangs;
use crate::host::{Order, Outcome, Reply};
use crate::input::{Requests, Scouting, Shape};
use crate::meter::Meter;
use crate::report::Finding;
use crate::settings::{Rendered, Settings};
use crate::trace::{Code, Trace};

/// Values of more bytes than this are the gate's doing if the output is too long.
const LONG_PROBE: usize = 64;

pub(crate) struct Run<'a> {
    pub(crate) formatter: &'a Formatter,
    pub(crate) declared: Declared,
    pub(crate) settings: Cow<'a, Settings>,
    pub(crate) meter: &'a Meter,
    pub(crate) hangs: Hangs,
    /// A crash that took along the knowledge of which branches led to it.
    pub(crate) crash_of_unknown_shape: OnceLock<Finding>,
    /// It only tells what a declaration is good for, so nobody hears of its progress.
    pub(crate) is_aside: bool,
    started: Instant,
}

/// Why a formatter cannot be examined any further.
pub(crate) enum Stop {
    Cut(Cut),
    /// It does not work at all. The other formatters are still examined.
    Broken(Error, Box<Finding>),
    Error(Error),
}

/// What came of a call after which there can be others.
#[derive(Clone)]
pub(crate) enum Answer {
    Markdown(String),
    Rejected(String),
    Refused(String),
    Crashed(String),
    Unfillable(String),
}

impl Stop {
    /// For work that has nothing to show if it is cut off.
    pub(crate) fn into_error(self) -> (Error, Option<Finding>) {
        match self {
            Self::Cut(cut) => (Error::new(cut.blocker().observed), None),
            Self::Broken(error, finding) => (error, Some(*finding)),
            Self::Error(error) => (error, None),
        }
    }
}

impl Answer {
    pub(crate) fn markdown(self) -> Option<String> {
        match self {
            Self::Markdown(markdown) => Some(markdown),
            _ => None,
        }
    }
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        formatter: &'a Formatter,
        settings: &'a Settings,
        meter: &'a Meter,
    ) -> Result<Self, Error> {
        let declared = formatter.declared()?;
        Ok(Self {
            settings: settings.under(declared.profile),
            declared,
            formatter,
            meter,
            hangs: Hangs::new(settings.limits.render_time),
            crash_of_unknown_shape: OnceLock::new(),
            is_aside: false,
            started: Instant::now(),
        })
    }

    /// A run on the same budget, as if `declaration` had not been made.
    pub(crate) fn without(&self, declaration: &Declaration) -> Result<Run<'_>, Stop> {
        let Formatter { name, location, .. } = self.formatter;
        let mut others = self.formatter.declarations.clone();
        others.retain(|each| each != declaration);
        Ok(Run {
            declared: Declared::of(&others, name, location).map_err(Stop::Error)?,
            is_aside: true,
            started: self.started,
            ..Run::new(self.formatter, &self.settings, self.meter).map_err(Stop::Error)?
        })
    }

    /// Makes the first call with `shape`. `choices` takes the branches that it leaves open.
    /// A marker is five letters long. If that is refused, longer strings are tried.
    pub(crate) fn discover(
        &self,
        shape: &Shape,
        choices: Option<&[u8]>,
    ) -> Result<(Arc<Requests>, Answer), Stop> {
        let blank = Arc::new(Requests {
            shape: shape.clone(),
            ..Requests::default()
        });
        let call = |padded: bool| {
            let order = Order::Discover {
                requests: Arc::clone(&blank),
                choices: choices.map(Vec::from),
                padded,
            };
            let (answer, asked, _) = self.answer(&order)?;
            if let (Answer::Crashed(why), None, Some(_), true) = (&answer, &asked, choices, padded)
            {
                let why = format!("with several branches taken at once, {why}");
                (self.crash_of_unknown_shape).get_or_init(|| self.crash(&blank, Vec::new(), why));
            }
            Ok((asked.map_or_else(|| Arc::clone(&blank), Arc::new), answer))
        };
        let short = call(false)?;
        let strings = &short.0.strings;
        if (!matches!(short.1, Answer::Markdown(_) | Answer::Unfillable(_)) || short.0.is_refused)
            && (strings.is_empty() || strings.iter().any(|string| !string.is_sampled))
            && let long @ (_, Answer::Markdown(_)) = call(true)?
            && !long.0.is_refused
        {
            return Ok(long);
        }
        Ok(short)
    }

    /// One call that tells whether `shape` is worth a visit.
    pub(crate) fn scout(
        &self,
        shape: Shape,
        padded: bool,
        scouting: Scouting,
    ) -> Result<(Arc<Requests>, Answer, Trace), Stop> {
        let requests = Arc::new(Requests {
            shape,
            scouting: Some(scouting),
            ..Requests::default()
        });
        let order = Order::Discover {
            requests: Arc::clone(&requests),
            choices: None,
            padded,
        };
        let (answer, asked, trace) = self.answer(&order)?;
        Ok((
            asked.map_or(requests, Arc::new),
            answer,
            trace.unwrap_or_default(),
        ))
    }

    /// Whether shapes are sought beyond the arms of the input.
    pub(crate) fn explores(&self) -> bool {
        !self.settings.is_replay && !self.is_aside
    }

    pub(crate) fn budget(&self) -> Budget {
        let own = self.settings.budget.or(self.formatter.budget);
        own.or(self.settings.usual_budget)
    }

    /// The formatter's code, if this run follows it.
    pub(crate) fn code(&self) -> Option<&'a Code> {
        self.formatter.code.as_deref().filter(|_| self.explores())
    }

    pub(crate) fn render_sample(&self, index: usize) -> Result<Answer, Stop> {
        Ok(self.answer(&Order::Sample(index))?.0)
    }

    /// Gives `values` to the strings with those indexes, and leaves the others at rest.
    pub(crate) fn render(
        &self,
        requests: &Arc<Requests>,
        mut values: Vec<(usize, String)>,
    ) -> Result<Answer, Stop> {
        values.sort_by_key(|(index, _)| *index);
        let order = Order::Render(Arc::clone(requests), values.into());
        Ok(match self.answer(&order)?.0 {
            // The type took the plain value, so here it has refused this one.
            Answer::Unfillable(why) => Answer::Rejected(why),
            other => other,
        })
    }

    pub(crate) fn read(&self, markdown: String) -> Result<Reading, Stop> {
        let Settings {
            profile, limits, ..
        } = &*self.settings;
        let syntax = match self.settings.is_replaced() {
            true => Syntax::from(*profile).without_readers(),
            false => Syntax::from(*profile),
        };
        let mut reading =
            Reading::new(markdown, syntax, limits).map_err(|limit| self.error(limit))?;
        self.ask_outside_readers(&mut reading)?;
        Ok(reading)
    }

    /// Locates the values of `trial`, for every reader.
    pub(crate) fn align<'t>(
        &'t self,
        trial: &Trial<'_>,
        twin: Option<&'t str>,
        kept: &str,
    ) -> Result<Alignment<'t>, Stop> {
        let alignment = trial.align_between(kept, twin, &self.settings.limits);
        let mut alignment = alignment.map_err(|limit| self.error(limit))?;
        self.ask_outside_readers(alignment.inert.reading_mut())?;
        alignment.ask_outside_readers = Box::new(|it| self.ask_outside_readers(it).ok());
        Ok(alignment)
    }

    fn ask_outside_readers(&self, reading: &mut Reading) -> Result<(), Stop> {
        self.heed_interrupt()?;
        for reader in &self.settings.readers {
            let rendered = (reader.render)(reading.raw());
            self.heed_interrupt()?;
            let added = match rendered.map_err(|why| self.error(why))? {
                Rendered::Html(html) => {
                    reading.add_html(&reader.name, &html, &self.settings.limits)
                }
                Rendered::Refused(why) => reading.add_refusal(&reader.name, &why),
            };
            added.map_err(|limit| self.error(limit))?;
        }
        Ok(())
    }

    pub(crate) fn is_error(&self, rule: Rule) -> bool {
        self.settings.level(rule) == Level::Error
    }

    pub(crate) fn finding(&self, field: Option<&str>, rule: Rule, observed: String) -> Finding {
        let (field, level) = (field.map(str::to_owned), self.settings.level(rule));
        Finding::about(self.formatter, field, rule, level, observed)
    }

    pub(crate) fn crash(
        &self,
        requests: &Arc<Requests>,
        values: Vec<(usize, String)>,
        why: String,
    ) -> Finding {
        let order = Order::Render(Arc::clone(requests), values.into());
        Finding::of_crash(
            self.formatter,
            &order,
            self.settings.level(Rule::Panic),
            why,
        )
    }

    fn answer(&self, order: &Order) -> Result<(Answer, Option<Requests>, Option<Trace>), Stop> {
        if self.hangs.has_given_up(order) {
            return Ok((Answer::Rejected("it hung too often".to_owned()), None, None));
        }
        self.heed_interrupt()?;
        (self.meter)
            .spend(self.budget(), self.started)
            .map_err(Stop::Cut)?;
        let Reply {
            outcome,
            requests,
            trace,
        } = self.formatter.host.call(order, &self.declared);
        // The signal may have ended the formatter's process too, which is no crash of its own.
        self.heed_interrupt()?;

        let limit = self.settings.limits.output_bytes;
        let too_long = || LimitExceeded::OutputBytes(limit).to_string();
        let is_long_probe = || {
            let lengths = order.values().into_iter().map(|(_, value)| value.len());
            lengths.sum::<usize>() > LONG_PROBE
        };
        let answer = match outcome {
            Outcome::Markdown(markdown) if markdown.len() > limit && is_long_probe() => {
                Answer::Rejected(too_long())
            }
            Outcome::TooLong if is_long_probe() => Answer::Rejected(too_long()),
            Outcome::TooLong => Answer::Crashed(too_long()),
            Outcome::Markdown(markdown) => Answer::Markdown(markdown),
            Outcome::Rejected(why) => Answer::Rejected(why),
            Outcome::Refused(text) => Answer::Refused(text),
            Outcome::Crashed(why) => Answer::Crashed(why),
            Outcome::Unfillable(why) => Answer::Unfillable(why),
            Outcome::Hung(why) => {
                self.hangs.note(order);
                Answer::Crashed(why)
            }
            Outcome::CannotRun(error) => return Err(Stop::Error(error)),
        };
        Ok((answer, requests, trace))
    }

    fn heed_interrupt(&self) -> Result<(), Stop> {
        match self.settings.interrupt.load(Ordering::Relaxed) {
            true => Err(Stop::Cut(Cut::Interrupted)),
            false => Ok(()),
        }
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Stop {
        Stop::Error(self.named_error(cause))
    }

    pub(crate) fn named_error(&self, cause: impl std::fmt::Display) -> Error {
        let Formatter { location, name, .. } = self.formatter;
        Error::at(format_args!("{location}: formatter `{name}`"), cause)
    }
}
