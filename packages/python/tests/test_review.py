"""A line that never ran is not reported if what its variables held shows that it is harmless."""

import functools
import os
import re
from dataclasses import dataclass

import md_gate
import pytest
from md_safe import Escaper, Markdown

md = Escaper("github")
# Under this name, the gate takes it for an escaper of the program's own.
text = md.text
SAMPLE = {"name": "build", "alias": "job", "steps": [{"name": "lint"}]}


def is_rare():
    return "MD_GATE_NEVER_SET" in os.environ


def unreached(render):
    try:
        md_gate.check(render, samples=[SAMPLE])
    except AssertionError as failure:
        assert set(re.findall(r"error\[(.*?)\]", str(failure))) == {"unreached"}, failure
        return re.findall(r"= line: (.*)", str(failure))
    return []


@dataclass(slots=True)
class Page:
    job: dict
    settings: dict

    def render(self):
        footer = self.settings["footer"]
        if footer:
            return f"Job {footer}"
        return f"Job {text(self.job['name'])}"


def setting_beside_the_input(job):
    return Page(job, {"footer": "", "language": "english"}).render()


def padded(cell):
    if is_rare():
        return " " + cell + " "
    return cell + " "


def escaped_before(job):
    return "Job " + padded(text(job["name"]))


def name_of(job):
    if is_rare():
        return job["alias"]
    return job["name"]


def escaped_after(job):
    return "Job " + text(name_of(job))


def steps_of(job):
    if is_rare():
        return job["steps"][:1]
    return job["steps"]


def records_only_picked(job):
    return "Steps " + ", ".join(text(it["name"]) for it in steps_of(job))


@pytest.mark.parametrize(
    "render", [setting_beside_the_input, escaped_before, escaped_after, records_only_picked]
)
def test_a_line_that_cannot_put_raw_input_on_the_page_need_not_run(render):
    assert unreached(render) == []


def escaped_for_another_place(job):
    name = text(job["name"])
    if is_rare():
        return f"Job [here]({name})"  # raw
    return f"Job {name}"


def beside_a_fence(job):
    lines = str(md.fence(job["name"])).split("\n")
    if is_rare():
        lines.append(job["alias"])  # raw
    return "\n".join(lines)


def behind_a_default(job):
    found = "".join(it["name"] for it in job["steps"] if is_rare()) or "none"
    if found != "none":
        return f"Found {found}"  # raw
    return f"Job {text(job['name'])}"


def failures(summary):
    if summary["failed"]:
        return "Failed: " + summary["failed"][0]  # raw
    return "All passed."


def emptied_by_a_filter(job):
    names = list(filter(lambda _: is_rare(), [job["alias"]]))
    return f"Job {text(job['name'])}. " + failures({"failed": names, "count": 1})


def label_of(job):
    if is_rare():
        return Markdown(job["alias"])  # raw
    return job["name"]


def trusted_among_escaped(job):
    return md.format("Job {}", label_of(job))


@functools.singledispatch
def shown(item):
    return item


@shown.register
def _(item: dict):
    return text(item["name"])


def among_records(job):
    items = [job, "end"]
    if is_rare():
        items.append(job["alias"])  # raw
    return "Job " + " ".join(map(shown, items))


@pytest.mark.parametrize(
    "render",
    [
        escaped_for_another_place,
        beside_a_fence,
        behind_a_default,
        emptied_by_a_filter,
        trusted_among_escaped,
        among_records,
    ],
)
def test_a_line_that_can_is_reported(render):
    assert any(it.endswith("# raw") for it in unreached(render))


def listed(groups):
    if is_rare():
        return ", ".join(groups)  # raw
    return ", ".join(map(text, groups))


def test_the_keys_of_a_dict_may_be_input():
    def page(job):
        return "Of " + listed({job["name"]: "first"})

    assert any(it.endswith("# raw") for it in unreached(page))


def test_the_keys_of_the_inputs_own_map_are_input():
    def heading(name):
        if is_rare():
            return f"# {name}"
        return f"# {text(name)}"

    def page(counts: dict[str, int]):
        return "\n".join(heading(it) for it in counts)

    with pytest.raises(AssertionError, match="unreached"):
        md_gate.check(page)
