import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { clip, disarm, Escaper, Markdown, split, stripControls } from "md-safe";

test("each method is the crate's", () => {
  for (const [method, values, expected] of [
    ["text", ["*a*|#"], "\\*a\\*|#"],
    ["cell", ["a|b"], "a\\|b"],
    ["heading", ["a #"], "a \\#"],
    ["inline", ["`a` <b>"], "`a` \\<b>"],
    ["label", [null], "…"],
    ["html", ['"<'], "&quot;&lt;"],
    ["code", ["a|`"], "`` a|` ``"],
    ["codeCell", ["a|b"], "`a\\|b`"],
    ["fence", ["a"], "```\na\n```\n"],
    ["fence", [1, "sh"], "```sh\n1\n```\n"],
    ["quote", ["a\nb"], "> a\n> b\n\n"],
    ["link", ["]", "/a b"], "[\\]](/a%20b)"],
    ["destination", ["a b"], "a%20b"],
    ["linkTitle", ['"'], "&quot;"],
    ["frontMatter", ['"'], '"\\""'],
  ]) {
    assert.equal(new Escaper("commonmark")[method](...values), expected);
  }
  assert.equal(stripControls("\ufeff\x1b\n"), "\ufeff␛\n");
  assert.deepEqual(
    [-1, 3.5, Infinity].map((size) => clip("abcd", size)),
    ["", "ab…", "abcd"],
  );
});

test("a value of 20 MB is written whole, and its memory is given back", () => {
  const md = new Escaper("github");
  const { Instance } = WebAssembly;
  assert.ok(md.cell("語|".repeat(5e6)) === "語\\|".repeat(5e6));
  let made = 0;
  WebAssembly.Instance = new Proxy(Instance, {
    construct: (_, it) => ++made && new Instance(...it),
  });
  assert.deepEqual([md.cell("|"), md.cell("|"), made], ["\\|", "\\|", 1]);
  WebAssembly.Instance = Instance;
});

test("a value's `toString` may itself use md-safe", () => {
  const md = new Escaper("github");
  assert.equal(md.link("a", { toString: () => md.text("/b") }), "[a](/b)");
});

test("disarm and split", () => {
  const reply = "See [this](https://docs.example/a) and [that](https://e.invalid/).";
  const options = { untrusted: true, allowOrigins: ["https://docs.example"] };
  const safe = disarm(reply, options);
  assert.equal(safe.text, "See [this](https://docs.example/a) and `[that](https://e.invalid/)`.");
  assert.deepEqual([safe.disarmedLink, safe.disarmedImage], [true, false]);
  assert.deepEqual(split(reply, 200, { ...options, notice: "_Off._" }), [`${safe}\n\n_Off._`]);
  assert.equal(split("word ".repeat(100), 200).length, 3);
  assert.notEqual(disarm("@here", { quietMentions: true }).text, "@here");
});

test("disarm names what it refuses", () => {
  for (const [options, message] of [
    [{ maxInputSize: 3 }, /input size limit of 3/],
    [{ maxNesting: 1 }, /nesting limit of 1/],
    [{ maxTableCells: 1 }, /table cells limit of 1/],
    [{ maxNesting: "deep" }, /maxNesting has to be a number/],
    [{ allowOrigins: ["docs.example"] }, /"docs.example" is not an origin/],
    [{ allowOrigins: "https://docs.example" }, /allowOrigins has to be an array/],
    [{ untrustd: true }, /unknown option "untrustd"/],
  ]) {
    assert.throws(() => disarm("> > a\n\na|b\n-|-\n", options), message);
  }
});

test("half an emoji is replaced, and clip leaves none", () => {
  assert.equal(new Escaper("model").text("a😀".slice(0, 2)), "a\ufffd");
  assert.equal(clip("😀😀😀", 2), "😀…");
});

test("a table takes any value and escapes it once", () => {
  const md = new Escaper("github");
  const row = [new Markdown(md.link("a|b", "/c")), 1.5, null, "CVE-2023-32681"];
  assert.equal(
    md.table(["A"], [row], ["right"]),
    "| A |  |  |  |\n| ---: | --- | --- | --- |\n| [a\\|b](/c) | 1.5 |  | CVE-2023-32681 |\n\n",
  );
  assert.equal(md.table(["A"], []), "");
});

test("a table takes records by the names in its header", () => {
  class Row {
    n = 1;
    get name() {
      return "a|b";
    }
  }
  const record = { n: 1, id: 7, name: "a|b" };
  const md = new Escaper("github");
  for (const row of [record, new Row(), new Map(Object.entries(record)), new Set(["a|b", 1])]) {
    assert.equal(md.table(["name", "n"], [row]), "| name | n |\n| --- | --- |\n| a\\|b | 1 |\n\n");
  }
  assert.match(md.table(["constructor", "n"], [record, {}]), /\| {2}\| 1 \|\n\| {2}\| {2}\|\n\n$/);
});

test("a table refuses what it would garble", () => {
  for (const [input, message] of [
    [[["a"], [["b"], "cd"]], /rows\[1\] is of type String/],
    [[["a"], [null]], /rows\[0\] is of type Null/],
    [[["a"], [Promise.resolve(["b"])]], /rows\[0\] is of type Promise/],
    [[["a"], { a: 1 }], /rows is of type Object/],
    [["ab", [["c"]]], /header is of type String/],
    [[["a"], [{ b: 1 }]], /rows\[0\] has no field "a".*"b"/],
    [[["id", "Due date"], [{ id: 1, dueDate: 2 }]], /no field "Due date".*"dueDate"/],
    [[["a"], [], ["centre"]], /unknown alignment "centre".*center/],
    [[["a"], [["b"]], "left"], /align is of type String/],
  ]) {
    assert.throws(() => new Escaper("github").table(...input), message);
  }
});

test("a cell from the other module form is not escaped again", () => {
  const required = createRequire(import.meta.url)("md-safe");
  assert.match(new Escaper("github").table(["A"], [[new required.Markdown("*b*")]]), / \*b\* /);
});

test("an unknown target is refused with the known ones", () => {
  assert.throws(() => new Escaper("GitHub"), /"GitHub".*github-file/);
});
