// Times md-safe against mdast-util-to-markdown, and a template against escapers placed by hand.
import { readFileSync } from "node:fs";
import Handlebars from "handlebars";
import { Escaper } from "md-safe";
import { compile } from "md-safe/handlebars";
import { gfmTableToMarkdown } from "mdast-util-gfm-table";
import { toMarkdown } from "mdast-util-to-markdown";

/** @type {Record<string, string>} */
const VALUES = JSON.parse(readFileSync(new URL("values.json", import.meta.url), "utf8"));
const HEAD = "| Title | Commit | Author |\n|---|---|---|\n";
const md = new Escaper("github");

/**
 * They take turns, and the best of each counts, as the machine's speed drifts.
 * @type {(name: string, ...works: (() => unknown)[]) => void}
 */
const compare = (name, ...works) => {
  const best = [Infinity, Infinity];
  for (const end = performance.now() + 2000; performance.now() < end; ) {
    for (const [at, work] of works.entries()) {
      const started = performance.now();
      work();
      best[at] = Math.min(best[at], performance.now() - started);
    }
  }
  const times = best.map((it) => (it * 1000).toFixed()).join(" / ");
  console.log(`JavaScript, ${name}: ${(best[0] / best[1]).toFixed(2)}x (${times} µs)`);
};

/** @type {(name: string, value: string, count: number) => void} */
const text = (name, value, count) => {
  const values = Array(count).fill(value);
  compare(
    `text against mdast, ${name}`,
    () => values.map((it) => md.text(it)),
    () =>
      values.map((value) => toMarkdown({ type: "paragraph", children: [{ type: "text", value }] })),
  );
};

/** @type {(language: string, title: string) => void} */
const tables = (language, title) => {
  const rows = Array.from({ length: 100 }, (_, at) => [`${title} ${at}`, `abc${at}`, "ann"]);
  const byTemplate = () => {
    const lines = rows.map(([a, b, c]) => md.format`| ${a} | \`${b}\` | ${c} |\n`);
    return String(md.format`| Title | Commit | Author |\n|---|---|---|\n${md.join("", lines)}`);
  };
  const byHand = () =>
    HEAD +
    rows.map(([a, b, c]) => `| ${md.cell(a)} | ${md.codeCell(b)} | ${md.cell(c)} |\n`).join("");
  const options = { extensions: [gfmTableToMarkdown({ tablePipeAlign: false })] };
  const byTree = () =>
    toMarkdown(
      {
        type: "table",
        children: [["Title", "Commit", "Author"], ...rows].map((row) => ({
          type: "tableRow",
          children: row.map((value, at) => ({
            type: "tableCell",
            children: [{ type: at === 1 ? "inlineCode" : "text", value }],
          })),
        })),
      },
      options,
    );
  /** @type {(row: string) => string} */
  const loop = (row) => `${HEAD}{{#each rows}}${row}\n{{/each}}`;
  const ours = compile(Handlebars, md, loop("| {{[0]}} | `{{[1]}}` | {{[2]}} |"));
  const theirs = Handlebars.compile(loop("| {{{cell [0]}}} | {{{code [1]}}} | {{{cell [2]}}} |"));
  const helpers = { cell: md.cell.bind(md), code: md.codeCell.bind(md) };
  compare(`100 rows against mdast, ${language}`, byTemplate, byTree);
  compare(`100 rows, nested in a page, ${language}`, byTemplate, byHand);
  compare(
    `100 rows in Handlebars, ${language}`,
    () => ours({ rows }),
    () => theirs({ rows }, { helpers }),
  );
};

for (const language of ["English", "Chinese"]) {
  const [short, long] = [VALUES[`${language} title`], VALUES[`${language} paragraph`]];
  text(`short ${language}`, short, 50);
  text(`long ${language}`, long.repeat(10_000 / long.length), 2);
  tables(language, short);
}
const one = VALUES["English paragraph"].repeat(1e6 / VALUES["English paragraph"].length);
const ten = one.repeat(10);
compare(
  "10 MB against 1 MB",
  () => String(md.format`- ${ten}`),
  () => String(md.format`- ${one}`),
);
