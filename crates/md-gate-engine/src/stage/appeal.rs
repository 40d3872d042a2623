//! A second trial for a fault whose value shows only in part.
//!
//! A formatter may cut a value at a mark, such as the `/` of a path. The twin has no marks and is
//! not cut, so it misleads the search for the value's bytes. The second twin keeps each mark that
//! is not blamed, and is cut as the value is.

use md_gate_judge::{Fault, twin_with_marks};

use super::excerpt::Excerpt;
use super::{Judged, Stage};
use crate::page::Input;
use crate::run::{Run, Stop};

impl Stage {
    /// Takes out of `judged` the faults that the second trial does not bear out.
    pub(super) fn appeal(
        &self,
        run: &Run<'_>,
        excerpt: &Excerpt,
        inputs: &[(usize, &Input)],
        judged: &mut Judged,
    ) -> Result<(), Stop> {
        let judgement = &mut judged.judgement;
        let Some(hostile) = judged.output.as_ref().filter(|_| judgement.is_in_doubt) else {
            return Ok(());
        };
        let blamed = String::from_iter(judgement.faults.iter().flat_map(|it| &it.characters));
        let chars = inputs.iter().flat_map(|(_, input)| input.text.chars());
        let kept =
            String::from_iter(chars.filter(|c| c.is_ascii_punctuation() && !blamed.contains(*c)));
        if blamed.is_empty() || kept.is_empty() {
            return Ok(());
        }
        let twins = inputs.iter().map(|(member, input)| {
            let marker = self.markers(*member).head.to_ascii_lowercase();
            Input {
                text: twin_with_marks(&input.text, &marker, &kept),
                ..**input
            }
        });
        let (clean, _) = excerpt.with(&judged.edits);
        let twin = self.write_all(run, &Vec::from_iter(twins))?.edits();
        let Some(twin) = twin.and_then(|edits| excerpt.edited_like(clean, &edits)) else {
            return Ok(());
        };
        let second = self.trial(run, clean, inputs, hostile, |trial| {
            let alignment = run.align(&trial, Some(&twin), &kept)?;
            Ok(trial.judge(Some(&alignment)))
        })?;
        // One cause may break another rule there.
        let level = |fault: &Fault| run.settings.level(fault.rule);
        let worst = second.faults.iter().map(level).min();
        (judgement.faults).retain(|fault| worst.is_some_and(|worst| worst <= level(fault)));
        Ok(())
    }
}
