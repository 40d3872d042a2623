//! A page with markers in the slots that are under test, and the judging of values in them.

mod appeal;
mod carve;
mod excerpt;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

pub(crate) use carve::{Edit, edited};
use carve::{Hole, carve};
use excerpt::Excerpt;
use md_gate_judge::{
    Clean, Fault, Judgement, Placement, Policy, Reading, Rule, Trial, Value, is_blank,
};

use crate::catalogue::Probe;
use crate::classes::showings::page_text;
use crate::form::Form;
use crate::input::Markers;
use crate::page::{Input, Page, Slot};
use crate::run::{Answer, Run, Stop};
use crate::sync::lock;

pub(crate) struct Stage {
    pub(crate) page: Arc<Page>,
    /// The slots that hold each value. As a rule that is one, whose own markers the value has.
    pub(crate) members: Vec<Vec<Slot>>,
    pub(crate) clean: Arc<Reading>,
    holes: Vec<Hole>,
    hashes: Vec<String>,
    placements: OnceLock<Vec<Placement>>,
    /// What is read to judge each member.
    excerpts: Vec<OnceLock<Arc<Excerpt>>>,
    twins: Mutex<HashMap<Vec<Input>, Twin>>,
    idle_escapes: Mutex<HashMap<usize, bool>>,
    clean_text: OnceLock<String>,
}

/// What the formatter did with one member's value.
#[derive(Clone)]
pub(crate) enum Written {
    /// The changes that it alone makes to the clean render.
    Edits(Vec<Edit>),
    Nothing(Answer),
}

/// The changes that the twins of some values make, if the formatter rendered them.
pub(crate) type Twin = Option<Vec<Edit>>;

/// For each value of one render, its changes, unless it is in doubt which they are.
type Carved = Vec<Option<Vec<Edit>>>;

/// What came of some values.
#[derive(Default)]
pub(crate) struct Judged {
    pub(crate) judgement: Judgement,
    /// What was read. `None` if the formatter rejected the values or crashed.
    pub(crate) output: Option<Reading>,
    pub(crate) edits: Vec<Edit>,
}

impl Stage {
    /// Each slot is a member. `None` if the markers give no Markdown.
    pub(crate) fn of(
        run: &Run<'_>,
        page: &Arc<Page>,
        slots: &[Slot],
    ) -> Result<Option<Self>, Stop> {
        Self::new(
            run,
            page,
            slots.iter().map(|slot| vec![slot.clone()]).collect(),
        )
    }

    pub(crate) fn new(
        run: &Run<'_>,
        page: &Arc<Page>,
        members: Vec<Vec<Slot>>,
    ) -> Result<Option<Self>, Stop> {
        let unrendered = Self::over(page, members, Arc::clone(&page.clean), false);
        let values = unrendered.values(&[]);
        let strings = &page.requests.strings;
        let clean = match values
            .iter()
            .all(|(it, value)| *value == strings[*it].resting)
        {
            true => Arc::clone(&page.clean),
            false => match run.render(&page.requests, values)?.markdown() {
                Some(markdown) => Arc::new(run.read(markdown)?),
                None => return Ok(None),
            },
        };
        Ok(Some(Self::over(page, unrendered.members, clean, true)))
    }

    /// On a `clean` render that is already there. Without `is_carved`, a change is one edit.
    pub(crate) fn over(
        page: &Arc<Page>,
        members: Vec<Vec<Slot>>,
        clean: Arc<Reading>,
        is_carved: bool,
    ) -> Self {
        let owners: HashMap<usize, usize> =
            members.iter().map(|it| it[0].string).zip(0..).collect();
        let found = is_carved.then(|| page.markers_in(clean.raw()));
        let mut holes = Vec::from_iter(found.into_iter().flatten().filter_map(|found| {
            let member = *owners.get(&found.string).filter(|_| !found.is_tail)?;
            // The text of the form is the value's too, where it shows as it is.
            let slot = &members[member][0];
            let marked = page.marked(slot);
            let value = page.string(slot).room().padded(&marked);
            let start = found
                .start
                .checked_sub(value.find(&page.string(slot).markers.head)?);
            let whole = start.map(|start| start..start + value.len());
            let whole = whole.filter(|it| clean.raw().get(it.clone()) == Some(&*value));
            let source = whole.unwrap_or(found.start..found.end);
            Some(Hole { source, member })
        }));
        let raw = if is_carved { clean.raw() } else { "" };
        holes.dedup_by(|later, first| later.source.start < first.source.end);
        Self {
            page: Arc::clone(page),
            excerpts: members.iter().map(|_| OnceLock::new()).collect(),
            hashes: (carve::hashes(raw).map(|at| raw[at].to_owned())).collect(),
            members,
            clean,
            holes,
            placements: OnceLock::new(),
            twins: Mutex::default(),
            idle_escapes: Mutex::default(),
            clean_text: OnceLock::new(),
        }
    }

