"""A JSON array of Markdown on stdin; on stdout, Python-Markdown's array of HTML."""

import json
import sys

import markdown

# `extra` has tables, footnotes, definition lists and `{: attributes}`.
renderer = markdown.Markdown(extensions=["extra", "admonition"])

pages = [renderer.reset().convert(text) for text in json.load(sys.stdin.buffer)]
json.dump({"Python-Markdown": pages}, sys.stdout)
