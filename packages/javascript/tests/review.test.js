// A line that never ran is not reported if what its variables held shows that it is harmless.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check } from "md-gate";
import { Escaper, Markdown } from "md-safe";

const md = new Escaper("github");
// Under this name, the gate takes it for an escaper of the program's own.
const text = md.text.bind(md);
const samples = [{ name: "build", alias: "job", steps: [{ name: "lint" }] }];
const isRare = () => "MD_GATE_NEVER_SET" in process.env;

const unreached = async (render) => {
  const report = await check(render, { samples }).then(
    () => "",
    (error) => error.message,
  );
  assert.doesNotMatch(report, /error\[(?!unreached)/);
  return report;
};

const withFooter = ({ job, settings }) => {
  if (settings.footer) return `Job ${settings.footer}`;
  return `Job ${text(job.name)}`;
};

const padded = (cell) => {
  if (isRare()) return ` ${cell} `;
  return `${cell} `;
};

const nameOf = (job) => {
  if (isRare()) return job.alias;
  return job.name;
};

const stepsOf = (job) => {
  if (isRare()) return job.steps.slice(0, 1);
  return job.steps;
};

for (const [name, render] of Object.entries({
  "a setting beside the input": (job) =>
    withFooter(Object.fromEntries(Object.entries({ job, settings: { language: "english" } }))),
  "escaped before": (job) => `Job ${padded(text(job.name))}`,
  "escaped after": (job) => `Job ${text(nameOf(job))}`,
  "records that are only picked": (job) => `Steps ${stepsOf(job).map((it) => text(it.name))}`,
}))
  test(`a line that cannot put raw input on the page need not run: ${name}`, async () => {
    assert.equal(await unreached(render), "");
  });

const failures = (summary) => {
  if (summary.failed.length > 0) return `Failed: ${summary.failed[0]}`; // raw
  return "All passed.";
};

const labelOf = (job) => {
  if (isRare()) return new Markdown(job.alias); // raw
  return job.name;
};

const partsOf = (job) => {
  if (isRare()) return [job.name, job.alias]; // raw
  return [job.name];
};

const listed = (groups) => {
  if (isRare()) return Object.keys(groups).join(); // raw
  return Object.keys(groups)
    .map((it) => text(it))
    .join();
};

for (const [name, render] of Object.entries({
  "as a key": (job) => `Of ${listed({ [job.name]: "first" })}`,
  "escaped for another place": (job) => {
    const name = text(job.name);
    if (isRare()) return `Job [here](${name})`; // raw
    return `Job ${name}`;
  },
  "beside a fence": (job) => {
    const lines = String(md.fence(job.name)).split("\n");
    if (isRare()) lines.push(job.alias); // raw
    return lines.join("\n");
  },
  "behind a default": (job) => {
    const found = [job.alias].find(isRare) ?? "none";
    if (found !== "none") return `Found ${found}`; // raw
    return `Job ${text(job.name)}`;
  },
  "emptied by a filter": (job) =>
    `Job ${text(job.name)}. ${failures({ failed: [job.alias].filter(isRare), count: 1 })}`,
  "trusted among escaped": (job) => String(md.format`Job ${labelOf(job)}`),
  "another part of a record": (job) => {
    const [first, ...rest] = partsOf(job);
    return `Job ${text(first)} ${rest}`;
  },
}))
  test(`a line that can put raw input on the page is reported: ${name}`, async () => {
    assert.match(await unreached(render), /= line: .*\/\/ raw$/m);
  });

test("a callback in a long chain is named by the chain's start and its method", async () => {
  const render = (job) =>
    `Steps ${job.steps
      .filter(() => isRare() && "a condition that makes this chain a long one".length > 0)
      .map((it) => `- ${it.name}`)} of ${text(job.name)}`;
  assert.match(await unreached(render), /branch `job … \.map\(…\)`/);
});
