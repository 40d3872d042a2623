// Lets md-gate judge with markdown-it. Copy this file beside your md-gate.toml, run
// `npm install markdown-it` there, and add:
//
//   [[reader]]
//   name = "markdown-it"
//   run = ["node", "markdown-it.mjs"]
//   mode = "lines"
import { createInterface } from "node:readline";
import MarkdownIt from "markdown-it";

// Use the options that your own pages use.
const parser = new MarkdownIt({ html: true });
/** @type {(markdown: string) => string} */
const toHtml = (markdown) => parser.render(markdown);

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify({ html: toHtml(JSON.parse(line)) }));
}
