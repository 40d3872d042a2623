import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { check } from "md-gate";
import { Escaper } from "md-safe";
import { z } from "zod";

const raw = (issue) => table(issue.title);
const md = new Escaper("github");
const table = (cell) => `| Title |\n|---|\n| ${cell} |\n`;
const samples = [{ title: "Crash" }];

test("a raw cell fails with its place, and the fix that mends it", async () => {
  await assert.rejects(check(raw, { samples }), ({ message }) => {
    assert.match(message, /check\.test\.js:12\n = in: formatter `raw`, field `title`, table-cell/);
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
  await assert.rejects(check(card, { schema }), /field `reason`.*failed with 1 error /s);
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
  await assert.rejects(check(raw), /needs `samples`, a `schema` or a `type`/);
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

test("both packages work under Jest's default config", () => {
  const { node } = projectWith({
    "package.json": "{}",
    "note.js": `const md = new (require("md-safe").Escaper)("github");
      exports.note = (it) => "- " + (it.kind === "legacy-import" ? it.body : md.text(it.body));`,
    "note.test.js": `const { check } = require("md-gate"), { note } = require("./note.js");
      const samples = [{ kind: "plain", body: "Hi" }];
      test("note", () => expect(check(note, { samples })).rejects.toThrow(/note\\.js:.*field .body/s), 60000);`,
  });
  const { status, stderr } = node([resolve("node_modules/jest/bin/jest.js")]);
  assert.equal(status, 0, stderr);
});

test("both packages compile and load under TypeScript's `module: commonjs`", () => {
  const { node } = projectWith({
    "package.json": "{}",
    "use.ts": `import { check } from "md-gate";
      import { Escaper } from "md-safe";
      interface Row { a: number }
      const rows: Row[] = [{ a: 1 }];
      console.log(typeof check, new Escaper("github").table(["a"], rows));`,
  });
  const options = "--strict --module commonjs --target es2020 --typeRoots . use.ts".split(" ");
  assert.equal(node([resolve("node_modules/typescript/bin/tsc"), ...options]).stdout, "");
  assert.match(node(["use.js"]).stdout, /^function \| a \|/);
});

for (const signal of process.platform === "win32" ? [] : ["SIGTERM", "SIGINT", "SIGHUP"]) {
  test(`${signal} to the command ends what it started`, { timeout: 30_000 }, async () => {
    const { cwd } = projectWith({
      "a.json": '{ "a": "b" }',
      "md-gate.toml": `[[command]]\nname = "a"\nsamples = ["a.json"]
        run = ["sh", "-c", "echo $PPID $$ >new; mv new pids; exec sleep 20"]`,
    });
    const args = [resolve("node_modules/md-gate/src/command.js"), "check", "--allow-exec"];
    const command = spawn(process.execPath, args, { cwd, stdio: "ignore" });
    while (!existsSync(join(cwd, "pids"))) await setTimeout(20);
    command.kill(signal);
    await once(command, "exit");
    assert.notEqual(command.exitCode, 0);
    const pids = readFileSync(join(cwd, "pids"), "utf8").trim().replace(" ", ",");
    // A process that has ended is in state Z until it is collected.
    const running = () =>
      `${spawnSync("ps", ["-o", "stat=", "-p", pids]).stdout}`.match(/^\s*[A-Y]/m);
    for (let tries = 0; tries < 50 && running(); tries++) await setTimeout(20);
    assert.equal(running(), null);
  });
}

test("null is a rejection", async () => {
  await check(({ title }) => (title.trim() ? table(md.cell(title)) : null), { samples });
});

const body = `{ return \`| A |\\n|---|\\n| \${it.title} |\\n\`; }`;
const withNamesakes = () => {
  const { cwd, node } = projectWith({
    "md-gate.toml": "",
    "issue.mjs": `export function render(it) ${body}`,
    "release.mjs": `export function render(it) ${body}`,
  });
  const run = (checked, MD_GATE = "") => {
    const source = `import { check } from "md-gate";
      import * as issue from "./issue.mjs";
      import * as release from "./release.mjs";
      class Issue { open() { return "{"; } render(it) ${body} }
      class Release extends Object { render(it) ${body} }
      class Draft extends Issue {}
      const tag = { render: (it) => ${body} }, note = { render(it) ${body} };
      for (const it of [${checked}]) await check(it, { samples: [{ title: "a" }] });`;
    writeFileSync(join(cwd, "run.mjs"), source);
    return node(["run.mjs"], { MD_GATE });
  };
  return { cwd, run };
};

for (const [one, other, name] of [
  ["new Issue().render", "new Release().render", "Release.render"],
  [
    "Issue.prototype.render.bind(new Issue())",
    "new Draft().render.bind(new Draft())",
    "Draft.render",
  ],
  ["tag.render", "note.render", "note.render"],
  ["issue.render", "release.render", "render"],
]) {
  test(`${one} and ${other} have their own entries`, () => {
    const { run } = withNamesakes();
    assert.equal(run([one], "update-baseline").status, 0);
    assert.match(run([other]).stderr, new RegExp(`formatter \`${name}\`, field`));
    assert.equal(run([other], "update-baseline").status, 0);
    assert.equal(run([one, other]).status, 0);
  });
}

test("two checks cannot share the entries of one name", () => {
  const { run } = withNamesakes();
  const done = run(["(it) => issue.render(it)", "(it) => release.render(it)"], "update-baseline");
  assert.match(done.stderr, /is called `run.mjs` too/);
});

test("the first release's name of a method still holds", () => {
  const { cwd, run } = withNamesakes();
  const accepted = [{ rule: "control-char" }, { field: "title", rule: "live-image" }];
  for (const [formatter, checked] of [
    ["render", "new Issue().render"],
    ["bound render", "new Issue().render.bind(new Issue())"],
  ]) {
    const baseline = { version: 2, accepted: accepted.map((it) => ({ formatter, ...it })) };
    writeFileSync(join(cwd, "md-gate-baseline.json"), JSON.stringify(baseline));
    assert.equal(run([checked]).status, 0);
  }
});

test("a check that runs out of calls is no pass", async () => {
  const sound = (issue) => table(md.cell(issue.title));
  await assert.rejects(check(sound, { samples, calls: 20 }), /its budget ran out after 20 calls/);
});

for (const [runner, command, start] of [
  ["node:test", ["--test"], 'const { test } = require("node:test");'],
  ["Jest", [resolve("node_modules/jest/bin/jest.js")], ""],
  ["vitest", [resolve("node_modules/vitest/vitest.mjs"), "run", "--globals"], ""],
]) {
  test(`${runner} shows what a passing test left unchecked`, () => {
    const { node } = projectWith({
      "package.json": "{}",
      "a.test.js": `${start} const { check } = require("md-gate");
        const md = new (require("md-safe").Escaper)("github"), schema = { maxLenght: 3 };
        test("a", () => check((it) => "By " + md.text(it) + ".", { schema }), 60000);`,
    });
    const { status, stdout, stderr } = node(command);
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout + stderr, /`maxLenght` is not read/);
  });
}