    pub(crate) fn slot(&self, member: usize) -> &Slot {
        &self.members[member][0]
    }

    pub(crate) fn field(&self, member: usize) -> &str {
        self.page.field(self.slot(member))
    }

    pub(crate) fn markers(&self, member: usize) -> &Markers {
        &self.page.string(self.slot(member)).markers
    }

    /// `probe` as a value that the member's schema may allow.
    pub(crate) fn input(&self, member: usize, probe: &Probe) -> Input {
        self.input_with(member, probe, self.markers(member))
    }

    pub(crate) fn input_with(&self, member: usize, probe: &Probe, markers: &Markers) -> Input {
        let slot = self.slot(member);
        Input::fitted(probe, markers, slot, self.page.string(slot).room())
    }

    /// Whether the member's schema allows a value as long as `input`.
    pub(crate) fn has_room(&self, member: usize, input: &Input) -> bool {
        let slot = self.slot(member);
        (self.page.string(slot).room.iter()).all(|room| room.holds(&slot.value(input)))
    }

    /// Where the first member shows.
    pub(crate) fn placements(&self) -> &[Placement] {
        let marker = || self.markers(0).head.to_ascii_lowercase();
        self.placements
            .get_or_init(|| self.clean.placements(&marker()))
    }

    /// For each member, the text that touches it in each place, up to white space.
    pub(crate) fn neighbours(&self) -> Vec<Vec<[&str; 2]>> {
        let (clean, mut all) = (self.clean.raw(), vec![Vec::new(); self.members.len()]);
        for Hole { source, member } in &self.holes {
            let before = clean[..source.start].rsplit(char::is_whitespace).next();
            let after = clean[source.end..].split(char::is_whitespace).next();
            all[*member].push([before, after].map(Option::unwrap_or_default));
        }
        all
    }

    pub(crate) fn twin_of(&self, member: usize, input: &Input) -> Input {
        input.twin(&self.markers(member).head.to_ascii_lowercase())
    }

    /// One call, with `inputs` in their members, which are in order, and markers in the others.
    /// Gives what was written for each, unless it is in doubt whose bytes are whose.
    pub(crate) fn write(
        &self,
        run: &Run<'_>,
        inputs: &[(usize, &Input)],
    ) -> Result<Result<Carved, Answer>, Stop> {
        let hostile = match run.render(&self.page.requests, self.values(inputs))? {
            Answer::Markdown(markdown) => markdown,
            other => return Ok(Err(other)),
        };
        let hostile = carve::with_hashes_of(&self.hashes, hostile);
        let position = |member: usize| inputs.binary_search_by_key(&member, |it| it.0).ok();
        let holes = Vec::from_iter(self.holes.iter().filter_map(|hole| {
            let member = position(hole.member)?;
            Some(Hole {
                member,
                ..hole.clone()
            })
        }));
        let is_marked =
            |(member, input): &(usize, &Input)| input.text.contains(&self.markers(*member).head);
        let mut found = Vec::new();
        if inputs.len() > 1 {
            let strings = inputs.iter().map(|(member, _)| self.slot(*member).string);
            let owners: HashMap<usize, usize> = strings.zip(0..).collect();
            found = self.page.markers_in(&hostile);
            found.retain_mut(|it| {
                owners
                    .get(&it.string)
                    .map(|owner| it.string = *owner)
                    .is_some()
            });
        }
        let is_marked = Vec::from_iter(inputs.iter().map(is_marked));
        let (clean, is_idle) = (self.clean.raw(), |at| self.is_idle_escape(run, at));
        Ok(Ok(carve(
            clean, &holes, &hostile, &found, &is_marked, is_idle,
        )))
    }

    /// Whether the clean render shows the same with a backslash before the byte `at`.
    fn is_idle_escape(&self, run: &Run<'_>, at: usize) -> bool {
        if let Some(known) = lock(&self.idle_escapes).get(&at) {
            return *known;
        }
        let (before, after) = self.clean.raw().split_at(at);
        let escaped = run.read([before, after].join("\\"));
        let clean_text = self.clean_text.get_or_init(|| page_text(&self.clean));
        let is_idle = escaped.is_ok_and(|it| page_text(&it) == *clean_text);
        lock(&self.idle_escapes).insert(at, is_idle);
        is_idle
    }

