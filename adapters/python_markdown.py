"""Lets md-gate judge with Python-Markdown, as MkDocs uses it.

Copy this file beside your md-gate.toml, run `pip install markdown`, and add:

    [[reader]]
    name = "python-markdown"
    run = ["python3", "python_markdown.py"]
    mode = "lines"
    replace = true

A Python test can import `to_html` instead, and pass it to `check` as its `reader`.
"""

import json
import re
import sys

import markdown

# MkDocs always has the first two. Make the rest your mkdocs.yml's `markdown_extensions`, without
# those that only decorate the page, such as `toc` and `codehilite`.
EXTENSIONS = ["tables", "fenced_code", "admonition", "attr_list", "def_list", "footnotes"]
FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?\n(---|\.\.\.)[ \t]*(\n|\Z)", re.DOTALL)


def to_html(text: str) -> str:
    return str(markdown.markdown(FRONT_MATTER.sub("", text), extensions=EXTENSIONS))


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        print(json.dumps({"html": to_html(json.loads(line))}), flush=True)
