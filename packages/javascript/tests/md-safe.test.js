import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { clip, Escaper, Markdown, stripControls } from "md-safe";

const lines = readFileSync(new URL("../../vectors.jsonl", import.meta.url), "utf8").trimEnd();
const [header, ...vectors] = lines.split("\n").map((line) => JSON.parse(line));

for (const [index, method] of header.methods.entries()) {
  const name = method.replace(/_(.)/, (_, initial) => initial.toUpperCase());
  test(`${name} writes what Rust does`, () => {
    for (const { target, value, other, results } of vectors) {
      const input = name === "table" ? [[value], [[other, value]]] : [value, other];
      const result = new Escaper(target)[name](...input);
      assert.deepEqual([target, value, result], [target, value, results[index]]);
    }
  });
}

test("the functions write what Rust does", () => {
  for (const vector of vectors) {
    assert.equal(clip(vector.value, vector.length), vector.clip);
    assert.equal(stripControls(vector.value), vector.strip_controls);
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