    /// Renders `inputs`, one for each member, and judges them together.
    pub(crate) fn judge(&self, run: &Run<'_>, inputs: &[Input]) -> Result<Judged, Stop> {
        let edits = match self.write_all(run, inputs)? {
            Written::Edits(edits) => edits,
            Written::Nothing(answer) => return self.judge_failure(run, 0, &inputs[0], answer),
        };
        let all = Vec::from_iter(inputs.iter().enumerate());
        let excerpt = match inputs.len() {
            1 => self.excerpt_of(run, 0)?,
            count => Arc::new(self.excerpt(run, &Vec::from_iter(0..count))?),
        };
        let twin = || {
            let twins = Vec::from_iter(all.iter().map(|(member, it)| self.twin_of(*member, it)));
            // It stays locked during the call, so that threads do not change how many are made.
            let mut known = lock(&self.twins);
            if let Some(twin) = known.get(&twins) {
                return Ok(Some(twin.clone()));
            }
            let twin = self.write_all(run, &twins)?.edits();
            known.insert(twins, twin.clone());
            Ok(Some(twin))
        };
        let mut judged = (self.judge_edits(run, &excerpt, &all, &edits, twin)?).unwrap_or_default();
        judged.edits = edits;
        self.appeal(run, &excerpt, &all, &mut judged)?;
        Ok(judged)
    }

    /// Judges the `edits` that `inputs` made. `None` if that takes a twin which `twin` has not got.
    pub(crate) fn judge_edits(
        &self,
        run: &Run<'_>,
        excerpt: &Excerpt,
        inputs: &[(usize, &Input)],
        edits: &[Edit],
        twin: impl FnOnce() -> Result<Option<Twin>, Stop>,
    ) -> Result<Option<Judged>, Stop> {
        let (clean, text) = excerpt.with(edits);
        let hostile = run.read(text)?;
        let judgement = self.trial(run, clean, inputs, &hostile, |trial| {
            if trial.is_faithful() {
                let judgement = trial.judge(None);
                // Only an alignment tells which of several places is at fault.
                if judgement.faults.is_empty() || clean.placements().nth(1).is_none() {
                    return Ok(Some(judgement));
                }
            }
            let twin = match self.evident_twin(clean, inputs, hostile.raw()) {
                Some(twin) => twin,
                None => match twin()? {
                    Some(twin) => twin.and_then(|edits| excerpt.edited_like(clean, &edits)),
                    None => return Ok(None),
                },
            };
            Ok(Some(trial.judge(Some(&run.align(
                &trial,
                twin.as_deref(),
                "",
            )?))))
        })?;
        Ok(judgement.map(|judgement| Judged {
            judgement,
            output: Some(hostile),
            edits: Vec::new(),
        }))
    }

    /// Whether `edits` leave the page as it was, with `inputs` on it, and break no rule.
    pub(crate) fn shows_faithfully(
        &self,
        run: &Run<'_>,
        excerpt: &Excerpt,
        inputs: &[(usize, &Input)],
        edits: &[Edit],
    ) -> bool {
        let (clean, text) = excerpt.with(edits);
        // All at once, the values may pass a limit that none passes alone.
        run.read(text).is_ok_and(|hostile| {
            self.trial(run, clean, inputs, &hostile, |it| {
                it.is_faithful() && it.is_sound(None)
            })
        })
    }

    /// A crash is a fault. So is a refusal that quotes the value and lets it act: the marker in
    /// that place makes a clean render.
    pub(crate) fn judge_failure(
        &self,
        run: &Run<'_>,
        member: usize,
        input: &Input,
        answer: Answer,
    ) -> Result<Judged, Stop> {
        let mut judged = Judged::default();
        match answer {
            Answer::Crashed(why) => judged.judgement.faults.push(Fault::new(Rule::Panic, why)),
            Answer::Refused(text)
                if input.text.contains(char::is_alphabetic) && text.contains(&input.text) =>
            {
                let marker = self.markers(member).head.to_ascii_lowercase();
                let twin = text.replace(&input.text, &input.twin(&marker).text);
                let clean = Arc::new(run.read(text.replace(&input.text, &marker))?);
                let (clean, hostile) = (Clean::new(clean, vec![marker]), run.read(text)?);
                judged.judgement =
                    self.trial(run, &clean, &[(member, input)], &hostile, |trial| {
                        Ok(trial.judge(Some(&run.align(&trial, Some(&twin), "")?)))
                    })?;
                // A sound refusal has not exercised the field.
                judged.output = (!judged.judgement.faults.is_empty()).then_some(hostile);
            }
            _ => {}
        }
        Ok(judged)
    }

