import asyncio
import enum
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict
from unittest import mock

import md_gate
import pydantic
import pytest
from md_safe import Escaper

md = Escaper("github")


def table(cell):
    return f"| Title |\n|---|\n| {cell} |\n"


def failure(render, **options):
    with pytest.raises(AssertionError) as raised:
        md_gate.check(render, **options)
    return str(raised.value)


def raw(issue):
    print('{"markdown": "a log line"}')
    return table(issue["title"])


def test_a_raw_cell_fails_with_its_place_and_the_fix_that_mends_it():
    report = failure(raw, samples=[{"title": "Crash"}])
    assert f"test_check.py:{raw.__code__.co_firstlineno}\n" in report
    assert "formatter `raw`, field `title`, table-cell" in report
    assert '`md_safe.Escaper("github").cell(value)`' in report
    md_gate.check(lambda issue: table(md.cell(issue["title"])), samples=[{"title": "Crash"}])


class State(enum.Enum):
    OPEN = "open"
    CLOSED = "closed"


class Author(pydantic.BaseModel):
    name: str = pydantic.Field(alias="displayName")
    boss: "Author | None" = None


class Label(TypedDict):
    text: str


class Line(NamedTuple):
    number: int
    code: str


@dataclass
class Issue:
    state: State
    opened: datetime
    author: Author
    kind: Literal["bug", "idea"]
    reason: str | None
    lines: tuple[Line, ...]
    labels: list[Label] = field(default_factory=list)


def test_annotations_give_real_instances_and_every_branch():
    def card(issue: Issue, footer: str = "end") -> str:
        parts = [issue.opened.date(), issue.author.name, footer, *(it.code for it in issue.lines)]
        parts += [label["text"] for label in issue.labels]
        closed = issue.state is State.CLOSED and issue.reason
        return "".join(f"- Part {md.text(part)}\n" for part in parts) + f"\nEnd {closed}"

    report = failure(card)
    assert "field `issue.reason`" in report
    assert report.count("\n = in: formatter `card`") == 1, report


def test_a_sample_may_be_an_instance():
    def name(author: Author) -> str:
        return table(author.name)

    assert "field `displayName`" in failure(name, samples=[Author(displayName="Ann")])


def test_a_schema_adds_what_the_sample_lacks():
    schema = {"type": "object", "properties": {"title": {"type": "string"}}}
    assert "KeyError: 'title'" in failure(lambda it: table(md.cell(it["title"])), schema=schema)


def test_a_literal_of_the_source_leads_into_its_branch():
    def note(it):
        return table(it["body"] if it["kind"] == "legacy-import" else md.cell(it["body"]))

    assert "field `body`" in failure(note, samples=[{"kind": "plain", "body": "Hi"}])


def test_an_async_function_runs_with_its_mocks():
    async def fetched(title: str) -> str:
        await asyncio.sleep(0)
        return table(os.getlogin() + title)

    async def on_a_running_loop():
        with pytest.raises(TypeError, match="check_async"):
            md_gate.check(fetched)
        await md_gate.check_async(fetched)

    with mock.patch("os.getlogin", return_value="mocked-"):
        assert "| mocked-a" in failure(fetched)
        with pytest.raises(AssertionError, match="mocked-a"):
            asyncio.run(on_a_running_loop())


def test_an_exception_is_a_crash_unless_it_is_declared_a_rejection():
    def strict(title: str) -> str:
        if "|" in title:
            raise ValueError("no pipes")
        return table(md.cell(title))

    assert "ValueError: no pipes" in failure(strict)
    md_gate.check(strict, rejects=ValueError)
    md_gate.check(strict, rejects=[KeyError, ValueError])
    with pytest.raises(TypeError, match="a class of exception"):
        md_gate.check(strict, rejects="ValueError")


def test_a_profile_and_a_declaration_apply():
    def title(subject: str) -> str:
        return f"- By Ann: {md.inline(subject)}\n"

    assert "field `subject`" in failure(title)
    md_gate.check(title, inline={"subject": "a title"})
    assert 'Escaper("mdx")' in failure(title, inline={"subject": "a title"}, profile="mdx")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "the shape of `issue` is not known"),
        ({"sample": []}, "no option 'sample'"),
        ({"samples": {"title": "a"}}, "`samples` has to be a list"),
        ({"samples": [object()]}, "object cannot be written as JSON"),
        ({"samples": [{"name": "a"}]}, "KeyError: 'title'"),
        ({"samples": [{"title": "a"}], "profile": "gitlob"}, "gitlab"),
        ({"samples": [{"title": "a"}], "sources": ["none.py"]}, "none.py"),
    ],
)
def test_bad_options_name_their_cause(options, words):
    with pytest.raises((TypeError, AssertionError), match=words):
        md_gate.check(raw, **options)


