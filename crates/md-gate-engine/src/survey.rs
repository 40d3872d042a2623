//! Takes each shape through the first three steps: its page, its classes and its plain faults.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use crate::classes::forms::Forms;
use crate::classes::showings::{Habits, Seen, Tried};
use crate::classes::{Class, Classes};
use crate::form::Form;
use crate::input::{Basis, Requests, Shape, held_fields, shared, with_guesses};
use crate::probes;
use crate::run::{Run, Stop};
use crate::shapes::changes::OTHER_WORD;
use crate::shapes::feedback::Feedback;
use crate::shapes::joins::Joins;
use crate::shapes::literals::{self, Field};
use crate::shapes::partly::PartlyHeld;
use crate::shapes::{Shapes, Visit, blind, joined};
use crate::sources::Sources;
use crate::witness::Witnesses;

/// How many fields a shape may hold at a literal before no more are sought in it.
const MOST_HELD: usize = 3;
/// The items from this position on take a literal together.
const LAST_POSITION: usize = 7;

/// A field, whether it is of the items after the first, and whether it showed.
type Sought = (String, bool, bool);

/// All that is known of a formatter. It stands whenever the work is cut off.
#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) shapes: Shapes,
    pub(crate) forms: Forms,
    pub(crate) joins: Joins,
    pub(crate) classes: Classes,
    pub(crate) witnesses: Witnesses,
    pub(crate) feedback: Feedback,
    pub(crate) habits: Habits,
    /// The code that no trace tells of.
    pub(crate) sources: Arc<Sources>,
    unfollowed: usize,
    partly_held: PartlyHeld,
    /// By field, how many shapes were added for it.
    kept_alike: BTreeMap<String, usize>,
    /// The shapes that the running code has led to.
    led_to: Vec<Shape>,
    has_searched_blind: bool,
    /// The fields that were given the literals.
    searched: HashSet<Sought>,
    /// The shapes that have others.
    unsearched: Vec<(Shape, Vec<Sought>)>,
    steerings: HashSet<(Vec<String>, String)>,
    shown: HashSet<String>,
}

impl Survey {
    /// `stored` are the shapes of stored witnesses.
    pub(crate) fn new(sources: Arc<Sources>, stored: BTreeSet<Shape>) -> Self {
        Self {
            shapes: Shapes::new(stored),
            sources,
            ..Self::default()
        }
    }

    /// Visits the first shape, if that is still to be done, or else the next. Says whether there
    /// was one.
    pub(crate) fn step(&mut self, run: &Run<'_>) -> Result<bool, Stop> {
        if let Some(visit) = self.shapes.next(run)? {
            // A long list takes few branches that a short one does not, and a test asks for those.
            if run.code().is_some() && visit.page.iter().all(|it| it.basis != Basis::Large) {
                self.feedback.note_visit(&visit.requests);
            }
            self.visit(run, &visit, self.searched.is_empty())?;
            return Ok(true);
        }
        // A search takes a call for each literal, so the pages with new fields share theirs.
        let searched = &self.searched;
        (self.unsearched).retain(|(_, fields)| fields.iter().any(|it| !searched.contains(it)));
        let Some((own, fields)) = self.unsearched.first().cloned() else {
            return self.seek_guesses(run);
        };
        for shape in [joined(self.unsearched.iter().map(|(shape, _)| shape)), own] {
            if fields.iter().any(|it| !self.searched.contains(it)) {
                let visit = self.shapes.visit(run, &shape)?;
                self.visit(run, &visit, true)?;
            }
        }
        self.searched.extend(fields);
        Ok(true)
    }

    pub(crate) fn start_feedback(&mut self, run: &Run<'_>) -> Result<(), Stop> {
        self.feedback.start(run)?;
        self.take_up_unfollowed(run);
        Ok(())
    }

    /// Adds the source of what traces could not follow. Says whether there was more.
    fn take_up_unfollowed(&mut self, run: &Run<'_>) -> bool {
        let Some(code) = run.code() else {
            return false;
        };
        let unfollowed = &code.lock().unfollowed[self.unfollowed..];
        if !unfollowed.is_empty() {
            self.sources = Arc::new(self.sources.with(unfollowed));
            self.unfollowed += unfollowed.len();
            self.searched.clear();
        }
        !unfollowed.is_empty()
    }

