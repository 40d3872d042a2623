//! The JavaScript of an MDX page. Each verdict is that of @mdx-js/mdx 3.1.

use md_gate_judge::{Profile, Rule, lint};

use crate::read_as;

fn failing_line(page: &str) -> Option<usize> {
    let faults = lint(&read_as(Profile::Mdx, page));
    let refusal = faults.iter().find(|it| it.rule == Rule::BuildError);
    refusal.and_then(|it| it.line)
}

#[test]
fn a_syntax_error_fails_the_build_on_its_own_line() {
    for line in [
        "Use ${{ secrets.TOKEN }} here.",
        "{\"a\": 1}",
        "export PATH=/bin",
        "import duties rose",
        "export const a = 1; a++",
        "Run {two words} now.",
        "Install {package} now.",
        "{a)(b}",
        "{a;}",
        "{a +}",
        "{<b>c</i>}",
        "{a as string}",
        "<A b={c d} />",
        "<A b={} />",
        "<A {b} />",
        "<A {...b, ...c} />",
    ] {
        let page = format!("```\n{line}\n```\n\n{line}\n\nEnd {{a}}.\n");
        assert_eq!(failing_line(&page), Some(5), "{line}");
    }
}

#[test]
fn sound_javascript_builds() {
    for block in [
        "{} {/* } */} {a /* b */} {'}'} {`}${a}`} {/[}']/.test(a)}",
        "{a // }\n}",
        "{{a: {b: 1}}.a?.b ?? await c}",
        "{list.map(({a = 1}) => <li key={a}>it's {a}</li>)}",
        "<A {...b} c={{d: 1}} e={<b f=\"}\" />} />",
        "import a, {b} from 'c'\nexport {b}",
        "{'\\u{41}'}",
        "export function A() {\n\n  return <b>\n\n    a\n\n  </b>\n}",
        "export const a =\n\n  `b\n\nc` /*\n\n*/",
    ] {
        assert_eq!(failing_line(&format!("{block}\n\nEnd.\n")), None, "{block}");
    }
}

#[test]
fn deep_javascript_does_not_overflow_the_stack() {
    for (open, close) in [("(", ")"), ("[", "]"), ("!", ""), ("a=>", "")] {
        for depth in [3_000, 200_000] {
            let page = format!("{{{}a{}}}", open.repeat(depth), close.repeat(depth));
            assert_eq!(failing_line(&page), None, "{open}");
        }
    }
}
