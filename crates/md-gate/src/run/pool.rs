//! Tries one probe in many fields with one render, and foresees what it would do in each alone.

use std::sync::{Arc, OnceLock};

use md_gate_judge::{Fault, Markup, Reading};

use super::cleared::Memory;
use super::frame::Frame;
use super::runner::{Runner, Stop};
use super::target::{Input, Target, Twins};
use crate::probe::{LONG_LINE, LONGEST, Probe};

/// A pool that tells nothing is split into this many, unless they would be single fields.
const PARTS: usize = 16;
/// A pool is split at once if a probe would put more bytes than this into one render.
const MOST_BYTES: usize = 512 << 10;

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

impl Forecast {
    pub(super) fn is_sound(&self) -> bool {
        matches!(self, Self::Sound)
    }
}

/// Several strings of one state, none of which steers how another is written.
pub(super) struct Pool<'a> {
    pub(super) target: Target,
    /// Its members are known to let something through, so that judging them together is in vain.
    pub(super) is_leaky: bool,
    /// No member is cut, wrapped or moved for its length.
    keeps_long_values: bool,
    memory: Option<Memory<'a>>,
    twins: Twins,
    frame: OnceLock<Frame>,
    /// Each member by itself, on the pool's clean render.
    members: OnceLock<Vec<Target>>,
    /// Each is made when it is first needed.
    smaller: Vec<OnceLock<Option<Pool<'a>>>>,
}

impl<'a> Pool<'a> {
    pub(super) fn new(
        runner: &Runner<'_>,
        target: Target,
        is_leaky: bool,
        memory: Option<Memory<'a>>,
    ) -> Result<Self, Stop> {
        let parts = if target.parts.len() >= 2 * PARTS {
            PARTS
        } else {
            0
        };
        let mut pool = Self {
            target,
            is_leaky,
            keeps_long_values: false,
            memory,
            twins: Twins::default(),
            frame: OnceLock::new(),
            members: OnceLock::new(),
            smaller: (0..parts).map(|_| OnceLock::new()).collect(),
        };
        pool.keeps_long_values =
            !is_leaky && pool.has_room_for(&LONGEST) && pool.keeps_longest(runner)?;
        Ok(pool)
    }

