import json
from pathlib import Path

import md_safe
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


def test_an_unknown_target_is_refused_with_the_known_ones():
    with pytest.raises(ValueError, match="'GitHub'.*github-file"):
        md_safe.Escaper("GitHub")
