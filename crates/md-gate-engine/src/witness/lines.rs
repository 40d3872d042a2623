//! Finds the lines that wrote the faulty fields, where the host can trace the code.
//!
//! A field may be written rightly on one line and raw on three. So it gets marks, and each line
//! counts that writes them as its witness's place does.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use md_gate_judge::Context;

use super::finding::{Case, Lines};
use crate::classes::fingerprints::MILD;
use crate::classes::showings::Habits;
use crate::form::Form;
use crate::input::{Requests, Scouting, Shape, between, with_guesses};
use crate::run::{Run, Stop};
use crate::shapes::feedback::reach::Reach;
use crate::trace::{Code, PointKind, Tracing};

const MOST_SHAPES: usize = 100;
/// Of more, the inner items of a list are passed over.
const MOST_STRINGS: usize = 500;

/// One place where a field shows.
#[derive(Clone)]
struct Written {
    field: String,
    context: Option<Context>,
    /// What became of the marks.
    marks: String,
    point: Option<usize>,
    /// Those that handed the value on as it is before that, the last first.
    givers: Vec<usize>,
}

/// A shape, the fields that get marks, and the marks.
type Call = (Shape, BTreeSet<String>, String);

pub(super) fn find(
    run: &Run<'_>,
    code: &Code,
    cases: &[&Case],
    reach: &Reach,
    habits: &Habits,
) -> Result<Lines, Stop> {
    // A field that steers would hide the others.
    let together = cases
        .iter()
        .map(|it| it.field())
        .filter(|it| !habits.is_apart(it, &Form::Text));
    let together = BTreeSet::from_iter(together.map(str::to_owned));
    let mut calls: BTreeMap<Call, Vec<Written>> = BTreeMap::new();
    let mut make = |like: &Requests, call: Call| -> Result<Vec<Written>, Stop> {
        if !calls.contains_key(&call) {
            calls.insert(call.clone(), written(run, like, &call)?);
        }
        Ok(calls[&call].clone())
    };
    let (mut faulty, mut points) = (BTreeSet::new(), BTreeSet::new());
    for (case, context) in cases.iter().filter_map(|it| Some((it, it.context()?))) {
        let (requests, slot, field) = (&case.stage.page.requests, case.stage.slot(0), case.field());
        let form =
            (slot.form != requests.strings[slot.string].form).then(|| slot.form.holding("\0"));
        let form = form.as_ref().and_then(|it| it.split_once('\0'));
        let shape = with_guesses(&requests.shape, form.map(|(a, b)| between(field, a, b)));
        // Of two places in one context, the one that escapes less is at fault.
        let mut least_escaped = |marked: BTreeSet<String>, marks: &str| {
            let all = make(requests, (shape.clone(), marked, marks.to_owned()))?.into_iter();
            let own = all.filter(|it| it.field == field && it.lies_in(context));
            Ok(own.min_by_key(|it| (it.marks != marks, it.marks.len())))
        };
        let alone = || BTreeSet::from([field.to_owned()]);
        let marked = Some(together.clone()).filter(|it| it.contains(field));
        let mut marked = least_escaped(marked.unwrap_or_else(alone), &MILD.marks())?;
        // The marks may have taken another branch than the witness does.
        if marked.as_ref().is_none_or(|it| it.marks != MILD.marks())
            && let Some(own) = least_escaped(alone(), &case.inputs[0].text)?
        {
            marked = marked.filter(|it| it.point == own.point);
            points.insert((field, context, own.point, own.givers));
        }
        faulty.extend(marked.map(|it| (field, context, it.marks)));
    }
    let mut seen = HashSet::new();
    let is_write = |point: usize| {
        (code.lock().points.get(point)).is_some_and(|it| it.kind == PointKind::Write)
    };
    let others =
        (reach.ran.iter()).filter(|(point, it)| is_write(**point) && seen.insert(&it.shape));
    for (_, requests) in others.take(MOST_SHAPES).filter(|_| !together.is_empty()) {
        make(
            requests,
            (requests.shape.clone(), together.clone(), MILD.marks()),
        )?;
    }
    let mut by_field: HashMap<&str, Vec<&Written>> = HashMap::new();
    (calls.values().flatten()).for_each(|it| by_field.entry(&it.field).or_default().push(it));
    for (field, context, marks) in &faulty {
        let alike = by_field[field]
            .iter()
            .filter(|it| it.lies_in(*context) && it.marks == *marks);
        points.extend(alike.map(|it| (*field, *context, it.point, it.givers.clone())));
    }
    let (code, mut lines) = (code.lock(), Lines::new());
    for (field, context, point, givers) in points {
        let own = lines.entry((field.to_owned(), context)).or_default();
        let point = point.and_then(|it| code.points.get(it));
        // Another branch may hand the same line a value that is escaped.
        let mut givers = givers.iter().filter_map(|it| code.points.get(*it));
        let giver = givers.find(|it| point.is_some_and(|own| own.parent != it.parent));
        own.extend(
            point
                .into_iter()
                .chain(giver)
                .map(|it| (it.location.clone(), it.text.clone())),
        );
    }
    Ok(lines)
}

