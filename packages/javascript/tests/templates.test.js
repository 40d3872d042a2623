import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import Handlebars from "handlebars";
import { check } from "md-gate";
import { disarm, Escaper, Markdown, split } from "md-safe";
import { compile } from "md-safe/handlebars";

const md = new Escaper("github");
const required = createRequire(import.meta.url);

test("the tag leaves harmless values as they are, and null is blank", () => {
  const page = md.format`${1}. **${"a b"}** #${12}${null} | ${"c".padEnd(3)} | ${"\ud800"}`;
  assert.equal(`${page}`, "1. **a b** #12 | c   | \ufffd");
  assert.equal(JSON.stringify({ page: md.format`*${"a"}*` }), '{"page":"*a*"}');
});

test("a fragment is written for its final place, however it got there", () => {
  const code = md.format`\`${"a|b"}\``;
  const other = new (required("md-safe").Escaper)("github");
  assert.equal(code.source, "`a|b`");
  assert.equal(`${other.format`| ${code} |`}`, "| `a\\|b` |");
  assert.equal(`${md.format`| ${new Markdown(code)} |`}`, "| `a\\|b` |");
  assert.equal(`${md.format`| ${md.join(", ", [code, "*c*"])} |`}`, "| `a\\|b`, \\*c\\* |");
  assert.equal(`${md.finish(`| ${md.mark(code)} | ${md.mark("c|d")} |`)}`, "| `a\\|b` | c\\|d |");
  assert.ok(md.table(["A"], [[code]]).endsWith("| `a\\|b` |\n\n"));
});

test("an empty item among fragments is a blank line", () => {
  const lines = [new Markdown("text"), "", new Markdown("---"), null, md.format`* ${"a"}`, "", ""];
  assert.equal(`${md.join("\n", lines)}`, "text\n\n---\n\n* a\n\n");
  assert.equal(`${md.format`- ${md.join("\n", ["a", "", "b"])}`}`, "- a\nb");
});

test("fragments nest deeper than the stack", () => {
  let page = md.format``;
  for (let count = 0; count < 50_000; count++) page = md.format`${page}- ${"a"}\n`;
  assert.ok(page.source === "- a\n".repeat(50_000));
});

test("a title, lines and a body keep what they are for", () => {
  assert.equal(`${md.format`- ${md.title("Fix `a` <b>")}`}`, "- Fix `a` \\<b>");
  assert.equal(`${md.format`| ${md.lines("a\nb")} |`}`, "| a<br>b |");
  assert.equal(`${md.format`> ${md.markdown("- *a*\n- b")}\n`}`, "> - *a*\n> - b\n");
});

test("a misuse is refused with its cause", () => {
  assert.throws(() => md.format("a"), /no parentheses/);
  assert.throws(() => md.join(["a"], ", "), /separator first/);
  assert.throws(() => md.join(", ", "ab"), /items is of type String/);
  assert.throws(() => `${md.format`<script>${"a"}</script>`}`, /script/);
  assert.throws(() => `${md.finish(md.mark("abc").slice(0, -1))}`, /mark/);
  assert.throws(() => compile(Handlebars, "{{a}}"), /an Escaper/);
});

const engine = () => {
  const made = Handlebars.create();
  made.registerPartial({
    code: "`{{this}}`",
    lines: "```\n{{v}}\n```\n",
    frame: "*a* {{> @partial-block}}",
  });
  made.registerHelper({
    shout: (text) => `${text} loud`,
    code: (text) => md.format`\`${text}\``,
    quoted(options) {
      return md.format`> a ${options.fn(this)}`;
    },
    section: (items, { fn, hash }) => `${hash.heading}\n\n${items.map((it) => fn(it)).join("\n")}`,
    trim(options) {
      return options.fn(this).trim();
    },
    html: (text) => new made.SafeString(`<b>${text}</b>`),
    echo: (text) => text,
    upper(options) {
      return options.fn(this).toUpperCase();
    },
  });
  return made;
};

