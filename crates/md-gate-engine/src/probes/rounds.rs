//! Gets many values written in few calls.
//!
//! Each call gives every member one value, and no two the same. A value whose bytes are in doubt
//! is tried again with its neighbours at rest, and at last alone.

use crate::ordered::try_map;
use crate::page::Input;
use crate::run::{Run, Stop};
use crate::stage::{Stage, Written};

/// What the formatter wrote for each of `jobs`, a member and its value. At first, every so many
/// members share a call as `stride` says.
pub(super) fn write_each(
    run: &Run<'_>,
    stage: &Stage,
    jobs: &[(usize, Input)],
    mut stride: usize,
) -> Result<Vec<Written>, Stop> {
    let mut written = vec![None; jobs.len()];
    let mut open = Vec::from_iter(0..jobs.len());
    while !open.is_empty() {
        let rounds = rounds(open.iter().map(|job| (jobs[*job].0, *job)), stride);
        for (job, result) in try_map(&rounds, |round| write(run, stage, jobs, round))?
            .into_iter()
            .flatten()
        {
            written[job] = Some(result);
        }
        let before = open.len();
        open.retain(|job| written[*job].is_none());
        // A formatter that shuffles its rows leaves doubt in any company.
        let is_futile = stride > 2 && open.len() * 4 > before * 3;
        stride = if is_futile {
            usize::MAX
        } else {
            stride.saturating_mul(2)
        };
    }
    Ok(written.into_iter().flatten().collect())
}

/// Sorts `jobs`, each a member and an index, into calls. Each member starts at another of its jobs.
fn rounds(jobs: impl Iterator<Item = (usize, usize)>, stride: usize) -> Vec<Vec<usize>> {
    let mut jobs = Vec::from_iter(jobs);
    jobs.sort_unstable();
    let members = Vec::from_iter(jobs.chunk_by(|a, b| a.0 == b.0));
    let mut rounds = Vec::new();
    for first in 0..stride.min(members.len()) {
        let company = members.iter().skip(first).step_by(stride);
        let count = company.clone().map(|own| own.len()).max().unwrap_or(0);
        rounds.extend((0..count).map(|round| {
            let each = company.clone().zip(round..);
            Vec::from_iter(each.filter_map(|(own, turn)| Some(own.get(turn % count)?.1)))
        }));
    }
    rounds
}

/// Those jobs of `round` whose result is certain. A call that gives no Markdown is halved.
fn write(
    run: &Run<'_>,
    stage: &Stage,
    jobs: &[(usize, Input)],
    round: &[usize],
) -> Result<Vec<(usize, Written)>, Stop> {
    let inputs = Vec::from_iter(round.iter().map(|job| (jobs[*job].0, &jobs[*job].1)));
    Ok(match (stage.write(run, &inputs)?, round) {
        (Ok(each), _) => {
            let each = round.iter().zip(each);
            each.filter_map(|(job, edits)| Some((*job, Written::Edits(edits?))))
                .collect()
        }
        (Err(answer), [only]) => vec![(*only, Written::Nothing(answer))],
        (Err(_), _) => {
            let (first, second) = round.split_at(round.len() / 2);
            [
                write(run, stage, jobs, first)?,
                write(run, stage, jobs, second)?,
            ]
            .concat()
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_job_has_one_round_and_no_round_has_a_probe_twice() {
        // A job's tens are its member, and its ones are its probe.
        let jobs = || (0..40).map(|job| (job / 10, job));
        let shared = rounds(jobs(), 1);
        assert_eq!((shared.len(), &shared[8]), (10, &vec![8, 19, 20, 31]));
        assert_eq!(rounds(jobs(), 2)[0], [0, 21]);
        for (stride, count) in [(1, 10), (2, 20), (usize::MAX, 40)] {
            let rounds = rounds(jobs(), stride);
            let mut all = rounds.concat();
            all.sort_unstable();
            assert_eq!((rounds.len(), all), (count, Vec::from_iter(0..40)));
        }
    }
}
