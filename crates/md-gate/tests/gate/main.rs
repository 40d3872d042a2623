//! The gate, run on formatters that are built in each test.
#![cfg(test)]

mod budgets;
mod causes;
mod classes;
mod coupling;
mod declarations;
mod faults;
mod filling;
mod honest;
mod reach;
mod running;
mod shapes;

mod sites;
mod templates;

use clap::Parser;
use md_gate::__private::host::{CheckArgs, check_quietly};
use md_gate::{Fill, Formatter};
use serde_json::Value;

/// The JSON report of `check ARGS` on some formatters.
struct Outcome(Value);

fn check_all(formatters: Vec<Formatter>, args: &[&str]) -> Outcome {
    #[derive(Parser)]
    struct Args {
        #[command(flatten)]
        check: CheckArgs,
    }
    let args = Args::parse_from(["check"].iter().chain(args));
    Outcome(serde_json::to_value(check_quietly(&args.check, formatters).unwrap()).unwrap())
}

fn check(formatter: Formatter) -> Outcome {
    check_all(vec![formatter], &[])
}

/// A formatter of one field, `value`.
fn single(render: impl Fn(&str) -> String + Send + Sync + 'static) -> Formatter {
    Formatter::from_fn("subject", move |f: &Fill<'_>| render(&f.text("value")))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("-")
}

impl Outcome {
    fn findings(&self) -> &[Value] {
        self.0["findings"].as_array().unwrap()
    }

    /// Each finding as "field rule".
    fn brief(&self) -> Vec<String> {
        let each = self.findings().iter();
        each.map(|finding| format!("{} {}", text(&finding["field"]), text(&finding["rule"])))
            .collect()
    }

    #[track_caller]
    fn finding(&self, field: &str, rule: &str) -> &Value {
        let found = self
            .findings()
            .iter()
            .find(|each| text(&each["field"]) == field && each["rule"] == rule);
        found.unwrap_or_else(|| {
            panic!(
                "no {rule} in {field}: {:?} {}",
                self.brief(),
                self.0["errors"]
            )
        })
    }

    /// The first formatter's fields with the given status.
    fn fields(&self, status: &str) -> Vec<&str> {
        let fields = self.0["formatters"][0]["fields"].as_array().unwrap();
        let mut paths: Vec<&str> = fields
            .iter()
            .filter(|field| field["status"] == status)
            .map(|field| text(&field["path"]))
            .collect();
        paths.sort_unstable();
        paths
    }

    #[track_caller]
    fn assert_clean(&self) {
        assert!(
            self.findings().is_empty() && self.0["verdict"] == "pass",
            "{:#} {}",
            self.0["findings"],
            self.0["errors"]
        );
    }
}
