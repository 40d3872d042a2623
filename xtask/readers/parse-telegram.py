"""A JSON array of messages on stdin; on stdout, what TDLib makes of each. See src/message.rs.

The argument is the profile. No client is made, so nothing connects to Telegram.
"""

import ctypes
import json
import subprocess
import sys
from typing import Any

MODES = {
    "telegram": {"@type": "textParseModeMarkdown", "version": 2},
    "telegram-legacy": {"@type": "textParseModeMarkdown", "version": 1},
    "telegram-html": {"@type": "textParseModeHTML"},
}
KINDS = {
    "BlockQuote": "quote",
    "Bold": "bold",
    "Code": "code",
    "CustomEmoji": "widget",
    "DateTime": "widget",
    "ExpandableBlockQuote": "quote",
    "Italic": "italic",
    "MentionName": "mention",
    "Pre": "fence",
    "PreCode": "fence",
    "Spoiler": "spoiler",
    "Strikethrough": "strike",
    "TextUrl": "link",
    "Underline": "underline",
}

library = subprocess.check_output(["node", "-p", "require('prebuilt-tdlib').getTdjson()"])
td_execute = ctypes.CDLL(library.decode().strip()).td_execute
td_execute.restype = ctypes.c_char_p


def execute(request: dict[str, Any]) -> Any:
    return json.loads(td_execute(json.dumps(request).encode()))


def parse(source: str) -> dict[str, Any]:
    if sys.argv[1] == "telegram-legacy":
        # This parser writes its text over the source, and then reads a `[label]` from there as an
        # address. Half a character in that aborts it. Empty entities keep the two apart.
        source = "**" * min(len(source.encode()), 5000) + source
    answer = execute(
        {"@type": "parseTextEntities", "text": source, "parse_mode": MODES[sys.argv[1]]}
    )
    if answer["@type"] == "error":
        return {"refused": answer["message"]}
    utf16 = answer["text"].encode("utf-16-le")

    def byte_of(offset: int) -> int:
        return len(utf16[: offset * 2].decode("utf-16-le").encode())

    spans = [
        {
            "kind": KINDS[entity["type"]["@type"].removeprefix("textEntityType")],
            "start": byte_of(entity["offset"]),
            "end": byte_of(entity["offset"] + entity["length"]),
            "detail": entity["type"].get("url", entity["type"].get("language", "")),
        }
        for entity in answer["entities"]
    ]
    return {"text": answer["text"], "spans": spans}


execute({"@type": "setLogVerbosityLevel", "new_verbosity_level": 0})
json.dump([parse(source) for source in json.load(sys.stdin.buffer)], sys.stdout)
