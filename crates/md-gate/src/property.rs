//! A proptest for one formatter.

use arbitrary::{Arbitrary, Unstructured};
use md_gate_engine::input::Markers;
use md_gate_engine::{Budget, CATALOGUE, Error, Formatter, Meter, Probe, RandomCases, Stored};
use md_gate_io::config::Config;
use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::gate::{self, Options};
use crate::isolation::{Watch, supervise};
use crate::progress::Progress;
use crate::registry::{UNLINKED_CRATE_HINT, registered};
use crate::report::{Report, Verdict, quoted};
use crate::testing::{assert_passes, package_config};

/// Defines a `#[test]` that checks one registered formatter with proptest.
///
/// The corpus and the catalogue go first, so a known kind of fault fails on every seed. Then
/// proptest makes random values and input shapes, and shrinks a failure. It honours
/// `PROPTEST_CASES`, `PROPTEST_RNG_SEED`, `MD_GATE=record`, the declarations and the baseline.
/// Your crate needs no dependency on proptest.
///
/// ```
/// md_gate::register!(md_gate::Formatter::from_fn("title", |f| {
///     format!("# {}", md_safe::escape::heading(&f.text("title")))
/// }));
/// md_gate::property!(title_holds, "title");
/// ```
#[macro_export]
macro_rules! property {
    ($(#[$attribute:meta])* $test:ident, $formatter:expr $(,)?) => {
        $(#[$attribute])*
        #[test]
        fn $test() {
            $crate::__private::check_property($formatter);
        }
    };
}

/// A proptest strategy for the gate's hostile strings, for tests of your own.
///
/// ```
/// use proptest::test_runner::TestRunner;
///
/// let result = TestRunner::deterministic().run(&md_gate::hostile_strings(), |value| {
///     proptest::prop_assert!(!md_safe::escape::cell(&value).to_string().contains('\n'));
///     Ok(())
/// });
/// assert!(result.is_ok());
/// ```
pub fn hostile_strings() -> impl Strategy<Value = String> + Clone {
    let markers = Markers {
        head: "a".to_owned(),
        tail: "b".to_owned(),
    };
    let catalogue = proptest::sample::select(CATALOGUE.as_slice());
    proptest::prop_oneof![1 => catalogue, 3 => grammar()]
        .prop_map(move |probe| probe.text(&markers))
}

fn grammar() -> impl Strategy<Value = Probe> + Clone {
    vec(any::<u8>(), 0..40).prop_filter_map("the grammar takes any bytes", |bytes| {
        Probe::arbitrary(&mut Unstructured::new(&bytes)).ok()
    })
}

/// The body of a [`property!`] test.
#[track_caller]
pub fn check_property(name: &str) {
    let advice = "To keep these inputs in the corpus, run this test with MD_GATE=record.";
    assert_passes(|options, _| check(name, options), advice);
}

fn check(name: &str, options: Options) -> Result<Report, Error> {
    let config = package_config()?;
    // Tests run side by side, so only `assert_all` may write the one baseline file.
    let mut options = Options {
        cases: 0,
        update_baseline: false,
        ..options
    };
    let mut formatters = registered();
    formatters.retain(|formatter| formatter.name == name);
    let Some(formatter) = formatters.first().cloned() else {
        return Err(Error::new(format_args!(
            "no formatter is called `{name}`. {UNLINKED_CRATE_HINT}"
        )));
    };
    let mut report = gate::run(&config, formatters.clone(), &options, Vec::new());
    if report.verdict == Verdict::Pass
        && let Some(witness) = search(formatter, &config, &options, &mut report)?
    {
        let input = quoted(&report.secrets.masked(&witness.witness.input));
        options.extra_inputs.push(witness);
        report = gate::run(&config, formatters, &options, Vec::new());
        if report.verdict == Verdict::Pass {
            return Err(Error::new(format_args!(
                "`{name}` failed on {input} and then passed on it, so its output depends on more than its input"
            )));
        }
    }
    Ok(report)
}

/// Lets proptest look for a witness. A hang is added to `report`, as it cannot be replayed.
fn search(
    mut formatter: Formatter,
    config: &Config,
    options: &Options,
    report: &mut Report,
) -> Result<Option<Stored>, Error> {
    formatter.declarations.extend(
        config
            .declarations
            .get(&formatter.name)
            .into_iter()
            .flat_map(|(_, all)| all.clone()),
    );
    let (mut settings, accepted) = (options.settings(config), report.accepted.clone());
    // The budget was for the check, which has passed. proptest has its own number of cases.
    (formatter.budget, settings.budget, settings.usual_budget) = <[Budget; 3]>::default().into();
    let (time_limit, meter) = (
        settings.limits.render_time,
        std::sync::Arc::new(Meter::default()),
    );
    let shared = std::sync::Arc::clone(&meter);
    let tell = |elapsed| {
        options.tell(Progress {
            finished: 0,
            formatters: 1,
            renders: meter.calls(),
            elapsed,
            ..Progress::default()
        });
    };
    let job = move |watch: &Watch| {
        let formatter = watch.guard(&formatter);
        let cases = RandomCases::new(&formatter, &accepted, &settings, &shared)?;
        let strategy = (vec(any::<u8>(), 0..64), any::<Index>(), grammar());
        find_failure(&strategy, |(choices, index, probe)| {
            cases.witness(&choices, |strings| index.index(strings), &probe)
        })
    };
    supervise(1, &options.isolation, time_limit, tell, job)?.unwrap_or_else(|hang| {
        report.findings.push(*hang);
        report.conclude();
        Ok(None)
    })
}

/// Gives the witness of the simplest value that has one.
///
/// `TestRunner::run` would also act on `PROPTEST_FORK` and `PROPTEST_TIMEOUT`, which need a test of
/// proptest's own, and would store seeds. The gate has its own child, time limit and corpus.
fn find_failure<S: Strategy>(
    strategy: &S,
    witness: impl Fn(S::Value) -> Result<Option<Stored>, Error>,
) -> Result<Option<Stored>, Error> {
    let mut runner = TestRunner::default();
    for _ in 0..runner.config().cases {
        let mut tree = strategy
            .new_tree(&mut runner)
            .map_err(|why| Error::at("proptest stopped", why))?;
        let Some(mut simplest) = witness(tree.current())? else {
            continue;
        };
        let mut has_moved = tree.simplify();
        for _ in 0..runner.config().max_shrink_iters() {
            if !has_moved {
                break;
            }
            has_moved = match witness(tree.current())? {
                Some(simpler) => {
                    simplest = simpler;
                    tree.simplify()
                }
                None => tree.complicate(),
            };
        }
        return Ok(Some(simplest));
    }
    Ok(None)
}
