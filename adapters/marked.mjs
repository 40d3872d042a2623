// Lets md-gate judge with marked. Copy this file beside your md-gate.toml, run
// `npm install marked` there, and add:
//
//   [[reader]]
//   name = "marked"
//   run = ["node", "marked.mjs"]
//   mode = "lines"
import { createInterface } from "node:readline";
import { marked } from "marked";

// Use the options that your own pages use.
/** @type {(markdown: string) => string} */
const toHtml = (markdown) => marked.parse(markdown, { gfm: true, async: false });

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify({ html: toHtml(JSON.parse(line)) }));
}
