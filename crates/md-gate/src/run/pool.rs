//! Tries one probe in many fields with one render, and foresees what it would do in each alone.

use std::sync::{Arc, OnceLock};

use md_gate_judge::{Fault, Markup, Reading};

use super::frame::Frame;
use super::runner::{Runner, Stop};
use super::target::{Input, Target, Twins};
use crate::probe::Probe;

/// A pool that tells nothing is split into this many, unless they would be single fields.
pub(super) const PARTS: usize = 16;

/// What a probe will do in one field.
#[derive(Clone, Default)]
pub(super) enum Forecast {
    #[default]
    Unknown,
    Sound,
    /// Sound only because the field is declared to hold Markdown.
    Excused,
    Faulty(Box<[Fault]>),
}

/// Several strings of one state, none of which steers how another is written.
pub(super) struct Pool {
    pub(super) target: Target,
    /// Its members are known to let something through, so that judging them together is in vain.
    pub(super) is_leaky: bool,
    twins: Twins,
    frame: OnceLock<Frame>,
    /// Each member by itself, on the pool's clean render.
    members: OnceLock<Vec<Target>>,
    smaller: Vec<Option<Pool>>,
}

impl Pool {
    pub(super) fn new(runner: &Runner<'_>, target: Target, is_leaky: bool) -> Result<Self, Stop> {
        let mut smaller = Vec::new();
        for first in (0..PARTS).filter(|_| target.parts.len() >= 2 * PARTS) {
            let parts = target.parts.iter().skip(first).step_by(PARTS).cloned();
            let part = Target::new(runner, &target.state, parts.collect())?.ok();
            smaller.push(
                part.map(|part| Self::new(runner, part, is_leaky))
                    .transpose()?,
            );
        }
        Ok(Self {
            target,
            is_leaky,
            twins: Twins::default(),
            frame: OnceLock::new(),
            members: OnceLock::new(),
            smaller,
        })
    }

    /// One forecast for each member.
    pub(super) fn foresee(
        &self,
        runner: &Runner<'_>,
        probe: &Probe,
    ) -> Result<Vec<Forecast>, Stop> {
        // With every value blank a formatter may leave out the whole row, and its debris with it.
        let mut forecasts = match probe.is_blank() {
            true => vec![Forecast::Unknown; self.target.parts.len()],
            false => self.try_together(runner, probe)?,
        };
        for (first, pool) in self.smaller.iter().enumerate() {
            let own = || forecasts.iter().skip(first).step_by(PARTS);
            if let Some(pool) = pool
                && own().any(|forecast| matches!(forecast, Forecast::Unknown))
            {
                let closer = match probe.is_blank() {
                    true => pool.try_together(runner, probe)?,
                    false => pool.foresee(runner, probe)?,
                };
                let own = forecasts.iter_mut().skip(first).step_by(PARTS);
                own.zip(closer)
                    .for_each(|(forecast, closer)| *forecast = closer);
            }
        }
        Ok(forecasts)
    }

    fn try_together(&self, runner: &Runner<'_>, probe: &Probe) -> Result<Vec<Forecast>, Stop> {
        let (target, count) = (&self.target, self.target.parts.len());
        let inputs: Vec<Input> = (0..count).map(|part| target.input(part, probe)).collect();
        let mut forecasts = vec![Forecast::Unknown; count];
        let Some(markdown) = target.render(runner, &inputs)?.markdown() else {
            return Ok(forecasts);
        };
        let twin = || target.twin(runner, &inputs, &self.twins);

        // All at once, the values may pass a limit that none passes alone.
        let is_text = runner.declared.markup(target.field()) == Markup::Text;
        if is_text && let Ok(hostile) = runner.read(markdown.clone()) {
            if target.shows_faithfully(runner, &inputs, &hostile) {
                return Ok(vec![Forecast::Sound; count]);
            }
            if !self.is_leaky
                && let Some(shown) = target.showings_if_sound(runner, &inputs, &hostile, twin()?)
            {
                let usual = self.frame().times_shown(count);
                for (member, forecast) in forecasts.iter_mut().enumerate() {
                    if shown[member] >= usual[member].max(1) || probe.is_blank() {
                        *forecast = Forecast::Sound;
                    }
                }
            }
        }

        let is_unknown = |forecast: &Forecast| matches!(forecast, Forecast::Unknown);
        let Some(pieces) = (forecasts.iter().any(is_unknown))
            .then(|| self.frame().split(&markdown))
            .flatten()
        else {
            return Ok(forecasts);
        };
        let twin = twin()?;
        let twin_pieces = twin.as_deref().and_then(|twin| self.frame().split(twin));
        let open = forecasts.iter_mut().enumerate();
        for (member, forecast) in open.filter(|(_, forecast)| is_unknown(forecast)) {
            let twin = (twin_pieces.as_ref()).and_then(|it| self.frame().with_only(member, it));
            if let Some(markdown) = self.frame().with_only(member, &pieces)
                && (twin.is_some() || probe.is_blank())
                && let Ok(hostile) = runner.read(markdown)
            {
                *forecast = self.alone(runner, member, &inputs, &hostile, twin)?;
            }
        }
        Ok(forecasts)
    }

    fn alone(
        &self,
        runner: &Runner<'_>,
        member: usize,
        inputs: &[Input],
        hostile: &Reading,
        twin: Option<String>,
    ) -> Result<Forecast, Stop> {
        let members = (self.members).get_or_init(|| self.target.each_part().collect());
        let twin = || Ok(twin.map(Arc::from));
        let judgement =
            members[member].judge_render(runner, &inputs[member..=member], hostile, twin)?;
        Ok(match (judgement.faults.is_empty(), judgement.excused) {
            (true, false) => Forecast::Sound,
            (true, true) => Forecast::Excused,
            (false, _) => Forecast::Faulty(judgement.faults.into()),
        })
    }

    fn frame(&self) -> &Frame {
        self.frame.get_or_init(|| {
            let Target { parts, clean, .. } = &self.target;
            let value = |part: usize| {
                parts[part]
                    .template
                    .holding(&self.target.string(part).markers.head)
            };
            let members = clean.markers().iter().cloned().zip((0..).map(value));
            Frame::new(clean.reading().raw(), members)
        })
    }
}