    /// One forecast for each member.
    pub(super) fn foresee(
        &self,
        runner: &Runner<'_>,
        probe: &Probe,
    ) -> Result<Vec<Forecast>, Stop> {
        if runner.cuts_off() {
            return Ok(vec![Forecast::Unknown; self.target.parts.len()]);
        }
        // With every value blank a formatter may leave out the whole row, and its debris with it.
        if probe.is_blank() && self.smaller.is_empty() {
            let members = 0..self.target.parts.len();
            return members
                .map(|member| self.try_blank(runner, member, probe))
                .collect();
        }
        let is_left_to_smaller =
            !self.smaller.is_empty() && (probe.is_long() || !self.has_room_for(probe));
        let mut forecasts = match probe.is_blank() || is_left_to_smaller {
            true => vec![Forecast::Unknown; self.target.parts.len()],
            false => self.try_together(runner, probe)?,
        };
        for first in 0..self.smaller.len() {
            let mut own = forecasts.iter().skip(first).step_by(PARTS);
            if own.any(|forecast| matches!(forecast, Forecast::Unknown))
                && let Some(pool) = self.smaller(runner, first)?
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

    /// The pool of every [`PARTS`]th member from `first` on.
    fn smaller(&self, runner: &Runner<'_>, first: usize) -> Result<Option<&Self>, Stop> {
        // No thread waits for another here, as a formatter may itself use the same threads.
        if self.smaller[first].get().is_none() {
            let parts = self.target.parts.iter().skip(first).step_by(PARTS).cloned();
            let target = Target::new(runner, &self.target.state, parts.collect())?.ok();
            let pool = target.map(|target| Self::new(runner, target, self.is_leaky, self.memory));
            drop(self.smaller[first].set(pool.transpose()?));
        }
        Ok(self.smaller[first].get().and_then(Option::as_ref))
    }

    fn has_room_for(&self, probe: &Probe) -> bool {
        let bytes: usize = probe.pieces.iter().map(|piece| piece.len()).sum();
        bytes * self.target.parts.len() <= MOST_BYTES
    }

    fn inputs(&self, probe: &Probe) -> Vec<Input> {
        let parts = 0..self.target.parts.len();
        parts.map(|part| self.target.input(part, probe)).collect()
    }

    fn keeps_longest(&self, runner: &Runner<'_>) -> Result<bool, Stop> {
        let inputs = self.inputs(&LONGEST);
        let Some(markdown) = self.target.render(runner, &inputs)?.markdown() else {
            return Ok(false);
        };
        let showings: usize = self.frame().times_shown(inputs.len()).iter().sum();
        let is_faithful =
            |hostile: Reading| self.target.shows_faithfully(runner, &inputs, &hostile);
        Ok(
            memchr::memmem::find_iter(markdown.as_bytes(), &*LONG_LINE).count() == showings
                && runner.read(markdown).is_ok_and(is_faithful),
        )
    }

    /// The member alone is blank. What counts is all the lines that this changes.
    fn try_blank(
        &self,
        runner: &Runner<'_>,
        member: usize,
        probe: &Probe,
    ) -> Result<Forecast, Stop> {
        let Some(memory) = self.memory.filter(|_| self.target.is_at_rest()) else {
            return Ok(Forecast::Unknown);
        };
        let (alone, input) = (&self.members()[member], self.target.input(member, probe));
        let Some(markdown) = alone
            .render(runner, std::slice::from_ref(&input))?
            .markdown()
        else {
            return Ok(Forecast::Unknown);
        };
        let key = [Some(memory.key_of_change(alone, &markdown))];
        if memory.has_all(&key) {
            return Ok(Forecast::Sound);
        }
        let forecast = self.alone(runner, member, &input, &runner.read(markdown)?, None)?;
        memory.add(&key, [forecast.is_sound()]);
        Ok(forecast)
    }

    fn try_together(&self, runner: &Runner<'_>, probe: &Probe) -> Result<Vec<Forecast>, Stop> {
        let all = |forecast: Forecast| Ok(vec![forecast; self.target.parts.len()]);
        if probe.is_long() && self.keeps_long_values {
            return all(Forecast::Sound);
        }
        let inputs = self.inputs(probe);
        let Some(markdown) = self.target.render(runner, &inputs)?.markdown() else {
            return all(Forecast::Unknown);
        };
        let Some(memory) = self.memory else {
            return self.judge(runner, probe, &inputs, &markdown);
        };
        let keys = memory.keys(&self.target, self.frame(), &inputs, &markdown);
        if memory.has_all(&keys) {
            return all(Forecast::Sound);
        }
        let forecasts = self.judge(runner, probe, &inputs, &markdown)?;
        memory.add(&keys, forecasts.iter().map(Forecast::is_sound));
        Ok(forecasts)
    }

    fn judge(
        &self,
        runner: &Runner<'_>,
        probe: &Probe,
        inputs: &[Input],
        markdown: &str,
    ) -> Result<Vec<Forecast>, Stop> {
        let (target, count) = (&self.target, inputs.len());
        let mut forecasts = vec![Forecast::Unknown; count];
        let twin = || target.twin(runner, inputs, &self.twins);

        // All at once, the values may pass a limit that none passes alone.
        let is_text = runner.declared.markup(target.field()) == Markup::Text;
        if is_text && let Ok(hostile) = runner.read(markdown.to_owned()) {
            if target.shows_faithfully(runner, inputs, &hostile) {
                return Ok(vec![Forecast::Sound; count]);
            }
            if !self.is_leaky
                && let Some(shown) = target.showings_if_sound(runner, inputs, &hostile, twin()?)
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
            .then(|| self.frame().split(markdown))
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
                *forecast = self.alone(runner, member, &inputs[member], &hostile, twin)?;
            }
        }
        Ok(forecasts)
    }

    fn alone(
        &self,
        runner: &Runner<'_>,
        member: usize,
        input: &Input,
        hostile: &Reading,
        twin: Option<String>,
    ) -> Result<Forecast, Stop> {
        let twin = || Ok(twin.map(Arc::from));
        let judgement = self.members()[member].judge_render(
            runner,
            std::slice::from_ref(input),
            hostile,
            twin,
        )?;
        Ok(match (judgement.faults.is_empty(), judgement.excused) {
            (true, false) => Forecast::Sound,
            (true, true) => Forecast::Excused,
            (false, _) => Forecast::Faulty(judgement.faults.into()),
        })
    }

    fn members(&self) -> &[Target] {
        (self.members).get_or_init(|| self.target.each_part().collect())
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
