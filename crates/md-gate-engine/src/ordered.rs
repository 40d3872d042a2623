//! Parallel work that stops early, with a result that does not depend on the threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

/// Maps `items` in parallel, and gives the results up to and including the first that `is_last`.
fn map_until<I: Sync, T: Send>(
    items: &[I],
    work: impl Fn(&I) -> T + Sync,
    is_last: impl Fn(&T) -> bool + Sync,
) -> Vec<T> {
    let last = AtomicUsize::new(usize::MAX);
    let results = items.par_iter().enumerate().map(|(index, item)| {
        let result = (index < last.load(Ordering::Relaxed)).then(|| work(item))?;
        if is_last(&result) {
            last.fetch_min(index, Ordering::Relaxed);
        }
        Some(result)
    });
    let results: Vec<Option<T>> = results.collect();
    results
        .into_iter()
        .take(last.into_inner().saturating_add(1))
        .flatten()
        .collect()
}

/// Maps `items` in parallel, and fails with the error of the earliest item that has one.
pub(crate) fn try_map<I: Sync, T: Send, E: Send>(
    items: &[I],
    work: impl Fn(&I) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    map_until(items, work, Result::is_err).into_iter().collect()
}
