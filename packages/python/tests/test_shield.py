"""Beside md-safe, a line that never ran is reported only if its value has another way to the page."""

import contextlib
import io
import os
import re
from dataclasses import dataclass

import md_gate
import pytest
from md_safe import Escaper, Markdown

md = Escaper("github")
SAMPLE = {"name": "build", "alias": "job", "steps": [{"name": "lint"}]}
NOTES = []


def is_rare():
    return "MD_GATE_NEVER_SET" in os.environ


def unreached(render):
    try:
        md_gate.check(render, samples=[SAMPLE])
    except AssertionError as failure:
        rules = set(re.findall(r"error\[(.*?)\]", str(failure)))
        assert rules == {"unreached"}, failure
        return re.findall(r"= line: (.*)", str(failure))
    return []


def name_of(job):
    if is_rare():
        return f"{job['alias']}/{job['name']}"
    return job["name"]


def suffix_of(job):
    if is_rare():
        return job["alias"]  # raw
    return ""


@dataclass
class Job:
    name: str
    kind: str
    steps: list

    @property
    def count(self):
        return len(self.steps)


def parsed(job):
    if is_rare():
        return Job(job["name"], job["alias"], [])  # raw
    return Job(job["name"], "plain", job["steps"])


class Page:
    def __init__(self):
        self.lines = []

    def item(self, text):
        self.lines.append(md.format("- {}", text))

    def raw(self, text):
        self.lines.append(text)

    def __str__(self):
        return "\n".join(self.lines)


def of_helper(job):
    return md.format("# {}", name_of(job))


def beside_a_count(job):
    job = parsed(job)
    return "\n".join([md.format("# {} ({})", job.name, job.kind), "", f"{job.count} steps"])


def of_builder(job):
    page, steps = Page(), job["steps"]
    if is_rare():
        steps = steps + [{"name": job["alias"]}]
        page.item(job["alias"])
    for step in steps:
        page.item(step["name"])
    return str(page)


def of_escaper(job):
    return f"# {md.heading(name_of(job))}"


def joined(job):
    if is_rare():
        return md.join(", ", [job["name"], job["alias"]])
    return "\n".join(map(of_helper, [job]))


def of_function_that_ran(job):
    lines = [of_helper(job)]
    if is_rare():
        lines.append(of_helper(job["steps"][0]))
    return "\n".join(lines)


@pytest.mark.parametrize(
    "render", [of_helper, beside_a_count, of_builder, of_escaper, joined, of_function_that_ran]
)
def test_a_line_whose_value_only_goes_into_md_safe_need_not_run(render):
    assert unreached(render) == []


def after_template(job):
    return md.format("# {}", job["name"]) + suffix_of(job)


def of_member(job):
    job = parsed(job)
    return md.format("# {}", job.name) + f" ({job.kind})"


def by_another_name(job):
    page = Page()
    page.item(job["name"])
    lines = page.lines
    if is_rare():
        lines.append(job["alias"])  # raw
    return str(page)


def by_raw_method(job):
    page = Page()
    page.item(job["name"])
    page.raw("")
    if is_rare():
        page.raw(job["alias"])  # raw
    return str(page)


def add_note(lines, job):
    if is_rare():
        lines += [job["alias"]]  # raw


def by_parameter(job):
    lines = [md.format("# {}", job["name"])]
    add_note(lines, job)
    return "\n".join(lines)


def note(job):
    if is_rare():
        NOTES.append(job["alias"])  # raw


def by_module(job):
    note(job)
    return md.format("# {}\n", job["name"]) + "".join(NOTES)


def as_markdown(job):
    return md.format("# {}{}", job["name"], Markdown(suffix_of(job)))


def as_template(job):
    return md.format("# {}" + suffix_of(job), job["name"])


def by_table(job):
    return md.format("# {}", job["name"]) + {"a": suffix_of}["a"](job)


def printed(job):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        print(suffix_of(job))
    return md.format("# {}", job["name"]) + out.getvalue()


def in_place_of_a_number(job):
    count = len(job["steps"])
    if is_rare():
        count = job["alias"]  # raw
    return md.format("# {}", job["name"]) + f" ({count})"


def count_of(job):
    if is_rare():
        return job["alias"]  # raw
    return 0


@dataclass
class Totals:
    name: str
    failed: int


def in_place_of_a_member(job):
    totals = Totals(job["name"], count_of(job))
    return md.format("# {}", totals.name) + f" ({totals.failed})"


def in_list_named_like_the_escaper(job):
    def notes():
        md = []
        if is_rare():
            md.append(job["alias"])  # raw
        return "".join(md)

    return Escaper("github").format("# {}", job["name"]) + notes()


def by_another_name_of_markdown(job):
    return md.format("# {}{}", job["name"], md.join("", map(Markdown, [suffix_of(job)])))


def inside_a_template(job):
    if is_rare():
        return md.format("# {}", Markdown(job["alias"]))  # raw
    return md.format("# {}", job["name"])


class Notes:
    def __init__(self):
        self.text = ""

    def __iadd__(self, text):
        self.text += text
        return self


def by_operator(job):
    notes = Notes()
    notes += suffix_of(job)
    return md.format("# {}", job["name"]) + notes.text


def by_wrong_escaper(job):
    if is_rare():
        return f"| {md.text(job['alias'])} |"  # raw
    return md.format("# {}", job["name"])


@pytest.mark.parametrize(
    "render",
    [
        after_template,
        of_member,
        by_another_name,
        by_raw_method,
        by_parameter,
        by_module,
        as_markdown,
        as_template,
        by_table,
        printed,
        in_place_of_a_number,
        in_place_of_a_member,
        in_list_named_like_the_escaper,
        by_another_name_of_markdown,
        inside_a_template,
        by_operator,
        by_wrong_escaper,
    ],
)
def test_a_line_whose_value_can_get_round_md_safe_is_reported(render):
    (line,) = unreached(render)
    assert line.endswith("# raw")


class Lazy:
    def __call__(self):
        return ""

    def __getattr__(self, name):
        raise RuntimeError("no request is under way")


LAZY = Lazy()


def beside_a_proxy(job):
    return after_template(job) + LAZY()


def test_a_proxy_that_the_formatter_calls_is_asked_for_nothing():
    assert len(unreached(beside_a_proxy)) == 1
