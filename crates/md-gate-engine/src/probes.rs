//! Steps 3 and 4: tries a few plain probes on each new class, and later the whole catalogue.
//!
//! Every probe is rendered. The classes of a page share their renders, each with another probe.
//! What was written for each is then judged apart from the others.

pub(crate) mod cache;
pub(crate) mod company;
pub(crate) mod relations;
mod rounds;
mod verdicts;

use std::collections::BTreeSet;
use std::sync::Arc;

use md_gate_judge::{Context, Kind, Limits, Markup, Remedy};
use rounds::write_each;
use verdicts::Jobs;

use crate::catalogue::{
    self, CATALOGUE, LONG_IN_CHAT, LONG_VALUES, LONGEST, MANY_MARKS, Position, Probe,
};
use crate::classes::Class;
use crate::classes::showings::Showing;
use crate::form::Form;
use crate::page::{Input, Page};
use crate::run::{Run, Stop};
use crate::stage::{Edit, Stage, Written};
use crate::witness::{Source, Suspect, Witnesses};

/// Blank values are kept this far apart, as a row that is all blank may be left out whole.
const BLANK_STRIDE: usize = 4;

/// Which members a probe is for.
enum Audience {
    All,
    /// Those that are not known to lack their escaper, which would mend these faults too.
    Sound,
    /// Those that cut or wrap a long value.
    Cutting,
    Those(Vec<usize>),
}

/// A probe, and its place in the order of witnesses.
#[derive(Clone, Copy)]
struct Ranked<'p> {
    probe: &'p Probe,
    source: Source,
    rank: usize,
}

/// Some showings of one page that share their renders.
struct Company<'a> {
    run: &'a Run<'a>,
    stage: Stage,
    showings: Vec<&'a Showing>,
    /// For each member, the contexts where it lacks its escaper.
    raw: Vec<BTreeSet<Context>>,
    /// For each member, whether it wrote the longest value whole.
    keeps_long: Vec<bool>,
}

/// Whether `showing` will be probed as it is, whatever other forms its string has.
pub(crate) fn is_plain_text(page: &Page, showing: &Showing) -> bool {
    showing.slot.form == Form::Text && !showing.is_destination(page)
}

/// Finds what is plainly raw in a few calls, with one witness for each field and context.
pub(crate) fn plain<'s>(
    run: &Run<'_>,
    page: &Arc<Page>,
    showings: impl Iterator<Item = &'s Showing>,
    witnesses: &mut Witnesses,
) -> Result<(), Stop> {
    let (mut strings, mut places) = (BTreeSet::new(), BTreeSet::new());
    let showings = showings.filter(|it| {
        run.settings.selects(it.contexts())
            && places.insert((page.field(&it.slot), it.nestings()))
            && strings.insert(it.slot.string)
    });
    let Some(mut company) = Company::new(run, page, showings.collect())? else {
        return Ok(());
    };
    let all = Vec::from_iter(0..company.showings.len());
    let probes =
        ranked(CATALOGUE.iter(), Source::Catalogue).filter(|it| catalogue::is_plain(it.probe));
    let probes = Vec::from_iter(probes.map(|it| (it, &all[..])));
    let suspects = company.try_all(&probes, 1, witnesses)?.0;
    witnesses.confirm_first(run, suspects)
}

/// Tries every probe on `classes`, which are of one page.
pub(crate) fn catalogue(
    run: &Run<'_>,
    classes: &[Class],
    passed: &mut company::Passed,
    witnesses: &mut Witnesses,
) -> Result<(), Stop> {
    let page = &classes[0].page;
    let own = [
        catalogue::of_profile(run.settings.profile),
        catalogue::fed_back(&page.clean),
    ]
    .concat();
    company::try_in_groups(run, classes, passed, |group| {
        let showings = group.iter().map(|class| &class.showing).collect();
        let Some(mut company) = Company::new(run, page, showings)? else {
            return Ok(false);
        };
        cache::of_shown(run, &company.stage, witnesses)?;
        company.try_catalogue(&own, witnesses)?;
        Ok(group.iter().all(|it| witnesses.passes(run, it.field())))
    })
}

fn ranked<'p>(
    probes: impl Iterator<Item = &'p Probe>,
    source: Source,
) -> impl Iterator<Item = Ranked<'p>> {
    (probes.zip(0..)).map(move |(probe, rank)| Ranked {
        probe,
        source,
        rank,
    })
}

