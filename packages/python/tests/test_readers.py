"""Checks that a site's own renderer judges."""

import html
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import markdown
import md_gate
import md_safe
import pytest

ADAPTERS = Path(__file__).parents[3] / "adapters"
MKDOCS = runpy.run_path(str(ADAPTERS / "python_markdown.py"))["to_html"]
JEKYLL = pytest.param(
    ["ruby", ADAPTERS / "kramdown.rb"],
    marks=pytest.mark.skipif(not shutil.which("jekyll"), reason="needs Jekyll"),
)
PAGE = "---\ntitle: Notes\n---\n\n{0}\n\n| Key | Note |\n|---|---|\n| one | {0} |\n\n- {0}\n- End\n"
md = md_safe.Escaper("any")


def failure(render, **options):
    with pytest.raises(AssertionError) as caught:
        md_gate.check(render, samples=["Crash"], **options)
    return str(caught.value)


def as_text(text):
    return f"<p>{html.escape(text)}</p>"


def unescaped(value):
    return f"| Note |\n|---|\n| {md_safe.strip_controls(value)} |"


@pytest.mark.parametrize("reader", [MKDOCS, JEKYLL])
def test_the_fix_names_the_target_any_and_holds(reader):
    report = failure(lambda value: PAGE.format(value), reader=reader)
    assert '`md_safe.Escaper("any").format(' in report
    assert ".text(value)" in report and ".cell(value)" in report
    md_gate.check(lambda value: md.format(PAGE, value), samples=["Crash"], reader=reader)


@pytest.mark.parametrize(
    ("reader", "seen"),
    [
        (MKDOCS, "makes the attribute|makes the HTML tag"),
        pytest.param(*JEKYLL.values, "Liquid syntax error", marks=JEKYLL.marks),
    ],
)
def test_what_holds_on_commonmark_may_fail_on_a_documentation_site(reader, seen, monkeypatch):
    monkeypatch.setenv("MD_GATE", "verbose")
    commonmark = md_safe.Escaper("commonmark")

    def note(value):
        return commonmark.format("Note {}\n", value)

    md_gate.check(note, samples=["Crash"], profile="commonmark")
    assert re.search(seen, failure(note, reader=reader))


@pytest.mark.parametrize("reader", [JEKYLL])
def test_the_fix_for_code_minds_liquid(reader):
    report = failure(lambda value: f"Run `{value}`", reader=reader)
    assert "on `{{` and `{%`, put a word joiner" in report

    def joined(value):
        return md.format("Run `{}`", re.sub("{(?=[{%])", "{\u2060", value))

    md_gate.check(joined, samples=["Crash"], reader=reader)


def test_a_function_is_the_only_judge():
    assert "(comrak" in failure(unescaped)
    md_gate.check(unescaped, samples=["Crash"], reader=as_text)


def test_a_site_may_write_links_in_its_own_way():
    def link(value):
        return (
            f'<a href="https://docs.example/">By {html.escape(md_safe.strip_controls(value))}</a>'
        )

    md_gate.check(link, samples=["Crash"], reader=lambda page: page)


def test_the_manuals_example_passes():
    md_gate.check(lambda it: md.format("New: {}", it), samples=["a"], reader=markdown.markdown)


@pytest.mark.parametrize(("mark", "where"), [("%", "field `.`"), ("Note", "own text")])
def test_a_function_may_refuse(mark, where):
    def picky(text):
        return {"refused": "not that mark"} if mark in text else as_text(text)

    report = failure(unescaped, reader=picky)
    assert "error[refused]" in report and "not that mark (picky)" in report and where in report


@pytest.mark.parametrize(
    ("reader", "said"),
    [
        (lambda _: 1 / 0, "ZeroDivisionError"),
        (lambda _: None, "it returned NoneType, not str"),
        (["no-such-reader"], "cannot start `no-such-reader`"),
    ],
)
def test_a_reader_that_fails_stops_the_check(reader, said):
    assert said in failure(unescaped, reader=reader)


@pytest.mark.parametrize("reader", ["ruby kramdown.rb", []])
def test_a_reader_of_another_type_is_refused(reader):
    with pytest.raises(TypeError, match="`reader` has to be"):
        md_gate.check(unescaped, samples=["Crash"], reader=reader)


def test_a_check_runs_the_readers_of_the_config(tmp_path):
    shutil.copy(ADAPTERS / "python_markdown.py", tmp_path)
    run = f"[{sys.executable!r}, 'python_markdown.py']"
    config = f"[[reader]]\nname = 'docs'\nrun = {run}\nmode = 'lines'\nreplace = true\n"
    (tmp_path / "md-gate.toml").write_text(config)
    (tmp_path / "a.py").write_text("import md_gate\nmd_gate.check(lambda it: it, samples=['a'])")
    done = subprocess.run(
        [sys.executable, "a.py"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert "(docs)" in done.stderr and "comrak" not in done.stderr
