"""A JSON array of messages on stdin; on stdout, what discord-markdown-py makes of each.

See src/message.rs.
"""

import json
import sys
from typing import Any

import discord_markdown

KINDS = {
    "code_block": "fence",
    "list_item": "item",
    "small": "subtext",
    "strikethrough": "strike",
    "timestamp": "widget",
}
PINGS = {"user", "role", "everyone", "here"}


def kind_and_detail(node: Any) -> tuple[str, str]:
    """An empty kind is plain text."""
    kind, value = node["kind"]["type"], node["kind"].get("value")
    match kind:
        case "document" | "paragraph" | "empty":
            return "", ""
        case "modifier":
            return KINDS.get(value["kind"], value["kind"]), ""
        case "mention":
            return "mention" if value["type"] in PINGS else "widget", ""
        case "emoji" if value["type"] == "custom":
            return "widget", ""
        case "emoji":
            return "shortcode" if node["children"][0]["text"].startswith(":") else "", ""
        case "link":
            return "bare-url" if value["kind"] == "detected" else "link", value["url"]
        case "code_block":
            return "fence", value["language"] or ""
    return KINDS.get(kind, kind), ""


def parse(source: str) -> dict[str, Any]:
    text = bytearray()
    spans: list[dict[str, Any]] = []

    def add(node: Any, shown_tokens: set[str]) -> None:
        value = node["kind"].get("value")
        if node.get("type") == "token":
            text.extend(node["text"].encode() if node["kind"]["type"] in shown_tokens else b"")
        elif node["kind"]["type"] == "text":
            text.extend(value.encode())
        else:
            kind, detail = kind_and_detail(node)
            start, tokens = len(text), {"atom", "line_ending"}
            if kind in ("link", "bare-url") and value["kind"] != "masked":
                tokens = {"url"}
            if kind in ("code", "fence"):
                text.extend((value if kind == "code" else value["content"]).encode())
            else:
                for child in node["children"]:
                    add(child, tokens)
            if kind:
                spans.append({"kind": kind, "start": start, "end": len(text), "detail": detail})

    try:
        add(discord_markdown.parse_lossless(source), set())
    except ValueError as error:
        return {"refused": str(error)}
    return {"text": text.decode(), "spans": spans}


json.dump([parse(source) for source in json.load(sys.stdin.buffer)], sys.stdout)
