// Every input that a function takes is filled, and with values that its type allows.
import assert from "node:assert/strict";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { check } from "md-gate";
import { Escaper } from "md-safe";
import { z } from "zod";
import * as mini from "zod/mini";
import { z as z3 } from "zod/v3";

const md = new Escaper("github");
const table = (...cells) =>
  `| A | B |\n|---|---|\n${cells.map((it) => `| ${it} | x |\n`).join("")}`;
const safe = (...cells) => table(...cells.map((it) => md.cell(it)));

const blames = (checked, ...fields) =>
  assert.rejects(checked, ({ message }) => {
    const found = new Set(
      [...message.matchAll(/(?<=`, )field `(.*?)`, table-cell/g)].map((it) => it[1]),
    );
    assert.deepEqual([...found].sort(), fields, message);
    return true;
  });

test("a parameter that nothing fills is refused by name", async () => {
  class Page {
    async row(title, /* , */ by = ",") {
      return table(title, by);
    }
  }
  for (const [render, name] of [
    [(title, author) => table(title, author), "author"],
    [(title, ...labels) => table(title, ...labels), "labels"],
    [(title, { mark } = {}) => table(title, mark), "{ mark }"],
    [new Page().row, "by"],
    [((title, author) => table(title, author)).bind(null), "2"],
  ]) {
    const refusal = ({ message }) => message.startsWith(`nothing fills the parameter \`${name}\``);
    await assert.rejects(check(render, { samples: ["Crash"] }), refusal);
  }
});

test("several parameters get a key each", async () => {
  const row = (title, by = "", ...labels) => table(md.cell(title), by, ...labels);
  const samples = [{ title: "Crash", by: "Ann", labels: ["bug"] }];
  await blames(check(row, { samples }), "by", "labels[]");
});

test("an argument can be held fixed", async () => {
  const row = (escaper, title, { mark, end = "" }) => table(escaper.cell(title), mark + end);
  const fixed = { escaper: md, mark: "**new**" };
  const samples = ["Crash"];
  await check(row, { samples, fixed: { ...fixed, end: undefined } });
  await assert.rejects(check(row, { samples, fixed }), /nothing fills the parameter `end`/);
  await assert.rejects(check(row, { samples, fixed: { mak: 1 } }), /`mak`, which is no parameter/);
});

test("what JSON loses of a sample is refused by name", async () => {
  class User {
    get login() {
      return "ann";
    }
  }
  for (const [sample, words] of [
    [{ user: new User() }, /`user` has the getter `login`/],
    [{ cause: new TypeError("no") }, /`cause` is an Error/],
    [new Error("no"), /a sample is an Error/],
    [{ link: () => "a" }, /`link` is a Function/],
  ]) {
    await assert.rejects(check(String, { samples: [sample] }), words);
  }
});

for (const [version, zod] of Object.entries({ 3: z3, 4: z })) {
  const loose = (shape) => zod.object(shape).passthrough();

  test(`zod ${version}: a tuple's rest and a loose object's keys are probed`, async () => {
    const tuple = zod.tuple([zod.number()]).rest(zod.string());
    await blames(
      check((it) => table(...it), { schema: tuple }),
      "[]",
    );
    const keys = ({ a, ...rest }) => table(md.cell(a), ...Object.keys(rest));
    await blames(check(keys, { schema: loose({ a: zod.string() }) }), "{key}");
    await check((it) => safe(it.a), { schema: loose({ a: zod.string() }), failUnresolved: true });
  });

  test(`zod ${version}: constrained values are valid, and still probed`, async () => {
    const tree = zod.lazy(() => zod.object({ leaf: zod.string(), next: tree.optional() }));
    const schema = zod.object({
      id: zod.string().uuid(),
      at: zod.string().datetime(),
      mail: zod.string().email(),
      url: zod.string().url(),
      sha: zod.string().length(40),
      file: zod.string().startsWith("src/").endsWith(".rs"),
      slug: zod.string().regex(/^[a-z]+(-[a-z]+)*$/),
      size: zod.number().int().gt(100).multipleOf(7),
      kind: zod.discriminatedUnion("is", [
        zod.object({ is: zod.literal("a") }),
        zod.object({ is: zod.literal("b") }),
      ]),
      notes: zod.record(zod.enum(["x", "y"]), zod.string().max(8).nullable()),
      tree,
    });
    const cells = (it) => [
      it.url,
      it.sha,
      it.file,
      it.notes.y ?? "none",
      it.tree.next?.leaf ?? "none",
    ];
    await check(
      (it) => `${table(it.id, it.at, it.slug, it.size)}\n${safe(it.mail, ...cells(it))}`,
      { schema },
    );
    const raw = check((it) => table(...cells(it)), { schema });
    await blames(raw, "file", "notes.y", "sha", "tree.next.leaf", "url");
  });
}

test("zod 3's dates and maps are real, and zod/mini converts", async () => {
  const schema = z3.object({ at: z3.date(), by: z3.map(z3.string(), z3.number()) });
  await blames(
    check((it) => table(it.at.getFullYear(), ...it.by.keys()), { schema }),
    "by[].0",
  );
  await blames(
    check((it) => table(it.a), { schema: mini.object({ a: mini.string() }) }),
    "a",
  );
});

const typed = (name) => {
  const folder = mkdtempSync("types-");
  const files = {
    "tsconfig.json":
      '{ "compilerOptions": { "types": [], "target": "es2020", "paths": { "@/*": ["./*"] } } }',
    "user.ts": "export interface User<T> { login: T; boss?: User<T> | null }",
    "job.ts": `import type { User } from "@/user";
      import type { Gone } from "./gone";
      enum State { Done = "done", Failed = "failed" }
      interface Job extends Pick<User<string>, "login"> {
        state: State; at: Date; error?: Error; tags: ReadonlySet<string>; owner: User<string>;
        env: Record<string, any>; pair: [number, ...string[]]; done?: () => void;
      }
      export class Lazy { get name(): string { return "" } }
      export interface Broken { it: Gone }`,
  };
  for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text);
  return { type: `${folder}/job.ts#${name}` };
};

test("a TypeScript type gives every field, with real instances", async () => {
  const job = (it) =>
    table(
      it.at.getFullYear(),
      it.state === "failed" ? it.login : "ok",
      it.error instanceof Error ? it.error.message : "none",
      it.owner.boss?.login ?? "none",
      ...it.tags.values(),
      ...Object.keys(it.env),
      ...it.pair,
    );
  const fields = ["env{key}", "error.message", "login", "owner.boss.login", "pair[]", "tags[]"];
  const sample = {
    login: "a",
    state: "done",
    at: new Date(0),
    tags: new Set(),
    error: new Error("no"),
  };
  await blames(
    check(job, {
      ...typed("Job"),
      samples: [{ ...sample, owner: { login: "b" }, env: {}, pair: [1] }],
    }),
    ...fields,
  );
});

test("a type that cannot be filled is refused with its cause", async () => {
  await assert.rejects(check(String, typed("Lazy")), /the getter `name`/);
  await assert.rejects(check(String, typed("Broken")), /`Gone` is not found/);
  await assert.rejects(check(String, typed("Jobs")), /has no type `Jobs`/);
  await assert.rejects(check(String, { type: "none.ts#Job" }), /not there: .*none\.ts/);
  await assert.rejects(check(String, { type: "Job" }), /as "job.ts#Job"/);
});
