"""Every input that a function takes is filled, and with values that its type allows."""

import enum
import functools
import re
import subprocess
import sys
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple
from uuid import UUID

import md_gate
import pydantic
import pytest
from md_safe import Escaper
from pydantic import Field

md = Escaper("github")


def table(*cells):
    return "| A | B |\n|---|---|\n" + "".join(f"| {it} | x |\n" for it in cells)


def blamed(render, **options):
    with pytest.raises(AssertionError) as raised:
        md_gate.check(render, **options)
    return sorted(set(re.findall(r"field `(.*?)`, table-cell", str(raised.value)))) or raised.value


def noted(title: str, note: str = ""):
    return table(md.cell(title), note)


def bare_default(title, note=""):
    return table(md.cell(title), note)


def none_default(title: str, note=None):
    return table(md.cell(title), note or "none")


def record_and_note(issue: dict, *, note: str = ""):
    return table(issue["title"], note)


def same_name(issue: dict, title: str = ""):
    return table(issue["title"], title)


def starred(title: str, sep: str = "", *labels: str, **links: str):
    return table(md.cell(title + sep), *labels, *links, *links.values())


def bare_stars(title: str, *args, **kwargs):
    return table(md.cell(title), *args, *kwargs.values())


def only_stars(*labels: str):
    return table(*labels)


def status(files: dict[str, str]):
    return table(*files, *map(md.cell, files.values()))


def nested(files: dict[str, dict[str, str]]):
    return table(*files, *(md.cell(it["state"]) for it in files.values()))


@dataclass
class Job:
    name: str
    data: Any
    owner: str | None = None


def job(it: Job):
    return table(md.cell(it.name), it.owner or "nobody")


class Line(NamedTuple):
    code: str
    note: str | None


def line(it: Line):
    return table(md.cell(it.code), it.note or "none")


TITLE = {
    "$ref": "#/$defs/it",
    "$defs": {"it": {"properties": {"title": {}}, "required": ["title"]}},
}


@pytest.mark.parametrize(
    ("render", "options", "fields"),
    [
        (noted, {"samples": ["Crash"]}, ["note"]),
        (noted, {"samples": [{"title": "Crash"}]}, ["note"]),
        (noted, {"schema": {"type": "string"}}, ["note"]),
        (bare_default, {"samples": ["Crash"]}, ["note"]),
        (none_default, {}, ["note"]),
        (record_and_note, {"samples": [{"title": "Crash"}]}, ["note", "title"]),
        (record_and_note, {"schema": TITLE}, ["note", "title"]),
        (same_name, {"samples": [{"title": "Crash"}]}, ["(title)", "title"]),
        (starred, {}, ["labels[]", "links{key}", "links{}"]),
        (starred, {"samples": ["Crash"]}, ["labels[]", "links{key}", "links{}"]),
        (bare_stars, {}, ["args[]", "kwargs{}"]),
        (only_stars, {}, ["labels[]"]),
        (status, {"samples": [{"a.py": "ok"}]}, ["{key}"]),
        (nested, {"samples": [{"a.py": {"state": "ok"}}]}, ["{key}"]),
        (line, {"samples": [Line("a", None)]}, ["1"]),
        (job, {"samples": [Job("a", {"b": 1})]}, ["owner"]),
    ],
)
def test_a_sample_or_a_schema_takes_nothing_away(render, options, fields):
    assert blamed(render, **options) == fields


def test_an_argument_can_be_held_fixed():
    def row(title: str, escaper: Escaper, /, mark: str = "", **more: str):
        assert more["by"] == "Ann"
        return table(escaper.cell(title), mark)

    md_gate.check(row, fixed={"escaper": md, "mark": "**new**", "by": "Ann"})
    md_gate.check(functools.partial(noted, note="**new**"))


def with_error(title: str, error: Exception | None = None):
    return table(md.cell(title), error)


@pytest.mark.parametrize(
    ("render", "options", "words"),
    [
        (with_error, {"samples": ["Crash"]}, "cannot make a Exception for `error`.*`fixed`"),
        (noted, {"fixed": {"not": ""}}, "`not`, which is no parameter"),
        (noted, {"fixed": ["note"]}, "`fixed` has to be a dict"),
    ],
)
def test_what_cannot_be_filled_is_refused_by_name(render, options, words):
    with pytest.raises(TypeError, match=words):
        md_gate.check(render, **options)


class Level(enum.IntEnum):
    LOW = 5
    HIGH = 9


