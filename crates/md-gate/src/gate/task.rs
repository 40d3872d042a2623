//! A selected formatter, with the stored inputs to try on it.

use md_gate_engine::{Formatter, Stored};

use crate::store::{Baseline, Corpus};

#[derive(Clone)]
pub(super) struct Task {
    pub(super) formatter: Formatter,
    pub(super) inputs: Vec<Stored>,
    /// One for each input.
    pub(super) stored_in: Vec<StoredIn>,
}

/// The store that holds an input, and the index of its entry.
#[derive(Clone, Copy)]
pub(super) enum StoredIn {
    Corpus(usize),
    Baseline(usize),
    Nowhere,
}

impl Task {
    pub(super) fn new(formatter: Formatter, corpus: &Corpus) -> Self {
        let (inputs, stored_in) = (corpus.entries.iter().enumerate())
            .filter(|(_, entry)| entry.formatter == formatter.name)
            .map(|(index, entry)| (entry.stored.clone(), StoredIn::Corpus(index)))
            .unzip();
        Self {
            formatter,
            inputs,
            stored_in,
        }
    }

    /// Adds the formatter's witnesses in `baseline`, and then `extra`.
    pub(super) fn with_inputs(mut self, baseline: &Baseline, extra: &[Stored]) -> Self {
        let accepted = (baseline.entries.iter().enumerate())
            .filter(|(_, entry)| entry.formatter == self.formatter.name)
            .filter_map(|(index, entry)| Some((entry.stored()?, StoredIn::Baseline(index))));
        let extra = extra.iter().map(|input| (input.clone(), StoredIn::Nowhere));
        for (input, stored_in) in accepted.chain(extra) {
            self.inputs.push(input);
            self.stored_in.push(stored_in);
        }
        self
    }

    pub(super) fn has_corpus_entry(&self) -> bool {
        (self.stored_in.iter()).any(|store| matches!(store, StoredIn::Corpus(_)))
    }
}
