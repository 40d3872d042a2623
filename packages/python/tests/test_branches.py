import asyncio
import functools
import importlib
import itertools
import json
import logging
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from datetime import date
from unittest import mock

import jinja2
import md_gate
import pytest
from md_safe import Escaper

md = Escaper("github")
log = logging.getLogger(__name__)
HEADING = "# {title}"
SAMPLE = {
    "note": "all fine",
    "state": "open",
    "ms": 1200,
    "draft": False,
    "locked": False,
    "merged": False,
    "owner": {"name": "builder"},
    "steps": [{"ok": True}],
    "labels": ["bug"],
}
KINDS = {"open": False, "stale": True}


def is_refund(run):
    match run:
        case {"state": "refunded", "locked": True}:
            return True
    return False


CONDITIONS = {
    "three flags": lambda it: it["draft"] and it["locked"] and it["merged"],
    "a share": lambda it: 60 < it["ms"] / 1000 < 70,
    "a word in another case": lambda it: it["state"].upper() == "BLOCKED" and it["ms"] < 5,
    "an item": lambda it: "security" in it["labels"],
    "a table": lambda it: KINDS.get(it["state"]),
    "a pattern on the value itself": lambda it: re.match(r"fix\(\w+\): .+", it["note"]),
    "an address": lambda it: it["note"].startswith("https://"),
    "a length": lambda it: len(it["note"]) > 9000,
    "a count": lambda it: len(it["steps"]) == 7,
    "items that differ": lambda it: len({step["ok"] for step in it["steps"]}) == 2,
    "a null": lambda it: it["owner"] is None,
    "a blank": lambda it: not it["owner"]["name"],
    "two equal fields": lambda it: it["state"] == it["owner"]["name"],
    "a key that is lacking": lambda it: it.get("retry", {}).get("count", 0) > 3,
    "a match statement": is_refund,
}


def failure(render, **options):
    with pytest.raises(AssertionError) as raised:
        md_gate.check(render, **options)
    return str(raised.value)


def lines_named(report):
    return [
        it
        for line in re.findall(r"look at: (.*)", report)
        for it in re.findall(r"\w+\.\w+:\d+", line)
    ]


def line_in(function, offset):
    return f"test_branches.py:{function.__code__.co_firstlineno + offset}"


@pytest.mark.parametrize("name", CONDITIONS)
def test_a_raw_write_is_found_behind(name):
    def page(run):
        if CONDITIONS[name](run):
            return f"Rare {run['note']} here"
        return f"Usual {md.text(run['note'])} here"

    report = failure(page, samples=[SAMPLE])
    assert "field `note`" in report and "gets through" in report
    assert lines_named(report) == [line_in(page, 2)]


def test_what_a_sample_lacks_is_supplied_in_the_form_that_the_code_reads():
    def page(run):
        lines = [f"- See {it['path']} now" for it in run["files"]]
        if error := run.get("error"):
            lines.append(f"- Failed {error['cause']} now")
        return "\n".join([*lines, f"- By {run['by'] or 'nobody'} now"])

    report = failure(page, samples=[{"files": [], "by": None}])
    for field in ("files[].path", "error.cause", "by"):
        assert f"field `{field}`" in report


def test_a_value_that_two_fields_must_share_is_probed_in_both():
    def page(path: str, owners: dict[str, int], is_open: bool):
        is_owned = not is_open and path in owners
        return f"Owned {path} here" if is_owned else f"Free {md.text(path)} here"

    assert "gets through" in failure(page)


def test_an_address_with_a_suffix_is_still_an_address():
    def page(url: str):
        return f"See {md.link('the diff' if url.endswith('diff') else 'the page', url)} now"

    md_gate.check(page)


def test_each_raw_line_of_a_field_is_named_and_no_sound_one():
    def page(title: str, is_short: bool):
        lines = [f"- One {md.text(title)} here"]
        lines.append("- Two " + title + " here")
        if not is_short:
            lines.append("- Three %s here" % title)  # noqa: UP031
        return "\n".join(lines)

    assert lines_named(failure(page)) == [line_in(page, 2), line_in(page, 4)]