const AWKWARD = [
  ...[
    "{{v}}",
    "{{{v}}}",
    "{{&v}}",
    "{{~v~}} z",
    "{{shout v}}",
    "{{shout (shout v)}}",
    "{{code v}}",
    "{{lookup this 'v'}}",
    "{{list.[0]}} {{list.length}} {{list}}",
    "{{late}}",
    "{{> code v}}",
    "{{> (echo 'code') v}}",
    "{{#> frame}}`{{v}}`{{/frame}}",
    "{{#*inline 'own'}}`{{v}}`{{/inline}}{{> own}}",
    "{{#each list as |it at|}}{{at}} `{{it}}` {{../v}} {{@root.v}} {{@index}}{{/each}}",
    "{{#each map}}{{@key}}{{/each}}",
    "{{#this.list}}{{.}}{{/this.list}}",
    "{{#with nothing}}{{else if v}}`{{v}}`{{else}}-{{/with}}",
    "{{^nothing}}{{v}}{{/nothing}}",
    "{{#each nulls}}{{this}}{{../v}}{{/each}}",
    "{{#trim}} `{{v}}` {{/trim}}",
    "\\{{v}} {{! note }}{{v}}",
  ].map((it) => `| A |\n|---|\n| x ${it} y |`),
  "{{#quoted}}`{{v}}`{{/quoted}}",
  "{{#section list heading='### All'}}- a {{this}}{{/section}}",
  "- a\n\n  {{> lines}}\n- b",
  "{{#if v}}\n  {{#each list}}\n- a {{this}}\n  {{/each}}\n{{/if}}\n\n{{v}}\n\nend",
];
const context = (v) => ({ v, list: [v], map: { [v]: 1 }, nulls: [null], late: () => v });

test("with a harmless value, Handlebars gives its own page", () => {
  for (const source of AWKWARD) {
    const plain = engine();
    plain.registerHelper("quoted", ({ fn }) => `> a ${fn(context("word"))}`);
    const expected = plain.compile(source, { noEscape: true })(context("word"));
    assert.equal(compile(engine(), md, source)(context("word")), expected, source);
  }
});

test("no awkward Handlebars template lets a value act", { timeout: 120_000 }, async () => {
  const pages = AWKWARD.map((source) => compile(engine(), md, source));
  const page = (values) =>
    pages.map((it, at) => it(context(values[`case${at}`]))).join("\n\n---\n\n");
  await check(page, { samples: [Object.fromEntries(pages.map((_, at) => [`case${at}`, "word"]))] });
});

test("what cannot be made safe is refused by name", () => {
  const made = engine();
  made.registerPartial("compiled", made.compile("{{v}}"));
  for (const [source, name] of [
    ["{{html v}}", "`html`"],
    ["{{#echo v}}{{/echo}}", "the helper `echo`"],
    ["{{#upper}}a{{/upper}}", "the helper `upper`"],
    ["{{#section list heading=v}}{{/section}}", "the helper `section`"],
    ["{{> compiled}}", "the partial `compiled`"],
  ]) {
    assert.throws(() => compile(made, md, source)(context("word")), new RegExp(name));
  }
});

test("compile keeps its options, and leaves other templates alone", () => {
  const made = engine();
  const page = required("md-safe/handlebars").compile(made, md, "{{> p}} {{own a}} {{b}}", {
    strict: true,
  });
  const runtime = { helpers: { own: (it) => it }, partials: { p: compile(made, md, "`{{a}}`") } };
  assert.equal(page({ a: "[", b: 0 }, runtime), "`[` \\[ 0");
  assert.throws(() => page({ a: "*" }, runtime), /"b" not defined/);
  assert.equal(made.compile("{{> code a}}")({ a: "<" }), "`&lt;`");
});

test("a chat site has its own syntax", () => {
  const md = new Escaper("discord");
  assert.equal(String(md.format`**${"a|b"}** <@${1}>`), "**a\\|b** <@1>");
  assert.equal(compile(Handlebars, md, "> {{a}}")({ a: "b\n# c" }).toString(), "> b\n> \\# c");
  assert.equal(disarm("*a*", { target: "discord" }).text, "_a_");
  const reply = `**${"word ".repeat(499)}end**`;
  const posts = split(reply, 10_000, { target: "discord" });
  assert.ok(
    posts.length === 2 && posts.every((it) => it.length <= 2000 && /^\*\*.*\*\*$/.test(it)),
  );
  assert.deepEqual(split(md.markdown(reply), 2000), posts);
  assert.throws(() => md.table(["a"], [["b"]]), /discord has no tables/);
});