def in_project(folder, *arguments, **env):
    return subprocess.run(
        arguments,
        cwd=folder,
        env={**os.environ, **env},
        text=True,
        capture_output=True,
        check=False,
    )


def test_init_writes_a_test_whose_faults_the_baseline_can_accept(tmp_path):
    (tmp_path / "pyproject.toml").touch()
    assert in_project(tmp_path, Path(sys.executable).with_name("md-gate"), "init").returncode == 0
    tests, test = tmp_path / "tests", (sys.executable, "-B", "-m", "pytest")
    assert in_project(tests, *test).returncode == 0

    file = tests / "test_markdown.py"
    file.write_text(file.read_text().replace("return md", 'return f"Issue {title}\\n\\n" + md'))
    assert "--> tests/test_markdown.py:8" in in_project(tests, *test).stdout
    assert in_project(tests, *test, MD_GATE="update-baseline,record").returncode == 0
    accepted = json.loads((tmp_path / "md-gate-baseline.json").read_bytes())["accepted"]
    assert {entry["formatter"] for entry in accepted} == {"issue_table"}
    assert list((tmp_path / "corpora").rglob("*.json"))
    assert in_project(tests, *test).returncode == 0


def test_the_switches_list_report_and_replay(tmp_path):
    (tmp_path / "md-gate.toml").touch()

    def run(switches):
        return in_project(tmp_path, sys.executable, "run.py", MD_GATE=switches)

    (tmp_path / "run.py").write_text(
        "import md_gate, md_safe\n"
        "def safe(title: str) -> str: return '# ' + md_safe.Escaper('github').heading(title)\n"
        "def row(title: str) -> str: return f'# {title}'\n"
        "md_gate.check(safe)\nmd_gate.check(safe, name='row')\nmd_gate.check(row)"
    )
    assert "the corpus has no entry" in run("replay").stderr
    assert "- title  heading  fail" in run("list,record,report=out/a.json").stderr
    reports = [json.loads(it.read_bytes()) for it in tmp_path.glob("out/a.row-*.json")]
    assert sorted(it["verdict"] for it in reports) == ["fail", "pass"]
    assert "field `title`" in run("replay").stderr
    assert "select this one with your test runner" in run("only=row").stderr


def waits(title: str) -> str:
    time.sleep(60 * (title == ""))
    return table(md.cell(title))


async def awaits(title: str) -> str:
    await asyncio.sleep(60 * (title == ""))
    return table(md.cell(title))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no alarm")
@pytest.mark.parametrize("name", ["waits", "awaits"])
def test_a_hang_is_a_finding(tmp_path, name):
    (tmp_path / "md-gate.toml").write_text("[limits]\nrender_ms = 300\n")
    (tmp_path / "run.py").write_text(
        f"import md_gate, test_check\nmd_gate.check(test_check.{name})"
    )
    done = in_project(tmp_path, sys.executable, "run.py", PYTHONPATH=str(Path(__file__).parent))
    assert "it did not return in time" in done.stderr


def test_a_sample_gives_the_keys_of_a_map_and_may_name_a_lone_string():
    def of_map(issue: dict[str, str]) -> str:
        return table(md.cell(issue["title"]))

    def of_string(title: str) -> str:
        return table(md.cell(title))

    md_gate.check(of_map, samples=[{"title": "Crash"}])
    md_gate.check(of_string, samples=[{"title": "Crash"}])
    md_gate.check(of_string, samples=["Crash"])


def test_a_plain_function_needs_no_socket():
    with mock.patch("socket.socketpair", side_effect=OSError):
        assert "field `title`" in failure(raw, samples=[{"title": "Crash"}])


def test_none_is_a_rejection():
    def some(title: str) -> str | None:
        return table(md.cell(title)) if title.strip() else None

    md_gate.check(some)
    assert "it returned None" in failure(lambda _: None, samples=["Crash"])


