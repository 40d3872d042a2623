//! What several rules look for.

pub(super) mod converted;
pub(super) mod delimiters;
pub(super) mod formulas;
pub(super) mod lines;
pub(super) mod open;
pub(super) mod references;
pub(super) mod refusal;
pub(super) mod rows;
pub(super) mod site;
pub(super) mod swallowed;
pub(super) mod targets;