    /// Adds shapes that the arms alone do not make. Says whether there were any.
    fn seek_guesses(&mut self, run: &Run<'_>) -> Result<bool, Stop> {
        while let Some(visited) = self.feedback.follow_visit(run)? {
            if self.take_up_unfollowed(run) {
                let visit = self.shapes.visit(run, &visited.shape)?;
                self.visit(run, &visit, true)?;
                return Ok(true);
            }
        }
        let mut found = match run.code() {
            Some(code) => self.feedback.next(run, code)?,
            None => Vec::new(),
        };
        self.led_to.extend(found.iter().cloned());
        self.take_up_unfollowed(run);
        if let Some(first) = self.shapes.pages.first()
            && found.is_empty()
            && run.explores()
            && !std::mem::replace(&mut self.has_searched_blind, true)
        {
            let mut search = blind::Search::new(run, &first.requests, self.markable(run));
            let fullest = joined(self.shapes.pages.iter().map(|it| &it.requests.shape));
            search.try_all(&self.shapes.arms, &self.led_to, fullest, &self.sources)?;
            found = search.found;
        }
        let has_any = !found.is_empty();
        found.into_iter().for_each(|it| self.shapes.add_guess(it));
        Ok(has_any)
    }

    /// The fields that show, and that take marks with no other change to the page.
    fn markable(&self, run: &Run<'_>) -> BTreeSet<String> {
        let refusing = self.classes.all.iter().filter(|it| it.refuses_marks);
        let refusing = HashSet::<&str>::from_iter(refusing.map(Class::field));
        let each = self.shown.iter().filter(|it| {
            !self.habits.is_apart(it, &Form::Text)
                && !refusing.contains(it.as_str())
                && run.declared.charset(it).is_none()
        });
        each.cloned().collect()
    }

    /// Step 4: tries the catalogue on each class that `is_wanted`, on as few pages as it can.
    pub(crate) fn probe(
        &mut self,
        run: &Run<'_>,
        is_wanted: impl Fn(&Class) -> bool,
    ) -> Result<(), Stop> {
        let (mut joins, mut passed) = (HashSet::new(), probes::company::Passed::default());
        loop {
            self.revise(run, &is_wanted);
            let shape = self
                .classes
                .joined_shape()
                .filter(|_| !run.settings.exhaustive);
            if let Some(shape) = shape.filter(|it| joins.insert(it.clone())) {
                let visit = self.shapes.visit(run, &shape)?;
                self.visit(run, &visit, false)?;
                self.revise(run, &is_wanted);
            }
            self.tell_progress(run);
            let classes = self.classes.next_to_probe();
            if classes.is_empty() {
                return Ok(());
            }
            probes::catalogue(run, &classes, &mut passed, &mut self.witnesses)?;
            (self.classes).note_probed(&classes, |it| self.witnesses.passes(run, it.field()));
        }
    }

    fn visit(&mut self, run: &Run<'_>, visit: &Visit, may_search: bool) -> Result<(), Stop> {
        let Some(page) = &visit.page else {
            // A formatter may reject all but the words that it knows.
            return self.seek_literals(run, &visit.requests, &[], may_search);
        };
        let strings = 0..page.requests.strings.len();
        let mut own = self.forms.own(run, page, strings, &mut self.habits)?;
        let shown = || own.iter().filter_map(|(_, seen)| seen.showing());
        let is_probing = run.explores();
        if is_probing && self.shown.is_empty() {
            probes::cache::of_hidden(run, page, &own, &mut self.witnesses)?;
            let is_text = |it: &&_| probes::is_plain_text(page, it);
            probes::plain(run, page, shown().filter(is_text), &mut self.witnesses)?;
        }
        let (known, is_settled) = (self.shown.len(), |(slot, seen): &Tried| {
            let field = page.field(slot);
            let showing = seen.showing().filter(|_| self.shown.contains(field));
            showing.is_some_and(|it| self.witnesses.is_settled(run, field, it))
        });
        let mut are_settled = Vec::from_iter(own.iter().map(is_settled)).into_iter();
        self.shown
            .extend(shown().map(|it| page.field(&it.slot).to_owned()));
        if visit.is_literal && self.shown.len() > known {
            self.shapes.vary_again(page);
        }
        self.seek_literals(run, &page.requests, &own, may_search)?;
        if page.basis != Basis::Large {
            self.keep_alike(run, &page.requests);
        }
        if page.basis != Basis::Large && is_probing {
            for joined in self.joins.pages(run, page, &own)? {
                self.shapes.add_guess(joined.requests.shape.clone());
                self.shapes.vary_again(&joined);
            }
            let text = page.clean.raw().to_lowercase();
            let may_show = |field: &str, literal: &str| {
                self.shown.contains(field) || text.contains(&literal.to_lowercase())
            };
            for shape in self.partly_held.shapes(run, &page.requests, may_show)? {
                self.shapes.add_guess(shape);
            }
        }

        own.retain(|_| are_settled.next() == Some(false));
        let layers = self.forms.layers(run, page, &own, &mut self.habits)?;
        let is_failing = |class: &Class| self.witnesses.fails(run, class);
        let mut new = (self.classes).add(run, page, layers, &mut self.habits, is_failing)?;
        new.retain(|class| is_probing && self.witnesses.is_untried(run, class));
        probes::plain(
            run,
            page,
            new.iter().map(|it| &it.showing),
            &mut self.witnesses,
        )?;
        if !new.is_empty() {
            self.tell_progress(run);
        }
        Ok(())
    }

