"""What acts on each target, as data."""

from dataclasses import dataclass
from typing import Final, Literal

from . import _patterns as patterns
from ._closing import ON_GITHUB, ON_GITLAB, Closing
from ._patterns import Pattern

Target = Literal["github", "github-file", "gitlab", "mdx", "commonmark", "mattermost", "model"]


@dataclass(frozen=True)
class Site:
    # marked 0.3 and its forks find the end of a construct without minding backslashes.
    is_old_marked: bool = False
    # The characters that style the text between them.
    marks: str = "*_~"
    # What a word joiner, a backslash and a <span> keep inert.
    joined: tuple[Pattern, ...] = ()
    escaped: tuple[Pattern, ...] = ()
    wrapped: tuple[Pattern, ...] = ()
    closing: Closing | None = None
    closes_urls: bool = True
    reads_hidden_text: bool = False
    reads_tags: bool = True
    live_fences: tuple[str, ...] = ()


_DRAWN_ON_GITHUB: Final = ("mermaid", "math", "geojson", "topojson", "stl")

SITES: Final[dict[str, Site]] = {
    "github": Site(
        marks="*_~$",
        joined=(patterns.WEB_URL, patterns.MENTION, patterns.ISSUE_NUMBER, patterns.SHORTCODE),
        wrapped=(patterns.FORMULA,),
        closing=ON_GITHUB,
        live_fences=(*_DRAWN_ON_GITHUB, "suggestion"),
    ),
    "github-file": Site(
        marks="*_~$", wrapped=(patterns.FORMULA, patterns.SHORTCODE), live_fences=_DRAWN_ON_GITHUB
    ),
    "gitlab": Site(
        marks="*_~$",
        joined=(patterns.INLINE_DIFF,),
        escaped=(
            patterns.WEB_URL,
            patterns.ANY_SCHEME,
            patterns.MENTION,
            patterns.ISSUE_NUMBER,
            patterns.MERGE_REQUEST,
            patterns.GITLAB_REFERENCE,
            patterns.SHORTCODE,
            patterns.BRACKET,
            patterns.QUICK_ACTION,
        ),
        closing=ON_GITLAB,
        live_fences=("mermaid", "plantuml", "math", "suggestion", "glql"),
    ),
    "mdx": Site(
        escaped=(patterns.SCRIPT,),
        closes_urls=False,
        live_fences=("mermaid", "math", "mdx-code-block"),
    ),
    "commonmark": Site(),
    "mattermost": Site(
        is_old_marked=True,
        joined=(patterns.ANY_URL, patterns.OPEN_SCHEME, patterns.MENTION, patterns.SHORTCODE),
        reads_tags=False,
        live_fences=("latex", "tex"),
    ),
    "model": Site(marks="", reads_hidden_text=True),
}
