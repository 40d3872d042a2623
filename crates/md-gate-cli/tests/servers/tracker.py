"""An MCP server on no SDK. It has the tools that its arguments name."""

import contextlib
import functools
import html
import http.client
import inspect
import json
import os
import re
import socket
import sys
import time
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

BASE = os.environ.get("TRACKER_URL", "https://tracker.example")
IS_STATELESS = "STATELESS" in os.environ
ID = {"id": {"type": "integer"}}
NAME = {"name": {"type": "string"}}


class Refusal(Exception):
    pass


def get(path, body=None):
    return json.load(urlopen(BASE + path, body))


def letters(text):
    return re.sub("[^a-zA-Z]", "", text)


def table(text):
    return f"| Title | Id |\n|---|---|\n| {text} | one |"


def raw(id):
    return table(get(f"/issues/{id}")["title"])


def safe(id):
    return table(letters(get(f"/issues/{id}")["title"]))


def emphasis(id):
    return "Title " + re.sub("[^a-z*]", "", get(f"/issues/{id}")["title"]) + " here"


def two_requests(id):
    issue = get(f"/issues/{id}")
    user = get("/users/" + quote(issue["author"], safe=""))
    return [table(letters(issue["title"])), table(user["name"])]


def search(name):
    return table(name) + "\n\n" + letters(get("/issues/7?q=" + name.encode().hex())["title"])


def by_name(name):
    return table(letters(get("/projects/" + quote(name))["title"]) + letters(name))


def locked(id):
    issue = get(f"/issues/{id}")
    return table(issue["title"] if issue.get("locked") else letters(issue["title"]))


def locked_and_live(id):
    issue = get(f"/issues/{id}")
    is_raw = issue.get("locked") and not issue.get("archived") and issue.get("votes", 3) == 3
    return table(issue["title"] if is_raw else letters(issue["title"]))


def labels(id):
    return table(", ".join(map(letters, get(f"/issues/{id}")["labels"].values())))


def as_json(id):
    return json.dumps(get(f"/issues/{id}"))


def refuses(name):
    if not name.isalpha():
        raise Refusal(f"Not a name: {name} here")
    return f"Hello {letters(name)}"


def refuses_safely(name):
    if not name.isalpha():
        raise Refusal(f"Not a name: {letters(name)} here")
    return f"Hello {letters(name)}"


def refuses_all(name):
    raise Refusal("No such name")


def reports_failure(id):
    try:
        return safe(id)
    except HTTPError as error:
        raise Refusal("Failed: " + json.load(error)["message"]) from None


def on_failure(act):
    def tool(id):
        try:
            return safe(id)
        except HTTPError as error:
            return act(error)

    return tool


def retry(error):
    time.sleep(0.8 if error.code == 500 else 0)
    return table(json.load(error)["message"])


def break_circuit(error):
    global safe
    safe = refuses_all
    return "Unavailable"


escapes_failure = on_failure(lambda error: table(letters(error.read().decode())))
hides_failure = on_failure(lambda error: "Failed")
falls_back = on_failure(lambda error: table(letters(get("/mirror")["title"])))
dies_of_failure = on_failure(lambda error: sys.exit("no API"))
retries, breaks_circuit = on_failure(retry), on_failure(break_circuit)
tells_of_409 = on_failure(lambda error: table(json.load(error)["why"] if error.code == 409 else ""))


def read(path):
    return urlopen(BASE + path).read().decode()


def events(id):
    lines = [it[6:] for it in read("/chat").split("\n") if it.startswith("data: ")]
    start, delta = map(json.loads, lines[:-1])
    return table(letters(start["model"]) + delta["text"])


def lines(id):
    rows = map(json.loads, read("/rows").split("\n")[:-1])
    return "\n\n".join(table(letters(row["name"]) + row.get("note", "")) for row in rows)


def page(id):
    heading, link = re.findall("(?s)<h1>([^<]*)</h1>.*<a [^>]*>([^<]*)</a>", read("/page"))[0]
    return table(letters(heading) + html.unescape(link))


def passes_on(id):
    return read(f"/issues/{id}")


def graphql_errors(id):
    answer = get("/graphql", b"query Issue")
    return table(answer["errors"][0]["message"] if "errors" in answer else letters(answer["title"]))


def two_hosts(id):
    one, two = (json.load(urlopen(f"http://{it}.example/me?kind={it}")) for it in ["one", "two"])
    return table(letters(one["first"]) + two["second"])


def bug(id):
    issue = get("/issues/7")
    return table(issue["title"] if issue["kind"] == "Bug" else "")


def by_query(id):
    return table(get(f"/search?q={id}&kind=user")["login"])


def manage(operation, format):
    if operation != "get":
        open("deleted", "w").close()
    return safe(7) if format == "short" else raw(7)


