import copy
import pickle
from collections import namedtuple
from dataclasses import make_dataclass
from types import MappingProxyType, SimpleNamespace
from typing import get_args

import md_safe
import pydantic
import pytest


@pytest.mark.parametrize(
    ("method", "values", "expected"),
    [
        ("text", ["*a*|#"], r"\*a\*|#"),
        ("cell", ["a|b"], r"a\|b"),
        ("heading", ["a #"], r"a \#"),
        ("inline", ["`a` <b>"], r"`a` \<b>"),
        ("label", [None], "…"),
        ("html", ['"<'], "&quot;&lt;"),
        ("code", ["a|`"], "`` a|` ``"),
        ("code_cell", ["a|b"], r"`a\|b`"),
        ("fence", ["a"], "```\na\n```\n"),
        ("fence", [1, "sh"], "```sh\n1\n```\n"),
        ("quote", ["a\nb"], "> a\n> b\n\n"),
        ("link", ["]", "/a b"], r"[\]](/a%20b)"),
        ("destination", ["a b"], "a%20b"),
        ("link_title", ['"'], "&quot;"),
        ("front_matter", ['"'], r'"\""'),
    ],
)
def test_each_method_is_the_crate_s(method, values, expected):
    assert getattr(md_safe.Escaper("commonmark"), method)(*values) == expected


def test_every_target_of_the_type_exists():
    with pytest.raises(ValueError) as raised:
        md_safe.Escaper("")
    assert str(raised.value).endswith(": " + ", ".join(get_args(md_safe.Target)))


def test_an_escaper_can_be_subclassed_copied_and_pickled():
    class Own(md_safe.Escaper):
        def __init__(self):
            super().__init__(target="gitlab")

    for md in Own(), copy.deepcopy(Own()), pickle.loads(pickle.dumps(md_safe.Escaper("gitlab"))):
        assert md.text(value="@ann") == r"\@ann"


def test_a_result_is_a_plain_string():
    assert type(md_safe.Escaper("github").text(md_safe.Markdown("a"))) is str


def test_a_value_of_20_mb_is_written_whole():
    assert md_safe.Escaper("github").cell("語|" * 5_000_000) == "語\\|" * 5_000_000


def test_clip_and_strip_controls():
    assert [md_safe.clip("abcd", size) for size in (-1, 3, 2**70)] == ["", "ab…", "abcd"]
    assert md_safe.strip_controls("\x1b\n") == "␛\n"


def test_disarm_and_split():
    reply = "See [this](https://docs.example/a) and [that](https://e.invalid/)."
    options = {"untrusted": True, "allow_origins": ["https://docs.example"]}
    safe = md_safe.disarm(reply, **options)
    assert safe == "See [this](https://docs.example/a) and `[that](https://e.invalid/)`."
    assert (safe.disarmed_link, safe.disarmed_image) == (True, False)
    assert md_safe.split(reply, 200, "_Off._", **options) == [f"{safe}\n\n_Off._"]
    assert len(md_safe.split("word " * 100, 200)) == 3
    assert md_safe.disarm("@here", quiet_mentions=True) != "@here"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_input_size": 3}, "input size limit of 3"),
        ({"max_nesting": 1}, "nesting limit of 1"),
        ({"max_table_cells": 1}, "table cells limit of 1"),
        ({"allow_origins": ["docs.example"]}, '"docs.example" is not an origin'),
        ({"allow_origins": "https://docs.example"}, "str"),
    ],
)
def test_disarm_names_what_it_refuses(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        md_safe.disarm("> > a\n\na|b\n-|-\n", **options)


def test_a_lone_surrogate_is_replaced_and_a_pair_is_one_character():
    md = md_safe.Escaper("model")
    assert md.text("a\ud83d|\udc00") == "a\ufffd|\ufffd"
    assert md_safe.clip("\ud83d\ude00" * 3, 2) == "😀…"


def test_a_table_takes_any_value_and_escapes_it_once():
    md = md_safe.Escaper("github")
    row = [md_safe.Markdown(md.link("a|b", "/c")), 1.5, None, "CVE-2023-32681"]
    assert md.table(["A"], [row], ["right"]) == (
        "| A |  |  |  |\n| ---: | --- | --- | --- |\n| [a\\|b](/c) | 1.5 |  | CVE-2023-32681 |\n\n"
    )
    assert md.table(["A"], []) == ""


@pytest.mark.parametrize(
    "record",
    [
        dict,
        lambda **fields: MappingProxyType(fields),
        SimpleNamespace,
        make_dataclass("Row", ["n", "id", "name"], slots=True),
        namedtuple("Row", "n id name"),
        pydantic.create_model("Row", n=int, id=int, name=str),
    ],
)
def test_a_table_takes_records_by_the_names_in_its_header(record):
    table = md_safe.Escaper("github").table(["name", "n"], [record(n=1, id=7, name="a|b")])
    assert table == "| name | n |\n| --- | --- |\n| a\\|b | 1 |\n\n"


def test_a_record_may_lack_a_field_and_a_named_tuple_may_go_by_position():
    rows = [{"N": 1}, {}, namedtuple("Row", "name n")("ann", 2)]
    table = md_safe.Escaper("github").table(["Name", "N"], rows)
    assert table.endswith("|  | 1 |\n|  |  |\n| ann | 2 |\n\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a"], [["b"], "cd"]), r"rows\[1\] is of type str"),
        ((["a"], [b"cd"]), r"rows\[0\] is of type bytes"),
        ((["a"], [None]), r"rows\[0\] is of type NoneType"),
        (("ab", [["c"]]), "header is of type str"),
        ((["a"], [{"b": 1}]), r"rows\[0\] has no field 'a'.*'b'"),
        ((["id", "Due date"], [{"id": 1, "due_date": 2}]), "no field 'Due date'.*'due_date'"),
        ((["a"], [], ["centre"]), 'unknown alignment "centre".*center'),
        ((["a"], [["b"]], "left"), "align is of type str"),
    ],
)
def test_a_table_refuses_what_it_would_garble(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        md_safe.Escaper("github").table(*arguments)


def test_an_unknown_target_is_refused_with_the_known_ones():
    with pytest.raises(ValueError, match='"GitHub".*github-file'):
        md_safe.Escaper("GitHub")
