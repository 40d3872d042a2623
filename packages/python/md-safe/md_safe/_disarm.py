"""For text that is meant to be Markdown, such as a model's reply."""

from collections.abc import Sequence

from . import _native


class Disarmed(str):
    """Text that is safe to post, and what was found in it."""

    disarmed_link: bool
    disarmed_image: bool


def disarm(
    markdown: object,
    *,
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
    """
    limits = (max_input_size, max_nesting, max_table_cells)
    text, link, image = _native.disarm(markdown, untrusted, quiet_mentions, allow_origins, limits)
    safe = Disarmed(text)
    safe.disarmed_link, safe.disarmed_image = link, image
    return safe


def split(
    markdown: object,
    max_chars: int,
    notice: str | None = None,
    *,
    untrusted: bool = False,
    allow_origins: Sequence[str] = (),
    quiet_mentions: bool = False,
    max_input_size: int | None = None,
    max_nesting: int | None = None,
    max_table_cells: int | None = None,
) -> list[str]:
    """Posts of at most `max_chars` characters, each disarmed alone.

    If a link was disarmed, the last post ends with `notice`.
    """
    limits = (max_input_size, max_nesting, max_table_cells)
    settings = (untrusted, quiet_mentions, allow_origins, limits)
    return _native.split(markdown, max_chars, notice, *settings)