impl Written {
    fn lies_in(&self, context: Context) -> bool {
        self.context.is_none_or(|it| it == context)
    }
}

/// One traced call with `shape`, and marks in the `marked` fields.
fn written(
    run: &Run<'_>,
    like: &Requests,
    (shape, marked, marks): &Call,
) -> Result<Vec<Written>, Stop> {
    let scouting = Scouting {
        tracing: Some(Tracing::Writes),
        marked: marked.clone(),
        marks: marks.clone(),
    };
    let (requests, answer, trace) = run.scout(shape.clone(), like.is_padded, scouting)?;
    let Some(output) = answer.markdown() else {
        return Ok(Vec::new());
    };
    // Without the marks, which may have moved what follows them.
    let found = requests.markers_in(&output);
    let (mut plain, mut from, mut values) = (String::new(), 0, Vec::new());
    for (index, head) in found.iter().enumerate().filter(|(_, it)| !it.is_tail) {
        let tail = found
            .get(index + 1)
            .filter(|it| it.is_tail && it.string == head.string);
        plain += &output[from..head.end];
        from = tail.map_or(head.end, |it| it.end);
        values.push((
            head,
            head.start..from,
            tail.map_or("", |it| &output[head.end..it.start]),
        ));
    }
    let reading = run.read(plain + &output[from..])?;
    let mut all = Vec::new();
    for (index, string) in requests.strings.iter().enumerate() {
        if (string.is_repeat && requests.strings.len() > MOST_STRINGS)
            || !marked.contains(&string.field)
        {
            continue;
        }
        let own = Vec::from_iter(values.iter().filter(|(head, ..)| head.string == index));
        let placements = reading.placements(&string.markers.head.to_ascii_lowercase());
        for (nth, (_, value, marks)) in own.iter().enumerate() {
            let index = writer(&trace.written, &output, value, &string.form);
            let earlier = trace.written[..index.unwrap_or(0)].iter().rev();
            let givers = earlier.filter(|(_, text)| *text == output[value.clone()]);
            let placement = placements
                .get(nth)
                .filter(|_| placements.len() == own.len());
            all.push(Written {
                field: string.field.clone(),
                context: placement.map(|it| it.context),
                marks: (*marks).to_owned(),
                point: index.map(|it| trace.written[it].0),
                givers: givers.map(|(point, _)| *point).collect(),
            });
        }
    }
    Ok(all)
}

/// The index of the first of `written` that put the bytes at `value` beside the text that they have in `output`.
/// The output may have been indented or trimmed since, so in the end one line of it will do.
fn writer(
    written: &[(usize, String)],
    output: &str,
    value: &std::ops::Range<usize>,
    form: &Form,
) -> Option<usize> {
    let (before, own, after) = (
        &output[..value.start],
        &output[value.clone()],
        &output[value.end..],
    );
    // The text of a form is the value's, and not the line's.
    let [own_left, own_right] = form.sides().map(str::to_lowercase);
    let is_bare = |left: &str, right: &str| {
        own_left.ends_with(&left.to_lowercase()) && own_right.starts_with(&right.to_lowercase())
    };
    let places = written.iter().enumerate().flat_map(|(index, (_, text))| {
        let each = text.match_indices(own);
        each.map(move |(at, _)| (index, &text[..at], &text[at + own.len()..]))
    });
    let ranked = places.filter_map(|(index, left, right)| {
        let left_line = left.rsplit('\n').next()?.trim_start();
        let right_line = right.split('\n').next()?.trim_end();
        let fits = |left: &str, right: &str| before.ends_with(left) && after.starts_with(right);
        let is_bare = is_bare(left_line, right_line);
        fits(left_line, right_line).then(|| ((is_bare, !fits(left, right)), index))
    });
    let is_alone_on_line = is_bare(before.rsplit('\n').next()?, after.split('\n').next()?);
    let weight = |((is_bare, is_changed), _): &((bool, bool), usize)| {
        (*is_bare && !is_alone_on_line, *is_changed)
    };
    ranked.min_by_key(weight).map(|(_, index)| index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_writer_is_the_first_that_put_the_value_beside_its_text() {
        let written = ["VALUE", "- VALUE\n", "| VALUE |", "- VALUE\n| VALUE |"].map(str::to_owned);
        let written = Vec::from_iter((0..).zip(written));
        let output = "  - VALUE\n  | VALUE |\nVALUE";
        let of = |(at, _)| writer(&written, output, &(at..at + 5), &Form::Text);
        let writers = Vec::from_iter(output.match_indices("VALUE").map(of));
        assert_eq!(writers, [Some(1), Some(2), Some(0)]);
    }

    #[test]
    fn a_line_that_only_tidies_a_value_with_a_form_is_not_its_writer() {
        let written = ["Feat: VALUE now", "* Feat: VALUE now"].map(str::to_owned);
        let written = Vec::from_iter((0..).zip(written));
        let form = Form::around("feat: ", " now\n\nMore.");
        assert_eq!(
            writer(&written, "* Feat: VALUE now", &(8..13), &form),
            Some(1)
        );
    }
}
