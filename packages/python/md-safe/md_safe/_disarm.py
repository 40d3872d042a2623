"""For text that is meant to be Markdown, such as a model's reply."""

from collections.abc import Sequence

from . import _native
from ._escaper import Target
from ._template import Markdown


class Disarmed(str):
    """Text that is safe to post, and what was found in it."""

    disarmed_link: bool
    disarmed_image: bool


def disarm(
    markdown: object,
    *,
    target: Target = "any",
    untrusted: bool = False,
    allow_origins: Sequence[str] = (),
    quiet_mentions: bool = False,
    max_input_size: int | None = None,
    max_nesting: int | None = None,
    max_table_cells: int | None = None,
) -> Disarmed:
    """Puts each image, HTML that could fetch and link to a scheme such as `javascript:` into code.

    `untrusted` does that to every other link too, unless it is on one of `allow_origins`.
    `quiet_mentions` keeps `@name` from notifying. Past a limit it raises a `ValueError`.
    With a chat site as `target`, the result is in that site's syntax.
    """
    limits = (max_input_size, max_nesting, max_table_cells)
    settings = (target, untrusted, quiet_mentions, allow_origins, limits)
    text, link, image = _native.disarm(markdown, settings)
    safe = Disarmed(text)
    safe.disarmed_link, safe.disarmed_image = link, image
    return safe


def split(
    markdown: object,
    max_chars: int,
    notice: str | None = None,
    *,
    target: Target = "any",
    untrusted: bool = False,
    allow_origins: Sequence[str] = (),
    quiet_mentions: bool = False,
    max_input_size: int | None = None,
    max_nesting: int | None = None,
    max_table_cells: int | None = None,
) -> list[str]:
    """Posts of at most `max_chars` characters, each disarmed alone.

    If a link was disarmed, the last post ends with `notice`. With a chat site as `target`, the posts
    are in that site's syntax. So are those of a chat site's template.
    """
    limits = (max_input_size, max_nesting, max_table_cells)
    settings = (target, untrusted, quiet_mentions, allow_origins, limits)
    page = markdown._page if isinstance(markdown, Markdown) else None
    return _native.split(markdown, page, max_chars, notice, settings)