class Run(pydantic.BaseModel):
    id: pydantic.UUID4
    trace: pydantic.UUID1
    sha: str = Field(pattern="^[0-9a-f]{40}$")
    ticket: str = Field(pattern=r"^[A-Z]+-\d+$")
    currency: str = Field(pattern="^[A-Z]{2}$")
    country: str = Field(min_length=2, max_length=2)
    size: int = Field(ge=1000, multiple_of=7)
    share: float = Field(gt=0, lt=0.1)
    price: Decimal
    host: pydantic.IPvAnyAddress
    by_id: dict[int, str]
    by_level: dict[Level, str]
    by_uuid: dict[UUID, int]
    by_kind: dict[Literal["a", "b"], str]
    kinds: set[Literal["a", "b", "c"]] = Field(min_length=2)
    title: str = Field(min_length=20, max_length=60)


def test_a_correct_formatter_of_constrained_types_passes():
    def run(it: Run):
        maps = [*it.by_id.values(), *it.by_level.values(), *it.by_kind.values()]
        return table(
            it.id, it.sha, it.ticket, it.currency, *map(md.cell, [it.country, it.title, *maps])
        )

    md_gate.check(run, fail_unresolved=True)


@pytest.mark.parametrize(
    "limits",
    [
        {"min_length": 40, "max_length": 40},
        {"min_length": 300},
        {"max_length": 10},
        {"max_length": 1},
        {"pattern": "^[^/]+/[^/]+$"},
        {"pattern": r"^v\d+(-.+)?$"},
        {"pattern": "^feat: "},
        {"pattern": "^[a-z][a-z|]{0,15}$"},
    ],
    ids=str,
)
def test_a_constrained_string_is_probed_within_its_constraint(limits):
    def raw(value: Annotated[str, Field(**limits)]):
        return table(value)

    def sound(value: Annotated[str, Field(**limits)]):
        return table(md.cell(value))

    assert blamed(raw) == ["value"]
    md_gate.check(sound, fail_unresolved=True)


def test_a_constraint_hides_no_branch_of_another_field():
    class Note(pydantic.BaseModel):
        code: str = Field(max_length=3)
        kind: str
        body: str

    def note(it: Note):
        return table(md.cell(it.code), it.body if it.kind == "legacy" else md.cell(it.body))

    assert blamed(note) == ["body"]


def test_a_sample_may_have_typed_keys_and_a_time_without_a_zone():
    def log(at: datetime, lines: dict[UUID, str]):
        return table(at.year, *lines.values())

    sample = {"at": datetime.fromisoformat("2030-01-01"), "lines": {UUID(int=1): "Hi"}}
    assert any(it.startswith("lines") for it in blamed(log, samples=[sample]))


@pytest.mark.parametrize("key", [7, "u7", "ann", "00000000-0000-4000-8000-000000000007"])
@pytest.mark.parametrize("has_sample", [False, True])
def test_a_field_that_a_cache_answers_for_does_not_pass(key, has_sample):
    names = {}

    def row(id: type(key), name: str, title: str):
        return table(names.setdefault(id, name), md.cell(name + title))

    def only_cached(id: type(key), name: str, title: str):
        return table(names.setdefault(id, name), md.cell(title))

    for render in (only_cached, *([] if has_sample else [row])):
        names.clear()
        with pytest.raises(AssertionError, match=r"(?s)field `name`.*earlier call"):
            md_gate.check(render, samples=[{"id": key, "name": "Ann", "title": "Hi"}] * has_sample)


def test_a_cache_by_the_whole_input_passes():
    md_gate.check(functools.cache(noted), fixed={"note": ""})


def test_pytest_names_what_was_not_checked_and_passes(tmp_path):
    (tmp_path / "md-gate.toml").touch()
    (tmp_path / "test_it.py").write_text(
        "import md_gate, md_safe\n"
        "def row(title, md=md_safe.Escaper('github')): return 'By ' + md.text(title) + ' end'\n"
        "def test_it(): md_gate.check(row, samples=['gooseberry'])\n"
    )
    command = [sys.executable, "-B", "-m", "pytest", "-W", "error"]
    done = subprocess.run(command, cwd=tmp_path, text=True, capture_output=True, check=True)
    assert "formatter `row`: `md` is not filled" in done.stdout
    assert "gooseberry" not in done.stdout


def test_fail_unresolved_has_to_match_a_field():
    with pytest.raises(AssertionError, match="nite` matches no formatter and no field"):
        md_gate.check(noted, fixed={"note": ""}, fail_unresolved=["nite"])
