"""A JSON array of Markdown on stdin; on stdout, cmark-gfm's array of HTML."""

import json
import sys

import cmarkgfm
from cmarkgfm.cmark import Options

# Raw HTML is on and the tag filter is off, so that nothing live is hidden.
OPTIONS = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
EXTENSIONS = ["autolink", "strikethrough", "table", "tasklist"]

pages = [
    cmarkgfm.markdown_to_html_with_extensions(text, OPTIONS, EXTENSIONS)
    for text in json.load(sys.stdin.buffer)
]
json.dump({"cmark-gfm": pages}, sys.stdout)