impl<'a> Company<'a> {
    fn new(
        run: &'a Run<'a>,
        page: &Arc<Page>,
        showings: Vec<&'a Showing>,
    ) -> Result<Option<Self>, Stop> {
        let slots = Vec::from_iter(showings.iter().map(|it| it.slot.clone()));
        let stage = (!slots.is_empty()).then(|| Stage::of(run, page, &slots));
        Ok(stage.transpose()?.flatten().map(|stage| Self {
            run,
            stage,
            raw: vec![BTreeSet::new(); showings.len()],
            keeps_long: vec![false; showings.len()],
            showings,
        }))
    }

    /// `own` are the probes for this site and this page.
    fn try_catalogue(&mut self, own: &[Probe], witnesses: &mut Witnesses) -> Result<(), Stop> {
        let special = self.special_probes();
        let lacking = self.run.settings.profile.probes().lacking;
        let nobody = Audience::Those(Vec::new());
        let usual = CATALOGUE
            .iter()
            .chain(own)
            .map(|it| match catalogue::is_moved_construct(it) {
                _ if lacking.iter().any(|syntax| it.pieces[0].contains(syntax)) => (it, &nobody),
                true => (it, &Audience::Sound),
                false => (it, &Audience::All),
            });
        let in_chat = (LONG_IN_CHAT.iter()).filter(|_| self.run.settings.profile.is_chat());
        let long = LONG_VALUES
            .iter()
            .chain(in_chat)
            .map(|it| (it, &Audience::Cutting));
        let longest = [
            (&*LONGEST, &Audience::All),
            (&*MANY_MARKS, &Audience::Sound),
        ];
        let special = special
            .iter()
            .flat_map(|(all, who)| all.iter().map(move |it| (it, who)));
        let (probes, audiences): (Vec<&Probe>, Vec<&Audience>) =
            usual.chain(long).chain(longest).chain(special).unzip();
        let random = ranked(self.run.settings.grammar.iter(), Source::Grammar);
        let all = ranked(probes.into_iter(), Source::Catalogue).zip(audiences);
        let all = Vec::from_iter(all.chain(random.map(|it| (it, &Audience::Sound))));

        // The first pass tells who is in the audiences of the second.
        let is_second = |who: &Audience| matches!(who, Audience::Sound | Audience::Cutting);
        for (second, blank) in [(false, false), (false, true), (true, false)] {
            let those = |is_in: &dyn Fn(usize) -> bool| {
                Vec::from_iter((0..self.raw.len()).filter(|it| is_in(*it)))
            };
            let (everyone, cutting) = (those(&|_| true), those(&|it| !self.keeps_long[it]));
            let sound = those(&|it| {
                let mut places = self.showings[it].placements.iter();
                self.raw[it].is_empty() || places.any(|at| !self.raw[it].contains(&at.context))
            });
            let chosen = all.iter().filter(|(each, who)| {
                is_second(who) == second && (second || each.probe.is_blank() == blank)
            });
            let chosen = Vec::from_iter(chosen.map(|(each, who)| match who {
                Audience::All => (*each, &everyone[..]),
                Audience::Sound => (*each, &sound[..]),
                Audience::Cutting => (*each, &cutting[..]),
                Audience::Those(members) => (*each, &members[..]),
            }));
            let (suspects, members) =
                self.try_all(&chosen, if blank { BLANK_STRIDE } else { 1 }, witnesses)?;
            let confirmed = witnesses.confirm_all(self.run, &suspects)?;
            let each = suspects
                .iter()
                .zip(members)
                .zip(confirmed)
                .filter(|(_, is_so)| *is_so);
            for ((Suspect { fault, .. }, member), _) in each {
                if fault.remedy == Remedy::Escape && self.run.is_error(fault.rule) {
                    self.raw[member].extend(fault.placement.as_ref().map(|at| at.context));
                }
            }
        }
        Ok(())
    }