def test_a_pipe_in_a_sample_is_its_fields_fault():
    report = failure(raw, samples=[{"title": "int | None"}])
    assert "field `title`" in report
    assert "broken-table" not in report


RENDER = 'def render({}title: str): return f"| A |\\n|---|\\n| {{title}} |\\n"\n'
NAMESAKES = f"""import md_gate, issue, release
class Page:
    {RENDER.format("self, ")}
class Issue(Page): pass
class Release(Page): pass
"""


@pytest.fixture
def script(tmp_path):
    (tmp_path / "md-gate.toml").touch()
    for module in ("issue", "release"):
        (tmp_path / f"{module}.py").write_text(RENDER.format(""))

    def run(*checked, switches="", file="run.py"):
        checks = "".join(f"md_gate.check({it})\n" for it in checked)
        (tmp_path / file).write_text(NAMESAKES + checks)
        return in_project(tmp_path, sys.executable, "-B", file, MD_GATE=switches)

    return run


@pytest.mark.parametrize(
    ("one", "other"),
    [("Issue().render", "Release().render"), ("issue.render", "release.render")],
)
def test_functions_of_one_name_have_their_own_entries(script, one, other):
    assert script(one, switches="update-baseline,record").returncode == 0
    assert "field `title`" in script(other).stderr
    assert "in 0 formatters" in script(other, switches="replay").stderr
    assert script(other, switches="update-baseline").returncode == 0
    assert script(one, other, one).returncode == 0


def test_entries_belong_to_a_test_file_until_it_is_gone(script, tmp_path):
    script("issue.render", switches="update-baseline")
    assert "field `title`" in script("issue.render", file="other.py").stderr
    (tmp_path / "run.py").unlink()
    assert script("issue.render", file="other.py").returncode == 0


def test_two_checks_cannot_share_the_entries_of_one_name(script, tmp_path):
    faulty, sound = "issue.render, name='a'", "lambda it: f'A {it.isalpha() * it}', name='a'"
    done = script(faulty, f"{sound}, samples=['b']", switches="update-baseline")
    assert "run.py:7 is called `a` too" in done.stderr
    assert "live-image" in (tmp_path / "md-gate-baseline.json").read_text()


def test_the_first_releases_name_of_a_method_still_holds(script, tmp_path):
    (tmp_path / "md-gate.toml").write_text('formatter.render.profile = "gitlab"')
    (tmp_path / "md-gate-baseline.json").write_text(
        """{"version": 2, "accepted": [{"formatter":"render","rule":"control-char"},
        {"formatter":"render","field":"title","context":"table-cell","rule":"live-image"}]}"""
    )
    (tmp_path / "corpora").mkdir()
    (tmp_path / "corpora/a.json").write_text(
        '{"version": 1, "formatter": "render", "field": "title", "input": "int | None"}'
    )
    both = "Issue().render", "Release().render"
    assert script(both[0]).returncode == 0
    replayed = script(both[0], switches="replay,no-baseline").stderr
    assert "int | None" in replayed
    assert 'Escaper("gitlab")' in replayed
    assert "update-baseline` gives each its own" in script(*both).stderr
    assert script(*both, switches="update-baseline").returncode == 0
    assert script(*both).returncode == 0


def test_a_report_is_not_written_into_the_corpus(script, tmp_path):
    assert "is an input" in script("issue.render", switches="report=corpora/a.json").stderr
    assert not (tmp_path / "corpora").exists()


def test_a_script_that_fails_does_not_quote_its_samples(script):
    sample = "https://ann:gooseberry@ci.example/"
    printed = script(f"issue.render, samples=[{sample!r}]").stderr
    assert "formatter `render`" in printed
    assert "gooseberry" not in printed


def test_a_check_that_runs_out_of_calls_is_no_pass():
    titles = []

    def sound(title: str):
        titles.append(title)
        return table(md.cell(title))

    assert "its budget ran out after 20 calls" in failure(sound, calls=20)
    assert len(titles) == 20


def test_a_field_that_pings_gets_a_note_on_pinging_on_purpose():
    with pytest.raises(AssertionError, match="meant to ping.*`trusted`"):
        md_gate.check(lambda who: f"{who} fleet is up", samples=["@here"], profile="discord")
