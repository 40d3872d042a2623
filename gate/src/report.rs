//! md-gate's own `markdown` report, which quotes hostile values by trade.

use md_gate::__private::host::{Error, Evidence, Finding, Location, markdown_report};
use md_gate::{Formatter, register};
use md_gate_judge::{Level, Rule};

register!(Formatter::from_fn("md-gate/markdown-report", |f| {
    let (formatter, location) = (f.text("formatter"), Location::new(&f.text("file"), 1));
    let finding = Finding {
        input: Some(f.text("input")),
        shape: [(f.text("branch"), f.text("arm"))].into(),
        readers: vec![f.text("reader")],
        evidence: Some(Evidence::of_line(&[&f.text("line")], 1)),
        ..Finding::new(
            &formatter,
            Some(f.text("field")),
            Rule::Panic,
            Level::Error,
            f.text("observed"),
            location,
        )
    };
    markdown_report(finding, Error::new(f.text("error")))
}));
