import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { check } from "md-gate";
import { Escaper } from "md-safe";
import { z } from "zod";

const raw = (issue) => table(issue.title);
const md = new Escaper("github");
const table = (cell) => `| Title |\n|---|\n| ${cell} |\n`;
const samples = [{ title: "Crash" }];

test("a raw cell fails with its place, and the fix that mends it", async () => {
  await assert.rejects(check(raw, { samples }), ({ message }) => {
    assert.match(message, /check\.test\.js:10\n = in: formatter `raw`, field `title`, table-cell/);
    assert.match(message, /`new Escaper\("github"\)\.cell\(value\)`/);
    return true;
  });
  await check((issue) => table(md.cell(issue.title)), { samples });
});

test("a zod schema gives its own output, and every branch", async () => {
  const schema = z.object({
    opened: z.iso.datetime().transform((text) => new Date(text)),
    state: z.enum(["open", "closed"]),
    reason: z.string(),
  });
  const card = async (it) =>
    table(`${it.opened.getFullYear()} ${it.state === "closed" ? it.reason : md.cell(it.reason)}`);
  await assert.rejects(check(card, { schema }), /field `reason`.*failed with 2 errors/s);
});

test("a literal of the source leads into its branch", async () => {
  const note = (it) => table(it.kind === "legacy-import" ? it.body : md.cell(it.body));
  await assert.rejects(check(note, { samples: [{ kind: "plain", body: "Hi" }] }), /field `body`/);
});

test("an error is a crash unless it is declared a rejection", async () => {
  const strict = ({ title }) => {
    if (title.includes("|")) throw new RangeError("no pipes");
    return table(md.cell(title));
  };
  await assert.rejects(check(strict, { samples }), /RangeError: no pipes/);
  await check(strict, { samples, rejects: [RangeError] });
});

test("a cut through an emoji is found", async () => {
  const cut = ({ title }) => table(md.cell(title).slice(0, 40));
  await assert.rejects(check(cut, { samples }), /md-safe's `clip`/);
});

test("bad options name their cause", async () => {
  await assert.rejects(check(raw), /needs `samples` or a `schema`/);
  await assert.rejects(check(raw, { samples: samples[0] }), /`samples` has to be an array/);
  await assert.rejects(check(raw, { samples, inlin: {} }), /unknown field `inlin`/);
  await assert.rejects(check(raw, { samples: [{ at: new Date() }] }), /`at` is a Date/);
  await assert.rejects(
    check(() => {}, { samples }),
    /it returned undefined/,
  );
});

const projectWith = (files) => {
  const cwd = mkdtempSync("project-");
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const { NODE_TEST_CONTEXT: _, ...inherited } = process.env;
  const node = (args, env) =>
    spawnSync(process.execPath, args, { cwd, env: { ...inherited, ...env }, encoding: "utf8" });
  return { cwd, node };
};

test("init writes a test whose faults the baseline can accept", () => {
  const { cwd, node } = projectWith({ "package.json": "{}" });
  assert.equal(node([resolve("node_modules/md-gate/src/command.js"), "init"]).status, 0);
  const run = ["--test", "test/markdown.test.mjs"];
  assert.equal(node(run).status, 0);

  const file = join(cwd, run[1]);
  writeFileSync(
    file,
    readFileSync(file, "utf8").replace("md.table", 'title + "\\n\\n" + md.table'),
  );
  assert.match(node(run).stdout, /--> test\/markdown\.test\.mjs:8/);
  assert.equal(node(run, { MD_GATE: "update-baseline" }).status, 0);
  assert.match(readFileSync(join(cwd, "md-gate-baseline.json"), "utf8"), /issueTable/);
  assert.equal(node(run).status, 0);
});

for (const hang of ["for (;;);", "return new Promise(() => {});"]) {
  test(`a hang is a finding: ${hang}`, () => {
    const { node } = projectWith({
      "md-gate.toml": "[limits]\nrender_ms = 300\n",
      "run.mjs": `import { check } from "md-gate";
        await check((it) => { if (it.a === "") { ${hang} } return it.a; }, { samples: [{ a: "b" }] });`,
    });
    assert.match(node(["run.mjs"]).stderr, /it did not return in time/);
  });
}
