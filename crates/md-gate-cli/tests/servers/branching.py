"""An MCP server on no SDK, whose tools are the branches of one function.

`send` has a branch that never runs, and is no part of a formatter.
"""

import json
import os
import re
import sys
from urllib.error import HTTPError
from urllib.request import urlopen


def letters(text):
    return re.sub("[^a-zA-Z]", "", text)


def call(name):
    try:
        issue = json.load(urlopen("https://tracker.example/issues/7"))
    except HTTPError as error:
        if name == "status" and error.code == 429:
            return f"Wait: {json.load(error)['message']}"
        return "Failed"
    if name == "unsampled":
        return f"From {issue['source']}" if issue.get("source") else "From nowhere"
    if name == "unreached":
        if os.path.exists("verbose"):
            return f"Verbose {issue['title']}"
        return f"Short {letters(issue['title'])}"
    return f"Title {letters(issue['title'])}"


def result(method, params):
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "branching", "version": "1"}}
        return {"protocolVersion": "2024-11-05", **about}
    if method == "tools/list":
        marks = {"inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}}
        return {"tools": [{"name": name, **marks} for name in sys.argv[1:]]}
    return {"content": [{"type": "text", "text": call(params["name"])}]}


def send(message):
    prefix = f"Id: {message['id']} {message['result']}\n" if os.path.exists("framed") else ""
    print(prefix + json.dumps(message), flush=True)


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        answer = result(request["method"], request.get("params"))
        send({"jsonrpc": "2.0", "id": request["id"], "result": answer})
