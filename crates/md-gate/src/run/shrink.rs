//! Makes a witness as short and readable as it can be while its fault stays of one kind.

use md_gate_judge::Reading;

use super::case::{Case, FaultKind, evidence};
use super::runner::{Runner, Stop};
use super::target::{Input, Twins};
use crate::fill::Markers;
use crate::probe::{Position, Probe};

const MOST_TRIES: usize = 200;
/// What takes the place of the markers, for each part. The second pair serves where the
/// formatter's own text has an `a` or a `b`, and the third where the value's length matters.
const PLAIN_WORDS: [[[&str; 2]; 2]; 3] = [
    [["a", "b"], ["c", "d"]],
    [["m", "n"], ["v", "w"]],
    [["first", "final"], ["other", "again"]],
];

/// A stored witness is literal, and stays as it is.
pub(super) fn shrink(runner: &Runner<'_>, case: Case) -> Result<Case, Stop> {
    if case.probes.is_empty() {
        return Ok(case);
    }
    let mut shrinker = Shrinker {
        runner,
        case,
        tries: 0,
        twins: Twins::default(),
        output: None,
    };
    if shrinker.case.probes.len() == 1 {
        shrinker.drop_pieces()?;
    }
    shrinker.shorten_markers()?;
    let Shrinker {
        mut case, output, ..
    } = shrinker;
    if let Some(output) = output {
        case.evidence = Some(evidence(
            &case.target,
            &case.inputs[0],
            &output,
            &case.fault,
        ));
    }
    Ok(case)
}

struct Shrinker<'r> {
    runner: &'r Runner<'r>,
    case: Case,
    tries: usize,
    twins: Twins,
    /// The render of the last input that was kept.
    output: Option<Reading>,
}

impl Shrinker<'_> {
    /// Drops runs of pieces, from half of them down to one at a time.
    fn drop_pieces(&mut self) -> Result<(), Stop> {
        let mut run = self.case.probes[0].pieces.len() / 2;
        while run > 0 && self.tries < MOST_TRIES {
            let mut end = self.case.probes[0].pieces.len();
            while end >= run && self.tries < MOST_TRIES {
                let is_dropped =
                    self.try_change(|probes| drop(probes[0].pieces.drain(end - run..end)))?;
                // The pieces of a long value are all alike, so one refusal speaks for the rest.
                let pieces = &self.case.probes[0].pieces;
                if !is_dropped
                    && pieces[1..].windows(2).all(|pair| pair[0] == pair[1])
                    && pieces.len() > 8
                {
                    break;
                }
                end -= run;
            }
            run /= 2;
        }
        Ok(())
    }

    fn shorten_markers(&mut self) -> Result<(), Stop> {
        let charset = self.runner.declared.charset(self.case.target.field());
        for words in PLAIN_WORDS {
            let inputs = self
                .case
                .probes
                .iter()
                .zip(words)
                .map(|(probe, [head, tail])| Input {
                    text: probe.text(&Markers {
                        head: head.to_owned(),
                        tail: tail.to_owned(),
                    }),
                    is_whole: probe.position == Position::Whole,
                });
            let inputs: Vec<Input> = inputs.collect();
            if charset.is_none_or(|charset| charset.allows(&inputs[0].text))
                && self.try_inputs(inputs)?
            {
                break;
            }
        }
        Ok(())
    }

    fn try_change(&mut self, change: impl FnOnce(&mut [Probe])) -> Result<bool, Stop> {
        let mut probes = self.case.probes.clone();
        change(&mut probes);
        let inputs = probes
            .iter()
            .enumerate()
            .map(|(part, probe)| self.case.target.input(part, probe));
        let still_fails = self.try_inputs(inputs.collect())?;
        if still_fails {
            self.case.probes = probes;
        }
        Ok(still_fails)
    }

    fn try_inputs(&mut self, inputs: Vec<Input>) -> Result<bool, Stop> {
        self.tries += 1;
        let judged = self.case.target.judge(self.runner, &inputs, &self.twins)?;
        let kind = FaultKind::of(&self.case.fault);
        let mut faults = judged.judgement.faults.into_iter();
        let Some(fault) = faults.find(|fault| FaultKind::of(fault) == kind) else {
            return Ok(false);
        };
        self.output = judged.output;
        (self.case.inputs, self.case.fault) = (inputs, fault);
        Ok(true)
    }
}
