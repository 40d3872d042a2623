"""An MCP server for an issue tracker."""

import json
import os
from urllib.request import urlopen

from mcp.server import MCPServer
from mcp.types import ToolAnnotations
from md_safe import Escaper

server = MCPServer("tracker")
md = Escaper("model")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def get_issue(number: int) -> str:
    with urlopen(f"{os.environ['TRACKER_URL']}/issues/{number}") as response:
        issue = json.load(response)
    return f"## Issue {number} {md.heading(issue['title'])}\n\n{md.fence(issue['body'])}"


if __name__ == "__main__":
    server.run()
