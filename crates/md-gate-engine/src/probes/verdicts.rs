//! Judges what was written for many values, with as few parses as tell them apart.

use std::collections::HashMap;
use std::ops::Range;

use md_gate_judge::{Judgement, Markup, is_blank};

use super::rounds::write_each;
use crate::classes::showings::Showing;
use crate::ordered::try_map;
use crate::page::Input;
use crate::run::{Run, Stop};
use crate::stage::{Edit, Stage, Twin, Written};
use crate::witness::Witnesses;

/// A judgement, and whether the value was rendered.
pub(super) type Verdict = (Judgement, bool);

/// Values, each with its member, and what was written for each.
#[derive(Clone, Copy)]
pub(super) struct Jobs<'a> {
    pub(super) run: &'a Run<'a>,
    pub(super) stage: &'a Stage,
    pub(super) showings: &'a [&'a Showing],
    pub(super) inputs: &'a [(usize, Input)],
    pub(super) written: &'a [Written],
}

#[derive(Clone)]
enum Known {
    Verdict(Verdict),
    NeedsTwin,
    /// It has the verdict of that earlier job.
    Like(usize),
}

impl Jobs<'_> {
    /// One for each job. A column has the jobs of one probe.
    pub(super) fn verdicts(
        &self,
        columns: &[Range<usize>],
        witnesses: &Witnesses,
    ) -> Result<Vec<Verdict>, Stop> {
        let Self {
            run,
            stage,
            showings,
            ..
        } = *self;
        let models = self.models();
        let is_tame = |member: &usize| {
            let field = stage.field(*member);
            models[*member] == *member
                && run.declared.markup(field) == Markup::Text
                && run.declared.charset(field).is_none()
                && !witnesses.fails_in(run, field, showings[*member])
        };
        let tame = Vec::from_iter((0..showings.len()).filter(is_tame));
        let excerpt = (tame.len() > 1)
            .then(|| stage.excerpt(run, &tame))
            .transpose()?;
        let each = try_map(columns, |column| {
            // Those that have had no fault are first read as one page.
            let is_tame = |job: &usize| tame.binary_search(&self.inputs[*job].0).is_ok();
            let together = Vec::from_iter(column.clone().filter(is_tame));
            let are_sound = excerpt.as_ref().is_some_and(|excerpt| {
                let inputs = together
                    .iter()
                    .map(|job| (self.inputs[*job].0, &self.inputs[*job].1));
                let edits = self
                    .all_edits(&together)
                    .filter(|_| together.len() == tame.len());
                edits.is_some_and(|it| {
                    stage.shows_faithfully(run, excerpt, &Vec::from_iter(inputs), &it)
                })
            });
            let each = column.clone().map(|job| {
                let model = models[self.inputs[job].0];
                let model = self.inputs[column.clone()].binary_search_by_key(&model, |it| it.0);
                Ok(match model.map(|at| column.start + at) {
                    Ok(model) if model != job && self.is_written_as(job, model) => {
                        Known::Like(model)
                    }
                    _ if are_sound && is_tame(&job) => Known::Verdict((Judgement::default(), true)),
                    _ => self
                        .judge(job, None)?
                        .map_or(Known::NeedsTwin, Known::Verdict),
                })
            });
            each.collect::<Result<Vec<Known>, Stop>>()
        })?;
        let known = Vec::from_iter(each.into_iter().flatten());
        let open = (0..known.len()).filter(|job| matches!(known[*job], Known::NeedsTwin));
        let mut with_twins = self.judge_with_twins(&Vec::from_iter(open))?.into_iter();
        let mut verdicts: Vec<Verdict> = Vec::with_capacity(known.len());
        for each in known {
            verdicts.push(match each {
                Known::Verdict(verdict) => verdict,
                Known::NeedsTwin => with_twins.next().flatten().unwrap_or_default(),
                Known::Like(job) => verdicts[job].clone(),
            });
        }
        Ok(verdicts)
    }

    /// For each member, the first that shows in the same sort of place, between the same text.
    fn models(&self) -> Vec<usize> {
        let (mut firsts, neighbours) = (HashMap::new(), self.stage.neighbours());
        let each = self.showings.iter().zip(neighbours).enumerate();
        let models = each.map(|(member, (showing, neighbours))| {
            let markup = self.run.declared.markup(self.stage.field(member)) as u8;
            let Showing { slot, places, .. } = showing;
            *firsts
                .entry((&slot.form, slot.is_address, places, neighbours, markup))
                .or_insert(member)
        });
        models.collect()
    }

    /// Whether the formatter wrote the same bytes for both jobs, apart from their markers.
    fn is_written_as(&self, job: usize, model: usize) -> bool {
        let [Written::Edits(own), Written::Edits(other)] = [job, model].map(|it| &self.written[it])
        else {
            return false;
        };
        let [from, to] = [job, model].map(|it| self.stage.markers(self.inputs[it].0));
        let is_same = |(own, other): (&Edit, &Edit)| {
            let (own_text, other_text) = (own.text.as_bytes(), other.text.as_bytes());
            let mut at = 0;
            while at < own_text.len().min(other_text.len()) {
                let words = [(&from.head, &to.head), (&from.tail, &to.tail)];
                let marker = words.iter().find(|(a, b)| {
                    own_text[at] == a.as_bytes()[0]
                        && own_text[at..].starts_with(a.as_bytes())
                        && other_text[at..].starts_with(b.as_bytes())
                });
                match marker {
                    Some((word, _)) => at += word.len(),
                    None if own_text[at] == other_text[at] => at += 1,
                    None => return false,
                }
            }
            own.source.len() == other.source.len() && own_text.len() == other_text.len()
        };
        // What a blank value leaves behind depends on the words of its label.
        !is_blank(&self.inputs[job].1.text)
            && own.len() == other.len()
            && own.iter().zip(other).all(is_same)
    }

    /// The edits of all `jobs` in order, if each has some and no two overlap.
    fn all_edits(&self, jobs: &[usize]) -> Option<Vec<Edit>> {
        let each = jobs.iter().map(|job| self.written[*job].clone().edits());
        let mut edits = Vec::from_iter(each.collect::<Option<Vec<_>>>()?.into_iter().flatten());
        edits.sort_by_key(|edit| edit.source.start);
        let are_apart = edits
            .windows(2)
            .all(|two| two[0].source.end <= two[1].source.start);
        are_apart.then_some(edits)
    }

    /// Renders the twins of `jobs`, which many probes share.
    fn judge_with_twins(&self, jobs: &[usize]) -> Result<Vec<Option<Verdict>>, Stop> {
        let (mut twins, mut indexes) = (Vec::new(), HashMap::new());
        let jobs = Vec::from_iter(jobs.iter().map(|job| {
            let (member, input) = &self.inputs[*job];
            let twin = indexes.entry((*member, self.stage.twin_of(*member, input)));
            let index = twin.or_insert_with_key(|twin| {
                twins.push(twin.clone());
                twins.len() - 1
            });
            (*job, *index)
        }));
        let twins = write_each(self.run, self.stage, &twins, 1)?;
        try_map(&jobs, |(job, twin)| {
            self.judge(*job, Some(twins[*twin].clone().edits()))
        })
    }

    /// `None` if that takes a twin, and there is none yet.
    fn judge(&self, job: usize, twin: Option<Twin>) -> Result<Option<Verdict>, Stop> {
        let (Self { run, stage, .. }, (member, input)) = (*self, &self.inputs[job]);
        let judged = match &self.written[job] {
            Written::Edits(edits) => {
                let excerpt = stage.excerpt_of(run, *member)?;
                stage.judge_edits(run, &excerpt, &[(*member, input)], edits, || Ok(twin))?
            }
            Written::Nothing(answer) => {
                Some(stage.judge_failure(run, *member, input, answer.clone())?)
            }
        };
        Ok(judged.map(|it| (it.judgement, it.output.is_some())))
    }
}
