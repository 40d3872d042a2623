//! One sort for every type. Each use of the standard library's adds 5 KB to the WebAssembly.

/// Sorts `items` by `key`, and keeps the order of those that have the same.
pub(crate) fn sort<T>(items: &mut [T], key: impl Fn(&T) -> [usize; 2]) {
    if items.windows(2).all(|it| key(&it[0]) <= key(&it[1])) {
        return;
    }
    let mut order = Vec::from_iter(items.iter().map(key).zip(0..));
    order.sort_unstable();
    // Each cycle of the permutation is walked once.
    for start in 0..items.len() {
        let mut at = start;
        while order[at].1 != start {
            let from = std::mem::replace(&mut order[at].1, at);
            items.swap(at, from);
            at = from;
        }
        order[at].1 = at;
    }
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(0), ..Default::default() })]

        #[test]
        fn it_agrees_with_a_stable_sort(mut items: Vec<(bool, bool, u8)>) {
            let mut expected = items.clone();
            expected.sort_by_key(|it| (it.0, it.1));
            super::sort(&mut items, |it| [it.0.into(), it.1.into()]);
            proptest::prop_assert_eq!(items, expected);
        }
    }
}