    /// A formatter may group the items that are alike in a field, which a marker in each would part.
    fn keep_alike(&mut self, run: &Run<'_>, requests: &Requests) {
        const MOST_SHAPES: usize = 8;
        let mut values = HashSet::new();
        let sampled = requests
            .strings
            .iter()
            .filter(|it| it.is_sampled && run.explores());
        let repeated = sampled.filter(|it| !values.insert((&it.field, &it.resting)));
        for field in BTreeSet::from_iter(repeated.map(|it| &it.field)) {
            let count = self.kept_alike.entry(field.clone()).or_default();
            if self.habits.is_apart(field, &Form::Text) && *count < MOST_SHAPES {
                *count += 1;
                self.shapes
                    .add_guess(with_guesses(&requests.shape, [shared(field, field)]));
            }
        }
    }

    fn revise(&mut self, run: &Run<'_>, is_wanted: impl Fn(&Class) -> bool) {
        let is_open =
            |it: &Class| is_wanted(it) && !self.witnesses.is_settled(run, it.field(), &it.showing);
        (self.classes).revise(is_open, |it| self.witnesses.fails(run, it));
    }

    fn tell_progress(&self, run: &Run<'_>) {
        if !run.is_aside {
            let (done, left) = self.classes.counts();
            run.meter.set_classes(done, left);
        }
    }

    /// Adds a shape for each literal that a field steers on, or notes that this is still to do.
    fn seek_literals(
        &mut self,
        run: &Run<'_>,
        requests: &Arc<Requests>,
        own: &[Tried],
        may_search: bool,
    ) -> Result<(), Stop> {
        let is_literal = |value: &str| {
            let mut compared = self.sources.literals.iter().take_while(|it| it.is_compared);
            compared.any(|it| it.text.eq_ignore_ascii_case(value))
        };
        let mut by_name: BTreeMap<(&String, usize), Field> = BTreeMap::new();
        let mut found = Vec::new();
        let mut seen_left = own.iter().peekable();
        for (index, string) in requests.strings.iter().enumerate() {
            let seen = seen_left
                .next_if(|(slot, _)| slot.string == index)
                .map(|(_, seen)| seen);
            if string.form != Form::Text || string.is_sampled_number() {
                continue;
            }
            let position = if string.is_item() {
                string.position.min(LAST_POSITION)
            } else {
                0
            };
            let field = by_name
                .entry((&string.field, position))
                .or_insert_with(|| Field {
                    name: string.field.clone(),
                    position,
                    strings: Vec::new(),
                    is_key: self.habits.is_apart(&string.field, &Form::Text),
                    is_shown: false,
                });
            let is_named = string.is_sampled && is_literal(&string.resting);
            field.strings.push(index);
            field.is_key |= is_named || seen.is_some_and(Seen::is_refused);
            field.is_shown |= seen.is_some_and(|it| it.showing().is_some());
            // A sample may take the one arm that a literal names, and leave the other to be found.
            let steers = matches!(seen, Some(Seen::Steers { is_cut: false }));
            if (is_named || (string.is_sampled && steers))
                && seen.is_some_and(|it| !it.is_refused())
            {
                found.push((vec![string.field.clone()], OTHER_WORD.to_owned()));
            }
        }
        let fields = Vec::from_iter(by_name.into_values());
        let names = fields
            .iter()
            .map(|it| (it.name.clone(), it.position > 0, it.is_shown));
        let is_new = |it: &Sought| {
            !self.searched.contains(it) && !self.searched.contains(&(it.0.clone(), it.1, true))
        };
        let new = Vec::from_iter(names.filter(is_new));
        if new.is_empty() || held_fields(&requests.shape) >= MOST_HELD {
            return Ok(());
        }
        if may_search || self.sources.literals.is_empty() {
            self.searched.extend(new);
            found.extend(literals::search(
                run,
                requests,
                &fields,
                &self.sources.literals,
            )?);
        } else {
            self.unsearched.push((requests.shape.clone(), new));
        }
        for (fields, literal) in found {
            if !self.steerings.insert((fields.clone(), literal.clone())) {
                continue;
            }
            self.shapes.add_literal(&requests.shape, &fields, &literal);
            if let ([field], false) = (&fields[..], literal == OTHER_WORD)
                && run.declared.charset(field).is_none()
            {
                let [before, after] = literals::affixes(&literal);
                let forms = [Form::around(&before, ""), Form::around("", &after)];
                self.forms
                    .affixes
                    .entry(field.clone())
                    .or_default()
                    .extend(forms);
            }
        }
        Ok(())
    }
}
