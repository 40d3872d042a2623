//! The rules for a document by itself.

use md_gate_judge::{Profile, Rule, lint};

use crate::read_as;

fn fixtures() -> impl Iterator<Item = (&'static Rule, &'static str, &'static usize, &'static str)> {
    Rule::ALL.iter().flat_map(|rule| {
        let own = rule.document_fixtures().iter();
        own.map(move |(failing, line, passing)| (rule, *failing, line, *passing))
    })
}

fn found(rule: &Rule, markdown: &str) -> Vec<(Rule, usize)> {
    lint(&read_as(rule.fixture_profile().parse().unwrap(), markdown))
        .iter()
        .map(|fault| (fault.rule, fault.line.unwrap()))
        .collect()
}

#[test]
fn each_fixture_breaks_its_rule_and_its_neighbour_breaks_none() {
    for (rule, failing, line, passing) in fixtures() {
        assert_eq!(found(rule, failing), [(*rule, *line)], "{failing:?}");
        assert_eq!(found(rule, passing), [], "{passing:?}");
    }
}

#[test]
fn line_ends_change_no_finding() {
    for (rule, failing, line, _) in fixtures() {
        for line_end in ["\r\n", "\r"] {
            assert_eq!(
                found(rule, &failing.replace('\n', line_end)),
                [(*rule, *line)],
                "{failing:?}"
            );
        }
    }
}

#[test]
fn unindented_pipe_rows_in_the_middle_of_a_list_are_a_broken_table() {
    assert!(
        found(&Rule::BrokenTable, "- one\n| a | b |\n| c | d |\n- two\n")
            .contains(&(Rule::BrokenTable, 2))
    );
}

#[test]
fn an_outside_reader_may_refuse_a_page_under_any_profile() {
    for profile in [Profile::Github, Profile::Mdx] {
        let mut reading = read_as(profile, "One\n");
        reading
            .add_refusal("liquid", "a tag is never closed")
            .unwrap();
        let faults = lint(&reading).into_iter();
        let faults = Vec::from_iter(faults.map(|it| (it.rule, it.observed, it.readers)));
        let expected = (
            Rule::Refused,
            "a tag is never closed".into(),
            vec!["liquid".into()],
        );
        assert_eq!(faults, [expected]);
    }
}
