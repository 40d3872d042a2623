//! Takes the secrets out of a finding.

use super::{Finding, Underlined};
use crate::secrets::Secrets;

impl Finding {
    /// Every finding goes through this before it is printed or stored.
    pub fn mask(&mut self, secrets: &Secrets) {
        // The formatter may have more of its own. A probe can look like one, so a render that
        // holds a probe is not searched.
        let mut own = Secrets::default();
        if let Some(evidence) = &self.evidence {
            own.note_text(evidence.clean.as_ref().unwrap_or(&evidence.output));
        }
        if self.leak.is_none() {
            own.note_text(&self.observed);
        }
        let masked = |text: &str| own.masked(&secrets.masked(text));
        let mask = |text: &mut String| *text = masked(text);
        mask(&mut self.observed);
        self.code.iter_mut().for_each(mask);
        // A fix may quote a route, or a line of the source.
        let steps = self.leak.iter_mut().flat_map(|it| &mut it.steps);
        steps.chain([&mut self.fix]).for_each(mask);
        if let Some(evidence) = &mut self.evidence {
            let texts = [&mut evidence.excerpt, &mut evidence.output];
            texts.into_iter().chain(&mut evidence.clean).for_each(mask);
            (evidence.underlined.iter_mut()).for_each(|it| mask_pieces(it, masked));
        }

        let (fields, inputs): (Vec<_>, Vec<_>) = (self
            .with
            .iter_mut()
            .map(|it| (&mut it.field, &mut it.input)))
        .unzip();
        for input in inputs.into_iter().chain(&mut self.input) {
            *input = secrets.masked(input);
        }
        for field in fields.into_iter().chain(&mut self.field) {
            *field = secrets.masked_name(field);
        }
        let arms = self.shape.iter();
        let arms =
            arms.map(|(branch, arm)| (secrets.masked_name(branch), secrets.masked_name(arm)));
        self.shape = arms.collect();
    }
}

/// A secret may lie across pieces. Masking keeps the number of characters.
fn mask_pieces(underlined: &mut Underlined, masked: impl Fn(&str) -> String) {
    for pieces in &mut underlined.0 {
        let line = masked(&String::from_iter(pieces.iter().map(|it| it.text.as_str())));
        let mut characters = line.chars();
        for piece in pieces {
            piece.text = characters
                .by_ref()
                .take(piece.text.chars().count())
                .collect();
        }
    }
}
