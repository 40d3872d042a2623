import json
from collections import namedtuple
from dataclasses import make_dataclass
from pathlib import Path
from types import MappingProxyType, SimpleNamespace

import md_safe
import pydantic
import pytest

HEADER, *VECTORS = map(
    json.loads, (Path(__file__).parents[2] / "vectors.jsonl").read_bytes().splitlines()
)


def result(method, vector):
    md, value, other = md_safe.Escaper(vector["target"]), vector["value"], vector["other"]
    if method == "table":
        return md.table([value], [[other, value]])
    return getattr(md, method)(value, *[other][: method in ("fence", "link")])


@pytest.mark.parametrize("method", HEADER["methods"])
def test_each_method_writes_what_rust_does(method):
    for vector in VECTORS:
        expected = vector["results"][HEADER["methods"].index(method)]
        assert result(method, vector) == expected, (vector["target"], vector["value"])


def test_the_functions_write_what_rust_does():
    for vector in VECTORS:
        assert md_safe.clip(vector["value"], vector["length"]) == vector["clip"]
        assert md_safe.strip_controls(vector["value"]) == vector["strip_controls"]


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
        ((["a"], [], ["centre"]), "unknown alignment 'centre'.*center"),
        ((["a"], [["b"]], "left"), "align is of type str"),
    ],
)
def test_a_table_refuses_what_it_would_garble(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        md_safe.Escaper("github").table(*arguments)


def test_an_unknown_target_is_refused_with_the_known_ones():
    with pytest.raises(ValueError, match="'GitHub'.*github-file"):
        md_safe.Escaper("GitHub")