def test_the_fix_shows_the_line_as_a_template_unless_it_has_an_escaper():
    def page(title: str, note: str):
        first = f"- One {title} here\n"
        return first + f"- Two {md.text(title)} of {note} here"

    report = failure(page)
    assert """becomes: first = md.format("- One {} here\\n", title)""" in report
    assert report.count("becomes: ") == 1


def test_the_fix_ends_with_the_line_and_says_how_to_join_templates(capsys):
    def page(titles: list[str]):
        lines = [f"**Job:** {it}" for it in titles]
        return "\n\n".join(lines)

    def joined_plainly(titles: list[str]):
        return md.format("Jobs: {}", ", ".join([md.format("{}", it) for it in titles]))

    fix = re.search("= fix: (.*)", failure(page))[1]
    assert "the escaper's `join`" in fix and "write a placeholder" in fix
    assert fix.endswith('lines = [md.format("**Job:** {}", it) for it in titles]')
    md_gate.check(joined_plainly)
    assert re.search("Escape the value once.*the escaper's `join`", capsys.readouterr().err)


def debug_page(title: str):
    if os.environ.get("NEVER_SET"):
        return f"Debug {title} here"
    return f"Title {md.text(title)} here"


def test_a_write_that_never_ran_is_named_with_its_condition():
    report = failure(debug_page)
    assert "error[unreached]" in report and line_in(debug_page, 2) in report
    assert "os.environ.get('NEVER_SET')" in report and "# pragma: no cover" in report


@dataclass
class Run:
    ms: int
    day: date


def test_code_that_writes_no_value_need_not_run(capsys):
    def page(title: str, unused: str, run: Run):
        width, text = 0, md.text(title)
        if os.environ.get("A"):
            message = f"bad {title}"
            raise ValueError(message)
        if os.environ.get("B"):
            log.warning("odd %s", title)
            width += len(title)
        if os.environ.get("C"):
            return f"None of {width}"
        if os.environ.get("D"):  # pragma: no cover
            return title
        if os.environ.get("F"):
            return f"Took {run.ms} on {run.day.year}"
        if os.environ.get("E"):
            return md.format("Title {} here", title)
        if os.environ.get("G"):
            return md.format(HEADING, title=title)
        return f"Title {text} here"

    md_gate.check(page)
    assert "0 unresolved). Branches that ran: 6 of 13." in capsys.readouterr().err


# Each lies in a branch that never runs. A pair has what comes before that branch, and its line.
FROM_THE_INPUT = [
    ("", "return it['note']"),
    ("", "return options['top'] + it['note']"),
    ("code = it['note'].encode().hex()", "return code"),
    ("late = [x for x in it['tags'] if os.environ.get(x)]", "return ''.join(late)"),
    ("why = next(filter(os.environ.get, it['tags']), 'none')", "return why"),
    ("kept = ['a']; alias = kept; alias.append(it['note'])", "return kept[-1]"),
    ("out = io.StringIO(); csv.writer(out).writerow(it['tags'])", "return out.getvalue()"),
    ("style = {'a': 'b'}; copy_to(it, style)", "return style['a']"),
    (
        "card = Card('a'); card.name(next(filter(os.environ.get, it['tags']), 0))",
        "return card.title",
    ),
    ("first = it['note']; was = first; first = len(was)", "return was"),
    ("for last in (it['note'], 1): pass", "return f'A {last}'"),
    ("shown = [{'a': md.text(it['note'])}]; lines.append(shown[0]['a'])", "shown = it['rows']"),
    ("", "return shown[0]['a']"),
    ("", "return ICONS.get(it['note'], it['note'])"),
    ("", "return icon_or_name(it['note'])"),
    ("", "return through_a_table(it['note'])"),
    ("", "add_line(lines, it['note'])"),
    ("rare = []; same = rare; same.extend(filter(os.environ.get, it['tags']))", "return str(rare)"),
    (
        "deep = []; deep.append([]); end = deep[0]; end.extend(filter(os.environ.get, it['tags']))",
        "return str(deep)",
    ),
    (
        "marks = {'a': 'b'}; marks['c'] = next(filter(os.environ.get, it['tags']), '')",
        "return marks.get('c')",
    ),
    ("", "return '%d%% of %s' % (it['due'], it['note'])"),
]
NOT_FROM_THE_INPUT = [
    ("", "return f\"# {options['top']}\""),
    ("", "return f'# {footer}'"),
    ("path = os.path.join('views', options['view'])", "return open(path).read()"),
    ("title = options['top'].strip()", "lines.append(f'# {title}')"),
    ("", "return ICONS.get(it['note'], '?')"),
    ("", "return f\"{icon(it['note'])} here\""),
    ("day = os.environ.get('NO') and date.fromisoformat(it['note'])", "return f'On {day}'"),
    ("flags = []; flags.append('draft')", "return ', '.join(flags)"),
    ("rule = '|'.join('-' for _ in it['tags'])", "return f'|{rule}|'"),
    ("top = top_of(Options())", "return f'# {top}'"),
    ("size = it['size']", "return f'{size} in all'"),
    ("rows = it['rows']; lines += [md.text(x['a']) for x in rows]", "rows = it['old']"),
    ("", "return '%(a)d, or %(a).1f%%' % {'a': it['due']}"),
]