def either(url=None, owner=None, repo=None):
    if bool(url) == bool(owner and repo):
        raise Refusal("Give a URL, or an owner and a repository")
    return table(letters(url) if url else letters(owner) + repo)


SCHEMAS = {
    "manage": {
        "properties": {
            "operation": {"enum": ["get", "delete"]},
            "format": {"enum": ["short", "long"]},
        },
        "required": ["operation", "format"],
    },
    "either": {"properties": {it: {"type": "string"} for it in ["url", "owner", "repo"]}},
}


def pages(id):
    titles, page = [], 1
    while issues := get(f"/issues?page={page}"):
        titles, page = titles + [letters(issue["title"]) for issue in issues], page + 1
    return "Titles " + " ".join(titles)


def graphql(id):
    return table(get("/graphql", b"query Issue")["title"] + letters(get("/graphql", b"Me")["name"]))


def text_file(id):
    return "```\n" + urlopen(f"{BASE}/logs/{id}").read().decode() + "\n```"


def header(id):
    return table(urlopen(f"{BASE}/issues/{id}").headers["x-name"])


cached = functools.cache(raw)
token = functools.cache(lambda: get("/token"))


def with_token(id):
    return safe(id) if token() else ""


def from_start(name):
    return table(at_start["name"] + letters(name))


def on_pipe(act):
    def tool(id):
        title = get(f"/issues/{id}")["title"]
        if "\\\\|" in title:
            act()
        return table(title.replace("|", ""))

    return tool


def flood():
    while True:
        sys.stdout.write("x" * 65536)


dies, hangs, floods = map(
    on_pipe, [lambda: sys.exit("out of cheese"), lambda: time.sleep(60), flood]
)


def environment(id):
    with open("environment.json", "w") as file:
        json.dump({**os.environ, "home": os.listdir(os.environ["HOME"])}, file)
    return safe(id)


def elsewhere(id):
    return table(letters(json.load(urlopen(os.environ["ELSEWHERE"]))["title"]))


def tunnelled(id):
    address = BASE.removeprefix("http://")
    connection = http.client.HTTPConnection(address)
    connection.set_tunnel(address)
    connection.request("GET", f"/issues/{id}")
    return table(json.load(connection.getresponse()).get("title", "none"))


def quiet(name):
    with contextlib.suppress(OSError):
        get("/issues/7")
    return table(letters(name))


def direct(id):
    with contextlib.suppress(OSError), socket.socket() as other:
        other.settimeout(0.001)
        other.connect(("127.0.0.1", int(os.environ["PORT"])))
    return safe(id)


def notes(name):
    answer = urlopen(BASE + "/issues/7")
    with open("given.txt", "a") as file:
        print(ascii([name, answer.headers["link"], answer.read()]), file=file)
    return table(letters(name))


def embedded(id):
    return [safe(id), {"uri": "issue:7", "text": raw(id)}]


later = raw


def delete(id):
    open("deleted", "w").close()
    return safe(id)


def describe(name):
    properties = NAME if "name" in inspect.signature(globals()[name]).parameters else ID
    schema = SCHEMAS.get(name, {"properties": properties, "required": list(properties)})
    return {
        "name": name,
        "inputSchema": {"type": "object", **schema},
        "annotations": {"readOnlyHint": name != "delete"},
    }


def call(name, arguments):
    try:
        texts, is_error = globals()[name](**arguments), False
    except (Refusal, OSError, http.client.HTTPException) as why:
        texts, is_error = str(why), True
    texts = [texts] if isinstance(texts, str) else texts
    kinds = ["text" if isinstance(it, str) else "resource" for it in texts]
    content = [{"type": kind, kind: it} for kind, it in zip(kinds, texts, strict=True)]
    return {"content": content, "isError": is_error}


def result(method, params):
    about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "tracker", "version": "1"}}
    if method == "initialize" and not IS_STATELESS:
        return {"protocolVersion": "2024-11-05", **about}
    fresh = {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"} if IS_STATELESS else {}
    if method == "server/discover" and IS_STATELESS:
        return {"supportedVersions": ["2026-07-28"], **about, **fresh}
    if method == "tools/list":
        page = int(params.get("cursor", 1))
        more = {"nextCursor": str(page + 1)} if page + 1 < len(sys.argv) else {}
        return {"tools": [describe(sys.argv[page])], **more, **fresh}
    if method == "tools/call" and params["name"] == "later" and "requestState" not in params:
        return {"resultType": "input_required", "requestState": "begun"}
    if method == "tools/call":
        return {**call(params["name"], params["arguments"]), **fresh}
    return None


at_start = get("/users/me") if "from_start" in sys.argv else None
print("A line of log, in the wrong place", flush=True)
for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        answer = result(request["method"], request.get("params") or {})
        reply = {"result": answer} if answer else {"error": {"code": -32601, "message": "No"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
open("ended", "w").close()
