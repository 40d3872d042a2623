import md_gate
from report import report


def test_markdown_holds():
    md_gate.check(report)