def test_a_write_counts_only_if_its_value_can_come_from_the_input(tmp_path):
    cases = [*FROM_THE_INPUT, *NOT_FROM_THE_INPUT]
    body = "".join(
        f"    {before}\n    if os.environ.get('NO{n}'):\n        {line}\n"
        for n, (before, line) in enumerate(cases)
    )
    source = f"""import csv, io, os, md_gate, md_safe
from datetime import date
md = md_safe.Escaper("github")
ICONS = dict(open="+")
def icon(state):
    icons = {{"open": "+"}}
    return "-" if state == "shut" else icons.get(state, "?")
def icon_or_name(state): return "+" if state == "open" else state.title()
def through_a_table(state):
    icons = {{"open": "+"}}
    icons["open"] = state
    return icons.get("open")
def add_line(lines, text): lines.append(text)
class Options: top = ""
def top_of(options): return options.top
class Card:
    def __init__(self, title): self.title = title
    def name(self, title): self.title = title
def copy_to(it, style):
    for key in style: style[key] = next(filter(os.environ.get, it["tags"]), "b")
def body(it, options, footer=None):
    lines = ["Note " + md.text(it["note"]) + ".\\n\\n"]
{body}    return " ".join(lines) + " end"
def page(it, options):
    it = dict(it)
    return body(it, {{**options}})
sample = {{"note": "fine", "tags": ["bug"], "size": 2, "rows": [{{"a": "one"}}]}}
md_gate.check(page, samples=[sample], fixed={{"options": {{"top": "", "view": "a"}}}})
"""
    (tmp_path / "t.py").write_text(source)
    done = subprocess.run(
        [sys.executable, "t.py"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    named = re.findall(r" = line: (.*)", done.stderr)
    assert named == [line for _, line in FROM_THE_INPUT], done.stderr


def lines_unreached(render, **options):
    try:
        md_gate.check(render, **options)
    except AssertionError as error:
        assert "gets through" not in str(error)
        return re.findall(" = line: (.*)", str(error))
    return []


def test_what_a_server_tells_its_context_is_a_log():
    async def page(title: str, ctx):
        if os.environ.get("A"):
            await ctx.error(f"No page for {title}")
        if os.environ.get("B"):
            await ctx.write(title)
        return f"Title {md.text(title)} here"

    assert lines_unreached(page, fixed={"ctx": None}) == ["await ctx.write(title)"]


def signed(title, by=""):
    if os.environ.get("A"):
        return f"By {by} here"
    if os.environ.get("B"):
        return f"Raw {title} here"
    return f"Title {md.text(title)} here"


class Signed:
    @classmethod
    def page(cls, title, by):
        return f"By {by} here" if os.environ.get("A") else signed(title)


def test_a_setting_stays_one_however_its_function_is_called():
    samples = ["a"]
    named = [
        lines_unreached(lambda it: signed(it, "me"), samples=samples),
        lines_unreached(lambda it: signed(it) if signed(it) else "", samples=samples),
        lines_unreached(lambda it: Signed.page(it, "me"), samples=samples),
    ]
    assert named == [['return f"Raw {title} here"']] * 3
    both = lines_unreached(lambda it: signed(it, it[::-1] * 0), samples=samples)
    assert len(both) == 2


def test_a_builder_writes_what_it_is_given_and_a_default_is_no_input():
    class Options:
        by = ""

    class Builder:
        def __init__(self):
            self.lines = []

        def line(self, text):
            self.lines.append(text)

    def body(title, options=None):
        style = options or Options()
        out = Builder()
        out.line(f"Title {md.text(title)} here")
        if os.environ.get("A"):
            out.line(f"By {style.by} here")
        if os.environ.get("B"):
            out.line(f"Raw {title} here")
        return "\n".join(out.lines)

    named = lines_unreached(lambda it: body(it), samples=["a"])
    assert named == ['out.line(f"Raw {title} here")']


def test_input_that_a_lambda_hands_to_a_mock_counts():
    def body(client):
        return client.get("/title") if os.environ.get("NEVER_SET") else "Nothing"

    server = mock.Mock()
    report = failure(
        lambda it: server.get.configure_mock(return_value=it) or body(server), samples=["a"]
    )
    assert line_in(body, 1) in report


def test_input_that_reaches_the_code_through_a_mock_counts():
    def body(client, path):
        if os.environ.get("NEVER_SET"):
            return client.get(path)
        return "Nothing"

    server = mock.Mock()

    def page(title: str, client):
        server.get.configure_mock(return_value=title)
        return body(client, "/title")

    assert line_in(body, 2) in failure(page, fixed={"client": server})


def test_a_setting_of_an_object_or_of_a_template_is_no_input():
    template = jinja2.Template("{% if by %}By {{ by }}{% endif %}Job {{ job }} ran")

    class Page:
        def __init__(self, heading):
            self.heading = heading

        @property
        def top(self):
            return f"# {self.heading}" if self.heading else ""

        def render(self, title):
            self.title = md.text(title)
            if self.heading:
                return f"# {self.heading}"
            return self.top + template.render(job=self.title, by=None)

    def page(title: str):
        return Page("").render(title)

    md_gate.check(page)


class Row:
    def __init__(self, mark):
        self.mark = mark

    def render(self, title, why):
        if os.environ.get("A"):
            return f"Marked {self.mark} here"
        if os.environ.get("B"):
            return f"Because {why} here"
        return f"Title {md.text(title)} here"


def test_each_argument_of_a_method_goes_to_its_own_parameter():
    def page(title: str):
        return Row("").render(title, next(filter(os.environ.get, [title]), ""))

    assert re.findall(" = line: (.*)", failure(page)) == ['return f"Because {why} here"']


def test_a_method_that_ran_and_is_given_nothing_writes_nothing_new():
    class Other:
        def add_note(self):
            pass

    class Page:
        def __init__(self, it):
            self.it, self.lines = it, []

        def add(self, key="title"):
            self.lines.append(f"- A {md.text(self.it[key])} b")

        def add_note(self):
            self.lines.append(self.it["note"])

        def render(self):
            self.add()
            Other().add_note()
            if os.environ.get("A"):
                self.add()
            if os.environ.get("B"):
                self.add("note")
            if os.environ.get("C"):
                self.add_note()
            return "\n".join(self.lines)

    report = failure(lambda it: Page(it).render(), samples=[{"title": "a", "note": "b"}])
    assert re.findall(" = line: (.*)", report) == ['self.add("note")', "self.add_note()"]


def test_what_a_method_gave_counts_only_if_it_can_give_input():
    class Page:
        def __init__(self, title):
            self.title = title
            self.end = "."

        def rule(self):
            return "-" * self.width(self.title)

        def width(self, text):
            return len(text)

        def why(self):
            return next(filter(os.environ.get, [self.title]), "none")

        def render(self):
            why = self.why()
            line = self.rule()
            if os.environ.get("A"):
                return f"{line} here{self.end}"
            if os.environ.get("B"):
                return f"{why} here"
            return f"Title {md.text(self.title)} here"

    def page(title: str):
        return Page(title).render()

    assert re.findall(" = line: (.*)", failure(page)) == ['return f"{why} here"']


def test_a_property_of_an_object_that_holds_input_counts():
    class Page:
        def __init__(self, heading):
            self.heading = heading

        @property
        def top(self):
            return f"# {self.heading}" if self.heading else ""

    def page(title: str):
        return Page(next(filter(os.environ.get, [title]), "")).top + f"A {md.text(title)} b"

    assert line_in(Page.top.fget, 2) in failure(page)


def test_an_overload_of_singledispatch_is_a_branch():
    @functools.singledispatch
    def cell(value):
        return md.text(str(value))

    @cell.register
    def _(value: list):
        return ", ".join(value)

    @cell.register
    def rare(value: Job):
        return value.name

    @cell.register
    def _(value: float):
        return f"{value:.1f}"

    report = failure(lambda it: f"A {cell(it['note'])} b", samples=[{"note": "fine"}])
    assert line_in(rare, 2) in report and "isinstance(…, Job)" in report
    assert "field `note[]`" in report and report.count("error[unreached]") == 1


def test_the_baseline_accepts_one_unreached_line_wherever_it_moves(tmp_path):
    def run(above, lines, switches=""):
        body = "".join(f"    if os.environ.get('{it}'): return '{it} ' + title\n" for it in lines)
        source = f"import os, md_gate, md_safe\n{above}\ndef page(title: str):\n{body}"
        source += (
            "    return f'A {md_safe.Escaper(\"github\").text(title)} b'\nmd_gate.check(page)\n"
        )
        (tmp_path / "t.py").write_text(source)
        environment = {**os.environ, "MD_GATE": switches}
        command = [sys.executable, "t.py"]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )

    (tmp_path / "md-gate.toml").write_text("version = 1\n")
    assert run("", "A", "update-baseline").returncode == 0
    assert json.loads(next(tmp_path.glob("*.json")).read_text())["version"] == 4
    assert run("\n\n", "A").returncode == 0
    assert run("", "AB").stderr.count("error[unreached]") == 1


def test_a_field_that_shows_only_changed_fails_and_one_that_only_steers_does_not():
    def page(title: str, kind: str):
        return f"Title {md.text(title)} of {len(kind) % 2}"

    md_gate.check(page)
    report = failure(
        lambda it: f"A {md.text(it['a'])} b {it['b'][::-1]}", samples=[{"a": "x", "b": "one"}]
    )
    assert "error[unresolved]" in report and "field `b`" in report


def test_an_imported_module_is_followed_and_left_as_it_was(tmp_path, monkeypatch):
    source = "class Page:\n    def __row(self, md, it):\n        name = it['name'] if it['mode'] == 'raw' else md.text(it['name'])\n"
    source += "        return f'Row {name} here'\n    def render(self, md, it):\n        return self.__row(md, it)\n"
    (tmp_path / "imported_page.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    page = importlib.import_module("imported_page").Page
    code = page.render.__code__
    report = failure(lambda it: page().render(md, it), samples=[{"name": "a", "mode": "all"}])
    assert lines_named(report) == ["imported_page.py:3", "imported_page.py:4"]
    assert page.render.__code__ is code and sys.getprofile() is None


def test_a_file_that_only_a_late_guess_enters_is_followed(tmp_path, monkeypatch):
    source = "import os\ndef row(it):\n    return it['note'] if os.environ.get('NO') else 'Row'\n"
    (tmp_path / "late_page.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    rows = {
        "open": lambda it: md.text(it["note"]),
        "shut": importlib.import_module("late_page").row,
    }

    def page(it):
        return f"A {rows.get(it['state'], rows['open'])(it)} b"

    report = failure(page, samples=[{"note": "fine", "state": "open"}])
    assert re.search(r"error\[unreached\].*\n *--> .*late_page.py:3\n", report)


def test_an_audit_hook_of_the_users_own_is_traced_like_other_code(tmp_path):
    source = """import sys, md_gate
def audit(event, given): pass
sys.addaudithook(audit)
def page(title: str, code: int): return f"Lost {title} here" if code == 404 else "Fine"
md_gate.check(page)
"""
    (tmp_path / "t.py").write_text(source)
    done = subprocess.run(
        [sys.executable, "t.py"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert "when: code = 404" in done.stderr


def test_a_search_that_stops_with_leads_left_does_not_pass():
    numbers = itertools.count()

    def page(it):
        it.get(f"key{next(numbers)}")
        return f"Title {md.text(it['title'])} here"

    report = failure(page, samples=[{"title": "a"}])
    assert "error[unresolved]" in report and "stopped after 5000 calls" in report
    assert "budget ran out after 6000" in failure(page, samples=[{"title": "a"}], calls=6000)


def test_a_library_in_a_folder_of_any_name_is_not_the_users_own(tmp_path, monkeypatch):
    (tmp_path / "some_library-1.0.dist-info").mkdir()
    source = "def note(text, is_loud=False):\n    if is_loud:\n        return f'{text}!'\n"
    (tmp_path / "some_library.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    library = importlib.import_module("some_library")

    def page(title: str):
        library.note(title)
        return f"Title {md.text(title)} here"

    md_gate.check(page)


def test_two_checks_at_once_are_each_traced_and_leave_nothing_behind():
    async def page(title: str, code: int):
        await asyncio.sleep(0)
        return f"Lost {title} here" if code == 404 else "Fine"

    async def both():
        checks = [md_gate.check_async(page, name=it) for it in "ab"]
        return await asyncio.gather(*checks, return_exceptions=True)

    code = page.__code__
    assert all("gets through" in str(it) for it in asyncio.run(both()))
    assert page.__code__ is code and sys.getprofile() is None


@dataclass
class Job:
    name: str
    state: str


TEMPLATE = """# Jobs
{% for job in jobs %}
- Job {{ job.name | safely }} ran
{% if job.state == "failed" %}
- Job {{ job.name }} failed
{% endif %}
{% endfor %}
{% if is_debug %}
Of {{ jobs[0].name }} here
{% endif %}
"""


@pytest.mark.parametrize("is_cached", [True, False])
def test_a_template_file_is_followed_to_its_lines(tmp_path, is_cached):
    (tmp_path / "page.j2").write_text(TEMPLATE)
    loader = jinja2.FileSystemLoader(tmp_path)
    templates = jinja2.Environment(loader=loader, cache_size=9 if is_cached else 0)
    templates.filters["safely"] = md.text

    def page(jobs: list[Job]):
        return templates.get_template("page.j2").render(jobs=jobs, is_debug=False)

    report = failure(page)
    assert lines_named(report) == ["page.j2:5"]
    assert re.search(r"error\[unreached\].*\n *--> .*page.j2:9\n", report)


def test_a_template_in_a_string_is_named_by_its_line_of_python():
    def template():
        return jinja2.Template("""# Jobs

Job {{ title }} ran
""")

    made = template()
    report = failure(lambda it: made.render(it), samples=[{"title": "a"}])
    assert lines_named(report) == [line_in(template, 3)]
    assert 'md_safe.jinja.Environment(md_safe.Escaper("github"))' in report
    assert ".format(" not in report


def test_coverage_py_still_counts_the_lines_that_ran(tmp_path):
    source = "import md_gate, md_safe\ndef page(title: str, code: int):\n    if code == 404:\n"
    source += "        return f'Lost {title} here'\n    return 'Fine'\ndef after():\n    return 1\n"
    source += "def test_page():\n    try: md_gate.check(page)\n    except AssertionError as it: assert 'gets through' in str(it); after()\n"
    (tmp_path / "test_page.py").write_text(source)
    command = [sys.executable, "-m", "pytest", "--cov=.", "--cov-branch", "--cov-fail-under=100"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def by_label(labels: list[str]):
    if "bug" in labels:
        return "Bug: " + ", ".join(it for it in labels if it != "bug")
    return "Labels: " + ", ".join(md.text(it) for it in labels)


def by_column(rows: list[list[str]]):
    whole = (it for it in rows if len(it) > 2 and it[0] == "failed")
    return "".join(f"Of {md.text(it[1])}\n\n{it[2]}\n\n" for it in whole)


def by_header(headers):
    named = {it["name"]: it["value"] for it in headers}
    log = named.get("log", "") if named.get("status") == "failed" else ""
    return f"Of {md.text(named.get('title', ''))}\n\nLog {log}"


def headers(status):
    named = {"title": "Hello", "status": status, "log": "boom"}
    return [[{"name": name, "value": value} for name, value in named.items()]]


@pytest.mark.parametrize(
    "render, samples",
    [
        (by_label, None),
        (by_label, [["docs", "help"]]),
        (by_label, [["bug", "help"]]),
        (by_column, None),
        (by_column, [[["failed", "adds", "boom"]]]),
        (by_column, [[["passed", "adds", "boom"]]]),
        (by_header, headers("failed")),
        (by_header, headers("fine")),
    ],
)
def test_a_raw_item_is_found_in_the_branch_that_another_item_chooses(render, samples):
    report = failure(render, **({"samples": samples} if samples else {}))
    assert "gets through" in report and "unreached" not in report


def read_early(run):
    reason = run.get("reason", "")
    return f"Skipped: {reason}" if run["state"] == "skipped" else f"Ran {md.text(run['note'])}"


def read_twice(run):
    login = (run.get("user") or {}).get("login", "")
    return f"Draft by {login}" if run["draft"] else f"By {md.text(str(login))}"


def read_after_an_exit(run):
    if run.get("error"):
        return "It failed."
    reason = run.get("reason", "")
    return f"Slow: {reason}" if run["ms"] == 5000 else f"Ran {md.text(run['note'])}"


@pytest.mark.parametrize(
    "render, name",
    [(read_early, "reason"), (read_twice, "user.login"), (read_after_an_exit, "reason")],
)
def test_a_key_that_the_sample_lacks_is_supplied_in_a_rare_branch_too(render, name):
    assert f"field `{name}`" in failure(render, samples=[SAMPLE])


@dataclass
class Reply:
    name: str
    code: int
    why: str | None = None
    tags: tuple[str, ...] = ()
    detail: int | str = 0


PARTS = {
    "why": lambda it: it.why or "",
    "tags[]": lambda it: ", ".join(it.tags[1:]),
    "detail": lambda it: it.detail,
}


@pytest.mark.parametrize("name", PARTS)
def test_a_rare_branch_gets_the_fields_that_its_sample_lacks(name):
    def page(reply: Reply):
        part = PARTS[name](reply)
        return f"Gone: {part}" if reply.code == 404 else md.format("{} {}", reply.name, part)

    assert f"field `{name}`" in failure(page, samples=[Reply("adds", 200)])


def test_a_rare_branch_gets_the_fields_of_another_sample():
    def page(it):
        return f"Gone: {it['detail']}" if it["code"] == 404 else md.format("Of {}", it["detail"])

    samples = [{"code": 200, "detail": 1}, {"code": 200, "detail": "slow"}]
    assert "field `detail`" in failure(page, samples=samples)


def test_two_branches_that_the_code_led_to_are_taken_together():
    def page(run):
        note = run["note"] if run["state"] == "debug" else md.text(run["note"])
        return f"Slow: {note}" if run["ms"] == 5000 else f"Ran {md.text(run['note'])}"

    assert "field `note`" in failure(page, samples=[SAMPLE])


def test_a_field_that_only_has_to_differ_from_a_word_is_probed_in_a_rare_branch():
    def page(run):
        is_rare = run["state"] != "open" and run["ms"] == 5000
        return f"State {run['state']}" if is_rare else f"Ran {md.text(run['note'])}"

    assert "field `state`" in failure(page, samples=[SAMPLE])


def test_a_key_that_the_sample_lacks_is_supplied_to_the_second_half_of_a_condition():
    def page(run):
        command = run.get("command", "")
        if run["state"] == "tool" and run["draft"] and run["locked"] and command == "create":
            return f"Made {run['note']}"
        return f"Ran {md.text(run['note'])}"

    assert "field `note`" in failure(page, samples=[SAMPLE])


def test_a_rare_branch_gets_a_long_list():
    def page(run):
        first, rest = md.text(", ".join(run["labels"][:5])), ", ".join(run["labels"][5:])
        return f"Slow: {first} {rest}" if run["ms"] == 5000 else f"Ran {first}"

    assert "field `labels[]`" in failure(page, samples=[SAMPLE])
