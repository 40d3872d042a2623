"""A formatter that uses md-safe is blamed only for what it does."""

import re

import md_gate
import pytest
from md_safe import Escaper

md = Escaper("github")


def test_a_tag_that_md_safe_writes_for_a_value_is_not_taken_for_pasted_text():
    def page(name: str):
        name = name.strip() or "n/a"
        slug = re.sub(r"[^A-Za-z0-9_]", "-", name)
        template = '| Name |\n|---|\n| [`{0}`](#p-{1}) |\n\n<a id="p-{1}"></a>\n\n### <code>int {0}</code>\n'
        return Escaper("github-file").format(template, name, slug)

    md_gate.check(page, profile="github-file")


def test_a_template_that_is_escaped_again_on_one_branch_is_not_said_to_be_cut():
    def link(name):
        return md.format("[`{}`](https://docs.example/{})", name, name.lower())

    def page(name: str):
        is_list = name.startswith("List[") and name.endswith("]")
        cell = f"{link('List')} of {link(name[5:-1])}" if is_list else link(name)
        return md.format("| Type |\n|---|\n| {} |\n", cell)

    with pytest.raises(AssertionError) as raised:
        md_gate.check(page)
    assert "Join templates" in str(raised.value) and "never cut" not in str(raised.value)
