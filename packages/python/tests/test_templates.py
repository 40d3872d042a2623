import copy
import datetime
import pickle
import sys
from types import SimpleNamespace

import md_gate
import pytest
from md_safe import Escaper, Markdown, disarm, split

md = Escaper("github")


@pytest.mark.parametrize(
    ("template", "args", "kwargs"),
    [
        ("{} and {name} {{x}}", ["a"], {"name": "b"}),
        ("{1} {0} {1}", ["a", 2], {}),
        ("{0.name} {0.tags[1]} {d[k]}", [SimpleNamespace(name="a", tags="bc")], {"d": {"k": 1}}),
        ("{.real} {[0]}", [1, ["a"]], {}),
        ("| {:<8} | {:>6.1%} | {:^5} |", ["ab", 0.25, "c"], {}),
        ("- a {:{}.{digits}f} {} {!r}", [1.234, 7, "b", "c"], {"digits": 2}),
        ("{:%Y-%m-%d} {}", [datetime.date(2024, 3, 1), True], {}),
        ("{}. step #{} by @{template}", [1, 12], {"template": "ann"}),
    ],
)
def test_harmless_values_are_written_as_by_str_format(template, args, kwargs):
    assert md.format(template, *args, **kwargs) == template.format(*args, **kwargs)


@pytest.mark.parametrize(
    ("template", "args", "error", "message"),
    [
        ("{} {}", ["a"], IndexError, "field 1.*1 value"),
        ("{name}", [], KeyError, "name"),
        ("{} {0}", ["a"], ValueError, "numbers some fields"),
        ("{", [], ValueError, "Single '{'"),
        ("{:.2}", [Markdown("*abc*")], ValueError, "would cut finished Markdown"),
        ("<script>{}</script>", ["a"], ValueError, "script"),
        (None, [], TypeError, "NoneType"),
        (Markdown("{}"), ["a"], TypeError, "finished Markdown"),
    ],
)
def test_a_bad_template_is_refused_with_the_cause(template, args, error, message):
    with pytest.raises(error, match=message):
        md.format(template, *args)


def test_a_fragment_is_written_for_its_final_place_however_it_got_there():
    code = md.format("`{}`", "a|b")
    assert code == "`a|b`"
    for same in code, Markdown(code), copy.deepcopy(code), pickle.loads(pickle.dumps(code)):
        assert md.format("| {} |", same) == r"| `a\|b` |"
    assert md.format("| {!s:>6} |", code) == r"|  `a\|b` |"
    assert md.format("| {} |", md.join(", ", [code, "*c*"])) == r"| `a\|b`, \*c\* |"
    assert md.table(["A"], [[code]]).endswith("| `a\\|b` |\n\n")
    assert md.finish(f"| {md.mark(code)} | {md.mark('c|d')} |") == r"| `a\|b` | c\|d |"


def test_only_the_type_makes_a_string_trusted():
    bold = md.format("**{}**", "a")
    assert md.format("{} {}", Markdown("*b*"), bold) == "*b* **a**"
    assert md.format("{}", bold + "!") == md.format("{}", "**a**!") != "**a**!"
    assert "a|b" not in md.format("| {} |", md.mark("a|b"))


def test_none_is_blank_and_half_a_pair_is_replaced():
    assert md.format("a{}{:2}b {}", None, None, "\ud800") == "a  b \ufffd"


def test_a_cut_mark_is_refused():
    with pytest.raises(ValueError, match="mark"):
        md.finish(md.mark("abc")[:-1])


def test_an_empty_item_among_fragments_is_a_blank_line():
    lines = [Markdown("text"), "", Markdown("---"), None, md.format("* {}", "a"), "", ""]
    assert md.join("\n", iter(lines)) == "text\n\n---\n\n* a\n\n"
    assert md.format("- {}", md.join("\n", ["a", "", "b"])) == "- a\nb"


def test_join_refuses_a_string_of_items():
    with pytest.raises(TypeError, match="put it in a list"):
        md.join(", ", "abc")


def test_a_title_lines_and_a_body_keep_what_they_are_for():
    assert md.format("- {}", md.title("Fix `a` <b>")) == r"- Fix `a` \<b>"
    assert md.format("| {} |", md.lines("a\nb")) == "| a<br>b |"
    assert md.format("> {}\n", md.markdown("- *a*\n- b")) == "> - *a*\n> - b\n"


def test_a_page_of_templates_passes_the_gate():
    def page(title: str, rows: list[tuple[str, str]], log: str):
        lines = [md.format("| **{:<9}** end | `{!s}` end |", *row) for row in rows]
        table = md.format("| A | B |\n|---|---|\n{}", md.join("\n", lines))
        return md.finish(
            f"# Run {md.mark(title)}\n\n{md.mark(table)}\n\n```\n{md.mark(log)}\n```\n"
        )

    md_gate.check(page)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="t-strings came with Python 3.14")
def test_t_strings_nest_and_take_format_specs():
    names = {"a": "x|y", "n": 0.5, "md": md}
    row = """t"| {t'`{a}`'} | {n:.0%} {a!r} | {md.join(' ', [t'*{a}*'])} |" """
    assert md.format(eval(row, names)) == r"| `x\|y` | 50% 'x\|y' | *x\|y* |"


def test_a_body_may_start_with_an_address_where_addresses_link():
    file = Escaper("github-file")

    def page(body: str):
        return file.format("*{}*\n\n### Usage\n{}", file.lines(body), file.markdown(body))

    md_gate.check(page, profile="github-file", markdown={"body": "authors write Markdown"})


def test_a_chat_site_has_its_own_syntax() -> None:
    md = Escaper("telegram")
    assert md.format("*{}* {:.1f}", "v1.2", 0.5) == r"*v1\.2* 0\.5"
    assert disarm("# a.", target="telegram") == md.markdown("# a.") == r"*a\.*"
    reply = "**" + "word " * 999 + "end**"
    posts = split(reply, 10_000, target="telegram")
    assert [len(it) for it in posts] == [4096, 905]
    assert split(md.markdown(reply), 4096) == posts
    assert split(copy.deepcopy(md.markdown(reply)), 4096) == posts
    with pytest.raises(ValueError, match="telegram has no tables"):
        md.table(["a"], [["b"]])
