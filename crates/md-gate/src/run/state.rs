//! A shape of the input that gave Markdown.

use std::sync::Arc;

use md_gate_judge::Reading;

use crate::fill::{Basis, Requests};

/// One shape of the input, and its render with nothing hostile in it.
pub(super) struct State {
    pub(super) requests: Arc<Requests>,
    pub(super) clean: Arc<Reading>,
    /// The weakest of its arms'.
    pub(super) basis: Basis,
}

impl State {
    /// Whether every string rests at its marker, as opposed to a sample's value.
    pub(super) fn is_invented(&self) -> bool {
        (self.requests.strings.iter())
            .all(|string| string.resting == string.template.holding(&string.markers.head))
    }
}
