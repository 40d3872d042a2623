//! One line of a formatter's source, as an md-safe template.

mod javascript;
mod python;
mod rust;
mod scan;

use crate::language::Language;

/// `line` with each string that takes values made a template of the escaper `md`.
///
/// It is `None` if the line has no such string, or does not show enough to be sure of the result,
/// as when a call goes on past it.
pub(super) fn in_template_form(language: Language, line: &str) -> Option<String> {
    // A template would escape again what an escaper has written.
    const ESCAPERS: [&str; 9] = [
        "escape",
        ".text(",
        ".cell(",
        ".heading(",
        ".inline(",
        ".code(",
        ".link(",
        ".html(",
        ".fence(",
    ];
    if ESCAPERS.iter().any(|it| line.contains(it)) {
        return None;
    }
    let rewritten = match language {
        Language::Rust => rust::rewrite(line),
        Language::Python => python::rewrite(line),
        Language::JavaScript => javascript::rewrite(line),
        Language::Other => None,
    };
    rewritten.filter(|it| it != line)
}

/// Whether `line` of `file` is Jinja2's or Handlebars', and not the program's own string.
pub(super) fn is_engines_template(file: &str, line: &str) -> bool {
    const ENDINGS: [&str; 5] = [".j2", ".jinja", ".jinja2", ".hbs", ".handlebars"];
    // The program's own strings take a value with one brace, or in an f-string with three.
    let has_only_tags = || {
        let rest = ["{{{", "{{", "{%", "{#"].iter();
        !rest
            .fold(line.to_owned(), |line, it| line.replace(it, ""))
            .contains('{')
            && in_template_form(Language::of_file(file), line).is_none()
    };
    ENDINGS.iter().any(|it| file.ends_with(it)) || line.contains("{{") && has_only_tags()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line, and what it becomes. That is empty for `None`.
    #[track_caller]
    fn check(language: Language, cases: &[(&str, &str)]) {
        for (line, expected) in cases {
            assert_eq!(
                in_template_form(language, line).unwrap_or_default(),
                *expected,
                "{line}"
            );
        }
    }

    #[test]
    fn an_engines_template_is_told_from_a_string_with_doubled_braces() {
        assert!(is_engines_template(
            "a.py",
            "{% if a %}*{{ a }}*{% endif %}"
        ));
        assert!(is_engines_template("a.hbs", ""));
        assert!(!is_engines_template("a.py", "{{ and }} around {a}"));
        assert!(!is_engines_template("a.py", r#"return f"{{{a}}}""#));
    }

    #[test]
    #[rustfmt::skip]
    fn a_formatting_macro_becomes_markdown() {
        check(Language::Rust, &[
            (r#"  out += &format!("| {a} | {} |", f(')', "(")); // é"#, r#"  out += &md_safe::markdown!(md, "| {a} | {} |", f(')', "(")).to_string(); // é"#),
            (r#"writeln!(&mut self.at(1, 2), "- {}", a)?;"#, r#"writeln!(&mut self.at(1, 2), "{}", md_safe::markdown!(md, "- {}", a))?;"#),
            (r##"std::println!(r#"<a title="{a}">"#)"##, r##"std::println!("{}", md_safe::markdown!(md, r#"<a title="{a}">"#))"##),
            (r#"fn f<'a>(a: &'a str) -> String { std::format!("{a}") }"#, r#"fn f<'a>(a: &'a str) -> String { md_safe::markdown!(md, "{a}").to_string() }"#),
            (r#"format!("| {a} |","#, ""),
            (r#"format!("{{a}}")"#, ""),
            (r#"format!("- {}", format!("**{a}**"))"#, ""),
            (r#"write!(f, "{}", md_safe::markdown!(md, "{a}"))"#, ""),
            (r#"my_format!("{a}") // format!("{a}")"#, ""),
        ]);
    }

    #[test]
    #[rustfmt::skip]
    fn an_f_string_or_a_call_of_format_becomes_a_call_of_the_escaper() {
        check(Language::Python, &[
            (r#"    return f"| {a} | {b['c:}']!r:>{w}} | {{}}\n"  # é"#, r#"    return md.format("| {} | {!r:>{}} | {{}}\n", a, b['c:}'], w)  # é"#),
            (r#"out.append(Rf'\{a != b} {x[1:]} {c=}')"#, r#"out.append(md.format(R'\{} {} c={!r}', a != b, x[1:], c))"#),
            (r#"a = f"""{b["c"]} {1, 2} \N{BULLET}""" + "d""#, r#"a = md.format("""{} {} \N{BULLET}""", b["c"], (1, 2)) + "d""#),
            (r#"    f"- {a}","#, r#"    md.format("- {}", a),"#),
            (r##"print("# {} {b}".format(a, b=c))"##, r##"print(md.format("# {} {b}", a, b=c))"##),
            ("return self.ROW.format(**row)", "return md.format(self.ROW, **row)"),
            (r#"    f"| {a} ""#, ""),
            (r#"a = ("b" f"{c}")"#, ""),
            (r#"a = (f"{c}""#, ""),
            (r#"a = f"""{b}"#, ""),
            (r#"a = f"- {', '.join(f'`{b}`' for b in c)}""#, ""),
            (r#"return md.format("{}", a) + f"b" + date.format(c)"#, ""),
        ]);
    }

    #[test]
    #[rustfmt::skip]
    fn a_template_literal_gets_the_tag() {
        check(Language::JavaScript, &[
            (r"  return `| ${a} | \`${b['`']}\` |`; // `${é}`", r"  return md.format`| ${a} | \`${b['`']}\` |`; // `${é}`"),
            ("f(`${a ? `**${b}**` : `_none_`}`, `c`)", "f(md.format`${a ? md.format`**${b}**` : md.format`_none_`}`, `c`)"),
            ("return`${a}`", "return md.format`${a}`"),
            ("`${a.map((b) => `- ${b}`).join('')}`", ""),
            ("md.format`${a}`", ""),
            ("const a = `# ${b}", ""),
            (r"| \`${a}\` |", ""),
        ]);
    }
}
