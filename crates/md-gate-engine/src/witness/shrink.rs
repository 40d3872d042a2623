//! Makes a witness as short and readable as it can be while its fault stays of one kind.

use std::sync::Arc;

use md_gate_judge::Rule;

use super::Attempt;
use super::finding::{Case, FaultKind};
use crate::catalogue::{Position, Probe};
use crate::input::Markers;
use crate::page::Input;
use crate::run::{Run, Stop};
use crate::stage::Stage;

const MOST_TRIES: usize = 60;
/// What takes the place of the markers, for each member. The second pair serves where the
/// formatter's own text has an `a` or a `b`, and the third where the value's length matters.
const PLAIN_WORDS: [[[&str; 2]; 2]; 3] = [
    [["a", "b"], ["c", "d"]],
    [["m", "n"], ["v", "w"]],
    [["first", "final"], ["other", "again"]],
];

/// Renders `attempt` alone, which seemed to have a fault of `kind`. Gives the faults that it has.
pub(super) fn confirm(
    run: &Run<'_>,
    stage: &Arc<Stage>,
    attempt: &Attempt<'_>,
    kind: FaultKind,
) -> Result<Vec<Case>, Stop> {
    // Most probes are as short as can be, and then one call both confirms and shrinks.
    if let ([probe], Some(inputs)) = (attempt.probes, in_words(run, stage, attempt.probes).next())
        && probe.pieces.len() == 1
        && probe.position != Position::Edges
        && let Some(case) = of_kind(run, stage, &Attempt { inputs, ..*attempt }, kind)?
    {
        return Ok(vec![case]);
    }
    let judged = stage.judge(run, &attempt.inputs)?;
    let faults = judged
        .judgement
        .faults
        .iter()
        .filter(|it| run.settings.reports(it));
    let is_confirmed = faults.clone().any(|it| FaultKind::of(it) == kind);
    let wanted = faults.filter(|it| !is_confirmed || FaultKind::of(it) == kind);
    let cases = wanted.map(|fault| Case::new(stage, attempt, fault.clone(), &judged));
    cases.map(|case| shrink(run, case)).collect()
}

/// A stored witness is literal, and stays as it is. So does one that the budget has no room for.
pub(super) fn shrink(run: &Run<'_>, mut case: Case) -> Result<Case, Stop> {
    // It would still have thousands of characters.
    if case.fault.rule == Rule::TooLong {
        return Ok(case);
    }
    match drop_pieces(run, &mut case).and_then(|()| shorten_markers(run, &mut case)) {
        Ok(()) | Err(Stop::Cut(_)) => Ok(case),
        Err(stop) => Err(stop),
    }
}

/// Drops one of two edges, and runs of pieces, from half of them down to one at a time.
fn drop_pieces(run: &Run<'_>, case: &mut Case) -> Result<(), Stop> {
    let [only] = &case.probes[..] else {
        return Ok(());
    };
    let (mut size, mut tries) = (only.pieces.len() / 2, 0..MOST_TRIES);
    for position in [Position::End, Position::Start] {
        if case.probes[0].position == Position::Edges {
            let probe = Probe {
                position,
                ..case.probes[0].clone()
            };
            let inputs = vec![case.stage.input(0, &probe)];
            try_instead(run, case, &[probe], inputs)?;
        }
    }
    while size > 0 {
        let mut end = case.probes[0].pieces.len();
        while end >= size && tries.next().is_some() {
            let mut probe = case.probes[0].clone();
            probe.pieces.drain(end - size..end);
            let inputs = vec![case.stage.input(0, &probe)];
            let is_dropped = try_instead(run, case, &[probe], inputs)?;
            // The pieces of a long value are all alike, so one refusal speaks for the rest.
            let pieces = &case.probes[0].pieces;
            if !is_dropped && pieces.len() > 8 && pieces[1..].windows(2).all(|it| it[0] == it[1]) {
                break;
            }
            end -= size;
        }
        size /= 2;
    }
    Ok(())
}

fn shorten_markers(run: &Run<'_>, case: &mut Case) -> Result<(), Stop> {
    let (stage, probes) = (Arc::clone(&case.stage), case.probes.clone());
    for inputs in in_words(run, &stage, &probes).filter(|it| !it.is_empty()) {
        if inputs == case.inputs || try_instead(run, case, &probes, inputs)? {
            break;
        }
    }
    Ok(())
}

/// `probes` with each choice of plain words that their field takes.
fn in_words(run: &Run<'_>, stage: &Stage, probes: &[Probe]) -> impl Iterator<Item = Vec<Input>> {
    let input = move |(member, (probe, [head, tail])): (usize, (&Probe, [&str; 2]))| {
        let (head, tail) = (head.to_owned(), tail.to_owned());
        stage.input_with(member, probe, &Markers { head, tail })
    };
    let charset = run.declared.charset(stage.field(0));
    let each = PLAIN_WORDS
        .into_iter()
        .map(move |words| Vec::from_iter(probes.iter().zip(words).enumerate().map(input)));
    each.filter(move |all| {
        all.iter()
            .all(|it| charset.is_none_or(|set| set.allows(&it.text)))
    })
}

/// Keeps `inputs` if they have the same kind of fault.
fn try_instead(
    run: &Run<'_>,
    case: &mut Case,
    probes: &[Probe],
    inputs: Vec<Input>,
) -> Result<bool, Stop> {
    let attempt = Attempt {
        source: case.source,
        rank: case.rank,
        probes,
        inputs,
    };
    let smaller = of_kind(run, &case.stage, &attempt, FaultKind::of(&case.fault))?;
    Ok(smaller.map(|it| *case = it).is_some())
}

fn of_kind(
    run: &Run<'_>,
    stage: &Arc<Stage>,
    attempt: &Attempt<'_>,
    kind: FaultKind,
) -> Result<Option<Case>, Stop> {
    let judged = stage.judge(run, &attempt.inputs)?;
    let fault = judged
        .judgement
        .faults
        .iter()
        .find(|it| FaultKind::of(it) == kind);
    Ok(fault.map(|fault| Case::new(stage, attempt, fault.clone(), &judged)))
}
