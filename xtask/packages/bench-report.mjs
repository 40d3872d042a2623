// As bench_report.py: `bench-report.mjs raw|sound`.
import { readFileSync } from "node:fs";
import { check } from "md-gate";
import { Escaper } from "md-safe";

/**
 * @typedef {{name: string, command: string, owner: string, seconds: number, failed: boolean, log: string}} Job
 * @typedef {{title: string, branch: string, url: string, note: string, jobs: Job[]}} Run
 */

const md = new Escaper("github");
const isRaw = process.argv[2] === "raw";

/** @type {(text: TemplateStringsArray, ...values: any[]) => any} */
const fill = isRaw ? (text, ...values) => String.raw({ raw: text }, ...values) : md.format.bind(md);

/** @type {(parts: any[]) => any} */
const join = isRaw ? (parts) => parts.join("") : (parts) => md.join("", parts);

/** @type {(run: Run) => string} */
const report = (run) => {
  const rows = run.jobs.map(
    (it) => fill`| ${it.name} | \`${it.command}\` | ${it.owner} | ${it.seconds} s |\n`,
  );
  const logs = run.jobs
    .filter((it) => it.failed)
    .map((it) => fill`\n### Log of ${it.name}\n\n\`\`\`\n${it.log}\n\`\`\`\n`);
  const page = fill`## Run: ${run.title}\n\n- Branch: \`${run.branch}\`\n- [Pipeline](${run.url})
\n> Note: ${run.note}\n\n| Job | Command | Owner | Time |\n|---|---|---|--:|\n${join(rows)}${join(logs)}`;
  return String(page);
};

await check(report, { samples: [JSON.parse(readFileSync("run.json", "utf8"))] });