    pub(crate) fn excerpt(&self, run: &Run<'_>, members: &[usize]) -> Result<Excerpt, Stop> {
        let markers = members
            .iter()
            .map(|it| self.markers(*it).head.to_ascii_lowercase());
        let own = self
            .holes
            .iter()
            .filter(|it| members.binary_search(&it.member).is_ok());
        let places = Vec::from_iter(own.map(|hole| hole.source.start));
        Excerpt::new(run, &self.clean, markers.collect(), &places)
    }

    pub(crate) fn excerpt_of(&self, run: &Run<'_>, member: usize) -> Result<Arc<Excerpt>, Stop> {
        // No thread waits for another here, as a reader may itself use the same threads.
        if let Some(known) = self.excerpts[member].get() {
            return Ok(Arc::clone(known));
        }
        let made = Arc::new(self.excerpt(run, &[member])?);
        Ok(Arc::clone(self.excerpts[member].get_or_init(|| made)))
    }

    /// One call with all of `inputs`, whose changes are not told apart.
    pub(crate) fn write_all(&self, run: &Run<'_>, inputs: &[Input]) -> Result<Written, Stop> {
        let all = Vec::from_iter(inputs.iter().enumerate());
        Ok(match run.render(&self.page.requests, self.values(&all))? {
            Answer::Markdown(hostile) => {
                let holes = self.holes.iter().map(|hole| Hole {
                    member: 0,
                    ..hole.clone()
                });
                let mut edits = carve(
                    self.clean.raw(),
                    &Vec::from_iter(holes),
                    &hostile,
                    &[],
                    &[false],
                    |_| false,
                );
                Written::Edits(edits.swap_remove(0).unwrap_or_default())
            }
            other => Written::Nothing(other),
        })
    }

    /// No call is needed for the twin of a blank value, or of one that is written byte for byte.
    fn evident_twin(
        &self,
        clean: &Clean,
        inputs: &[(usize, &Input)],
        hostile: &str,
    ) -> Option<Option<String>> {
        if inputs.iter().all(|(_, input)| is_blank(&input.text)) {
            return Some(None);
        }
        let &[(member, input)] = inputs else {
            return None;
        };
        let (slot, clean) = (self.slot(member), clean.reading().raw());
        let with = |input: &Input| clean.replace(&self.page.marked(slot), &slot.value(input));
        (with(input) == hostile && hostile != clean)
            .then(|| Some(with(&self.twin_of(member, input))))
    }

    /// The render with the member's other marker in it, and all else as in the clean one.
    pub(crate) fn with_other_marker(&self, run: &Run<'_>, member: usize) -> Result<Answer, Stop> {
        let input = Input {
            text: self.markers(member).tail.clone(),
            is_whole: false,
        };
        run.render(&self.page.requests, self.values(&[(member, &input)]))
    }

    fn values(&self, inputs: &[(usize, &Input)]) -> Vec<(usize, String)> {
        let (mut inputs, mut values) = (inputs.iter().peekable(), Vec::new());
        for (member, slots) in self.members.iter().enumerate() {
            let input = inputs.next_if(|it| it.0 == member);
            values.extend(slots.iter().map(|slot| match input {
                Some((_, input)) => (slot.string, slot.value(input)),
                None => (slot.string, slot.form.holding(&self.markers(member).head)),
            }));
        }
        values
    }

    fn trial<T>(
        &self,
        run: &Run<'_>,
        clean: &Clean,
        inputs: &[(usize, &Input)],
        hostile: &Reading,
        ask: impl FnOnce(Trial<'_>) -> T,
    ) -> T {
        let address = |(member, input): &(usize, &Input)| {
            let slot = self.slot(*member);
            slot.is_address.then(|| slot.value(input))
        };
        let addresses = Vec::from_iter(inputs.iter().map(address));
        let values = inputs
            .iter()
            .zip(&addresses)
            .map(|((_, input), address)| Value {
                text: &input.text,
                address: address.as_deref(),
            });
        ask(Trial {
            clean,
            values: &Vec::from_iter(values),
            hostile,
            policy: Policy {
                origins: &run.declared.origins,
                markup: run.declared.markup(self.field(inputs[0].0)),
                rest: match &self.slot(inputs[0].0).form {
                    Form::Wrapped { before, after } => [before, after],
                    _ => [""; 2],
                },
            },
            levels: &run.settings.levels,
        })
    }
}

impl Written {
    pub(crate) fn edits(self) -> Twin {
        match self {
            Self::Edits(edits) => Some(edits),
            Self::Nothing(_) => None,
        }
    }
}
