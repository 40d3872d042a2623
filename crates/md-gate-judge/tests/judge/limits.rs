//! A document past a limit is refused by that limit's name.

use md_gate_judge::{LimitExceeded, Limits, Profile, Reading};

fn refusal(markdown: String) -> Option<LimitExceeded> {
    Reading::new(markdown, Profile::Github, &Limits::default()).err()
}

#[test]
fn deep_nesting_is_refused_without_overflowing_the_stack() {
    let depth = 20_000;
    for nested in [
        ">".repeat(depth),
        "<div>".repeat(depth),
        "*a ".repeat(depth) + &"a* ".repeat(depth),
    ] {
        assert_eq!(refusal(nested), Some(LimitExceeded::Nesting(1000)));
    }
    assert_eq!(refusal(">".repeat(900)), None);
}

#[test]
fn padded_cells_are_counted_before_parsing() {
    let table = |prefix: &str, rows| {
        format!(
            "{prefix}{}\n{prefix}{}\n{}",
            "|a".repeat(1000),
            "|-".repeat(1000),
            format!("{prefix}b\n").repeat(rows)
        )
    };
    for prefix in ["", "> "] {
        assert_eq!(
            refusal(table(prefix, 1000)),
            Some(LimitExceeded::TableCells(250_000))
        );
        assert_eq!(refusal(table(prefix, 10)), None);
    }
}

#[test]
fn a_long_document_is_refused() {
    assert_eq!(
        refusal("a".repeat(3 << 20)),
        Some(LimitExceeded::OutputBytes(2 << 20))
    );
}
