// Checks that a site's own renderer judges.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { marked } from "marked";
import { check } from "md-gate";
import { Escaper } from "md-safe";

const md = new Escaper("any");
const samples = ["Crash"];
const raw = (title) => `New: ${title}`;
const note = (title) => md.format`New: ${title}`;
const adapter = fileURLToPath(new URL("../../../adapters/marked.mjs", import.meta.url));

for (const [kind, reader] of Object.entries({
  "a function": (text) => marked.parse(text),
  "an async function": (text) => marked.parse(text, { async: true }),
  "a command": ["node", adapter],
})) {
  test(`${kind} is the only judge, and the fix holds under it`, async () => {
    await assert.rejects(check(raw, { samples, reader }), ({ message }) => {
      return message.includes('new Escaper("any").format') && !message.includes("comrak");
    });
    await check(note, { samples, reader });
  });
}

test("a function may refuse", async () => {
  const picky = (text) => (text.includes("%") ? { refused: "no percent" } : marked.parse(text));
  await assert.rejects(check(note, { samples, reader: picky }), /\[refused\].*no percent \(picky/s);
});

test("a reader that fails stops the check", async () => {
  await assert.rejects(check(note, { samples, reader: () => JSON.parse("{") }), /threw Syntax/);
  await assert.rejects(check(note, { samples, reader: () => null }), /not a string or/);
  await assert.rejects(check(note, { samples, reader: "marked" }), /`reader` has to be/);
});