    /// The probes that only some members need.
    fn special_probes(&self) -> Vec<(Vec<Probe>, Audience)> {
        let Self {
            run,
            stage,
            showings,
            ..
        } = self;
        let those = |is_in: &dyn Fn(&Showing) -> bool| {
            Audience::Those(
                (0..showings.len())
                    .filter(|it| is_in(showings[*it]))
                    .collect(),
            )
        };
        let held_by = |kind| those(&|it| it.placements.iter().any(|at| at.holder == kind));
        let is_markdown =
            |it: &Showing| run.declared.markup(stage.page.field(&it.slot)) == Markup::Markdown;
        // Not in a cell, where padding would repeat it in every row.
        let is_in_block = |it: &Showing| {
            it.placements.iter().any(|at| at.needs_closing)
                && !it.contexts().contains(&Context::TableCell)
                && run.settings.limits.output_bytes >= Limits::default().output_bytes
        };
        let mut special = vec![
            (
                catalogue::addresses(run.settings.profile),
                those(&|it| it.slot.is_address),
            ),
            (catalogue::BEYOND_MARKDOWN.clone(), those(&is_markdown)),
            (
                catalogue::languages(run.settings.profile),
                held_by(Kind::Info),
            ),
            (catalogue::in_front_matter(), held_by(Kind::FrontMatter)),
            (vec![catalogue::OVERSIZED.clone()], those(&is_in_block)),
        ];
        let origins = showings.iter().filter_map(|it| match &it.slot.form {
            Form::Address(origin) if it.slot.is_address => Some(origin),
            _ => None,
        });
        special.extend(BTreeSet::from_iter(origins).into_iter().map(|origin| {
            let form = Form::Address(origin.clone());
            (
                catalogue::look_alikes(origin).into(),
                those(&|it| it.slot.is_address && it.slot.form == form),
            )
        }));
        special
    }

    /// Tries each probe on its members. Gives what seems to be a fault, and the member of each.
    fn try_all<'p>(
        &mut self,
        probes: &[(Ranked<'p>, &[usize])],
        stride: usize,
        witnesses: &mut Witnesses,
    ) -> Result<(Vec<Suspect<'p>>, Vec<usize>), Stop> {
        let (run, stage) = (self.run, &self.stage);
        let mut jobs: Vec<(usize, Input)> = Vec::new();
        let columns = Vec::from_iter(probes.iter().map(|(Ranked { probe, .. }, members)| {
            let start = jobs.len();
            let members = members.iter().filter(|it| self.takes(**it, probe));
            let inputs = members.map(|it| (*it, stage.input(*it, probe)));
            jobs.extend(inputs.filter(|(member, input)| stage.has_room(*member, input)));
            start..jobs.len()
        }));
        let written = write_each(run, stage, &jobs, stride)?;
        let (showings, inputs) = (&self.showings, &jobs);
        let all = Jobs {
            run,
            stage,
            showings,
            inputs,
            written: &written,
        };
        let verdicts = all.verdicts(&columns, witnesses)?;

        let (mut suspects, mut members) = (Vec::new(), Vec::new());
        let ranks = probes
            .iter()
            .zip(columns)
            .flat_map(|((each, _), jobs)| jobs.map(move |_| each));
        for ((each, (member, _)), (written, verdict)) in
            ranks.zip(&jobs).zip(written.iter().zip(verdicts))
        {
            let (judgement, is_rendered) = verdict;
            if is_rendered {
                witnesses.note_exercised(self.stage.field(*member), judgement.excused);
            }
            if let (Written::Edits(edits), true) = (written, std::ptr::eq(each.probe, &*LONGEST)) {
                let is_whole = |edit: &Edit| catalogue::has_longest(&edit.text);
                self.keeps_long[*member] = edits.iter().any(is_whole)
                    && edits
                        .iter()
                        .all(|it| is_whole(it) || !catalogue::has_part_of_longest(&it.text));
            }
            for fault in judgement
                .faults
                .into_iter()
                .filter(|it| run.settings.reports(it))
            {
                members.push(*member);
                suspects.push(Suspect {
                    page: Arc::clone(&self.stage.page),
                    slot: self.stage.slot(*member).clone(),
                    probe: each.probe,
                    source: each.source,
                    rank: each.rank,
                    fault,
                });
            }
        }
        Ok((suspects, members))
    }

    fn takes(&self, member: usize, probe: &Probe) -> bool {
        let showing = self.showings[member];
        // Where the text of its form shows, the value is never blank, and that text is its edge.
        let shows_form = matches!(showing.slot.form, Form::Wrapped { .. }) && !showing.is_taken_out;
        let is_link = (showing.placements.iter()).any(|at| at.destination.is_some());
        let [before, after] = (showing.slot.form.sides())
            .map(|it| !it.is_empty() && !showing.is_taken_out && !is_link);
        let is_inside = match probe.position {
            Position::Between => false,
            Position::Start => before,
            Position::End => after,
            Position::Edges | Position::Alone => before || after,
            Position::Whole => !is_link,
        };
        let charset = self.run.declared.charset(self.stage.field(member));
        !(is_inside || shows_form && probe.is_blank())
            && charset.is_none_or(|it| it.allows(&probe.pieces.concat()))
    }
}
