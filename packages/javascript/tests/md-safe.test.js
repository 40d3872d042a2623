import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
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

test("an unknown target is refused with the known ones", () => {
  assert.throws(() => new Escaper("GitHub"), /"GitHub".*github-file/);
});
