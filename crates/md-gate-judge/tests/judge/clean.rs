//! The rules for a document by itself.

use md_gate_judge::{Rule, flaws};

use crate::read;

/// A rule, a document that breaks it and on which line, and a like one that breaks none.
#[rustfmt::skip]
pub(crate) const FIXTURES: &[(Rule, &str, usize, &str)] = &[
    (Rule::BrokenTable, "| Property | Value |\n- **ID**: 7\n", 1, "Properties\n- **ID**: 7\n"),
    (Rule::BrokenTable, "| A | B |\n|---|---|\n- **ID**: 7\n", 3, "| A | B |\n|---|---|\n\n- **ID**: 7\n"),
    (Rule::BrokenTable, "- one\n  | a | b |\n  | c | d |\n- two\n", 2, "- one\n\n  | a | b |\n  |---|---|\n- two\n"),
    (Rule::BrokenTable, "- one\n\n| a | b |\n\n- two\n", 3, "- one\n\n`| a | b |`\n\n- two\n"),
    (Rule::BrokenTable, "Text\n\n| A |\n|---|---|\n| 1 | 2 |\n", 3, "Text\nA | B\n---|---\n1 | 2\n"),
    (Rule::BrokenTable, "| A | B |\n|---|---|\n| 1 | 2 | 3 |\n", 3, "| A | B |\n|---|---|\n| 1 | 2 \\| 3 |\n| 1 |\n"),
    (Rule::BrokenTable, "> | A |\n> |---|\n> | é | 語 |\n", 3, "> | A |\n> |---|\n> | é 語 |\n"),
    (Rule::BrokenTable, "| A | B |\n|---|---|\n| 1 | 2 |\n\n| 3 | 4 |\n", 5, "|x| is the size of x, and so is |y|\n"),
    (Rule::BrokenTable, "<details>\n<summary>More</summary>\n| A |\n|---|\n\n</details>\n", 3, "<details>\n<summary>More</summary>\n\n| A |\n|---|\n\n</details>\n"),
    (Rule::BrokenTable, "Text\n\n    | A |\n    |---|\n", 3, "<pre>\n| A |\n|---|\n</pre>\n\n    a | b\n"),
    (Rule::BrokenTable, "| A |\n|---|\n| B |\n|---|\n", 4, "| A |\n|---|\n| - |\n"),
    (Rule::RunOn, "<img src=\"a.png\">\n## Title\n", 2, "<img src=\"a.png\">\n\n## Title\n\n<style>\n* {}\n</style>\n"),
    (Rule::AbsorbedLine, "| A | B |\n|---|---|\n| 1 | 2 |\nPage 2 of 7 | 84 items | 20 per page\n", 4,
        "| A | B |\n|---|---|\n| 1 | 2 |\n\nPage 2 of 7 | 84 items | 20 per page\n"),
    (Rule::AbsorbedLine, "A | B\n--|--\n1 | 2\nGenerated file.\n", 4, "| A | B |\n--|--\n1 | 2\n## Next\n"),
    (Rule::UnclosedBlock, "Text\n\n```\ncode\n", 3, "Text\n\n```\ncode\n```"),
    (Rule::UnclosedBlock, "> ~~~~\n> code\n> ~~~\n", 1, "> ~~~\n> code\n> ~~~~\n"),
    (Rule::UnclosedBlock, "<!-- state\n\nText\n", 1, "<!-- state -->\n\nText\n"),
    (Rule::UnclosedBlock, "<details>\n<summary>More</summary>\n\nText\n", 1, "<details>\n<summary>More</summary>\n\n- Text\n\n</details>\n"),
    (Rule::RunOn, "**Name**: a\n**State**: b\n", 2, "**Name**: a  \n**State**: b\n"),
    (Rule::RunOn, "**Name:** a\n**State:** b\n", 2, "A line of\n**bold** prose\n"),
    (Rule::RunOn, "- one\n- two\nTotal of two\n", 3, "- one\n- two\n  and more\n"),
    (Rule::RunOn, "Last line\n---\nFooter\n", 2, "Title\n-----\nText\n\n---\n"),
    (Rule::CardShape, "| Field | Value |\n|---|---|\n| ID | 7 |\n", 1, "| Variable | Value |\n|---|---|\n| ID | 7 |\n"),
    (Rule::RawBool, "- **Draft**: true\n", 1, "- **Draft**: `true`\n- It is true\n"),
    (Rule::RawBool, "| Draft |\n|---|\n| false |\n", 3, "| Draft |\n|---|\n| no |\n"),
    (Rule::RawBool, "- **Draft:** True\n", 1, "- **Draft:** true to form\n"),
    (Rule::RawTime, "- **Opened**: 2030-01-02T03:04:05Z\n", 1, "- **Opened**: 2030-01-02 03:04 UTC\n"),
];

fn found(markdown: &str) -> Vec<(Rule, usize)> {
    flaws(&read(markdown))
        .iter()
        .map(|flaw| (flaw.rule, flaw.line))
        .collect()
}

#[test]
fn each_fixture_breaks_its_rule_and_its_neighbour_breaks_none() {
    for (rule, failing, line, passing) in FIXTURES {
        assert_eq!(found(failing), [(*rule, *line)], "{failing:?}");
        assert_eq!(found(passing), [], "{passing:?}");
    }
}

#[test]
fn line_ends_change_no_finding() {
    for (rule, failing, line, _) in FIXTURES {
        for line_end in ["\r\n", "\r"] {
            assert_eq!(
                found(&failing.replace('\n', line_end)),
                [(*rule, *line)],
                "{failing:?}"
            );
        }
    }
}

#[test]
fn unindented_pipe_rows_in_the_middle_of_a_list_are_a_broken_table() {
    assert!(found("- one\n| a | b |\n| c | d |\n- two\n").contains(&(Rule::BrokenTable, 2)));
}
