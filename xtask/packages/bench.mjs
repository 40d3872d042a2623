// As bench.py.
import { AssertionError } from "node:assert";
import { check } from "md-gate";
import { Escaper } from "md-safe";

const sample = Object.fromEntries(
  Array.from({ length: 12 }, (_, at) => [`field${at}`, `word ${at}`]),
);

/** @type {(name: string, cell: (value: string) => string) => Promise<void>} */
const measure = async (name, cell) => {
  let [calls, inside] = [0, 0];
  /** @param {Record<string, string>} data */
  const table = (data) => {
    const started = performance.now();
    const rows = Object.entries(data).map(([key, value]) => `| ${key} | ${cell(value)} |\n`);
    [calls, inside] = [calls + 1, inside + performance.now() - started];
    return `| Key | Value |\n|---|---|\n${rows.join("")}`;
  };
  const started = performance.now();
  await check(table, { samples: [sample] }).catch((/** @type {unknown} */ error) => {
    if (!(error instanceof AssertionError)) throw error;
  });
  const total = performance.now() - started;
  const [seconds, share] = [(total / 1000).toFixed(2), ((inside / total) * 100).toFixed()];
  console.log(`JavaScript, ${name}: ${seconds} s, ${calls} calls, ${share}% in them`);
};

const md = new Escaper("github");
await measure("escaped", (value) => md.cell(value));
await measure("raw", String);
