//! Paths with `**` for any number of steps: those of files, and those of requests.

/// What may be left of `pattern` after one step of a path. `None` in it is `**`, and `takes` says
/// whether a step of the pattern takes that of the path.
pub fn after_step<'p, G>(
    pattern: &'p [Option<G>],
    takes: &impl Fn(&Option<G>) -> bool,
) -> Vec<&'p [Option<G>]> {
    match pattern {
        [any @ None, rest @ ..] => {
            let mut left = after_step(rest, takes);
            left.extend(takes(any).then_some(pattern));
            left
        }
        [step, rest @ ..] if takes(step) => vec![rest],
        _ => Vec::new(),
    }
}

/// Whether a path may end where `pattern` is left.
pub fn may_end<G>(pattern: &[Option<G>]) -> bool {
    pattern.iter().all(Option::is_none)
}
