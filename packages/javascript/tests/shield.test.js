// Beside md-safe, a line that never ran is reported only if its value has another way to the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check } from "md-gate";
import { Escaper, Markdown } from "md-safe";

const md = new Escaper("github");
const samples = [{ name: "build", alias: "job", steps: [{ name: "lint" }] }];
const notes = [];
const isRare = () => "MD_GATE_NEVER_SET" in process.env;

const unreached = async (render) => {
  const report = await check(render, { samples }).then(
    () => "",
    (error) => error.message,
  );
  assert.doesNotMatch(report, /error\[(?!unreached)/);
  return [...report.matchAll(/= line: (.*)/g)].map((it) => it[1]);
};

const nameOf = (job) => {
  if (isRare()) return `${job.alias}/${job.name}`;
  return job.name;
};

const suffixOf = (job) => {
  if (isRare()) return job.alias; // raw
  return "";
};

const parsed = (job) => {
  if (isRare()) return { name: job.name, kind: job.alias, count: 0 }; // raw
  return { name: job.name, kind: "plain", count: job.steps.length };
};

const addNote = (lines, job) => {
  if (isRare()) lines.push(job.alias); // raw
};

const titleOf = (it) => md.format`# ${it.name}`;

const addTitle = (add, label) => add(md.format`# ${label()}`);

class Page {
  constructor() {
    this.lines = [];
  }
  item(text) {
    this.lines.push(md.format`- ${text}`);
  }
  raw(text) {
    this.lines.push(text);
  }
  toString() {
    return this.lines.join("\n");
  }
}

for (const [name, render] of Object.entries({
  "from a helper": (job) => String(md.format`# ${nameOf(job)}`),
  "beside a count": (job) => {
    const { name, kind, count } = parsed(job);
    return `${md.format`# ${name} (${kind})`}\n\n${count} steps`;
  },
  "through a builder": (job) => {
    const page = new Page();
    let { steps } = job;
    if (isRare()) {
      steps = [...steps, { name: job.alias }];
      page.item(job.alias);
    }
    for (const step of steps) page.item(step.name);
    return page.toString();
  },
  "through an escaper": (job) => `# ${md.heading(nameOf(job))}`,
  "through callbacks": (job) =>
    [job]
      .map(nameOf)
      .map((it) => md.format`- ${it}`)
      .join("\n"),
  "through a closure": (job) => {
    const lines = [];
    const add = (line) => lines.push(line);
    const label = () => {
      if (isRare()) return job.alias;
      return job.name;
    };
    if (isRare()) add(md.format`- ${job.alias}`);
    addTitle(add, label);
    return lines.join("\n");
  },
  "from a function that has run": (job) => {
    const lines = [titleOf(job)];
    if (isRare()) lines.push(titleOf(job.steps[0]));
    return lines.join("\n");
  },
  joined: (job) => {
    if (isRare()) return String(md.join(", ", [job.name, job.alias]));
    return String(md.format`# ${job.name}`);
  },
}))
  test(`a line whose value only goes into md-safe need not run: ${name}`, async () => {
    assert.deepEqual(await unreached(render), []);
  });

for (const [name, render] of Object.entries({
  "after a template": (job) => md.format`# ${job.name}` + suffixOf(job),
  "as a member": (job) => {
    const { name, kind } = parsed(job);
    return `${md.format`# ${name}`} (${kind})`;
  },
  "by another name": (job) => {
    const page = new Page();
    page.item(job.name);
    const { lines } = page;
    if (isRare()) lines.push(job.alias); // raw
    return `${page}`;
  },
  "by a raw method": (job) => {
    const page = new Page();
    page.item(job.name);
    page.raw("");
    if (isRare()) page.raw(job.alias); // raw
    return page.toString();
  },
  "by a parameter": (job) => {
    const lines = [md.format`# ${job.name}`];
    addNote(lines, job);
    return lines.join("\n");
  },
  "by the module": (job) => {
    addNote(notes, job);
    return md.format`# ${job.name}\n` + notes.join("");
  },
  "as Markdown": (job) => String(md.format`# ${job.name}${new Markdown(suffixOf(job))}`),
  "by a table": (job) => md.format`# ${job.name}` + [suffixOf][0](job),
  "by a callback": (job) => md.format`# ${job.name}` + [job].map(suffixOf).join(""),
  "by a promise": (job) =>
    new Promise((resolve) => {
      resolve(suffixOf(job));
    }).then((it) => md.format`# ${job.name}` + it),
  "in place of a number": (job) => {
    let count = job.steps.length;
    if (isRare()) count = job.alias; // raw
    return `${md.format`# ${job.name}`} (${count})`;
  },
  "in place of a member": (job) => {
    const countOf = () => {
      if (isRare()) return job.alias; // raw
      return 0;
    };
    const totals = { failed: countOf() };
    return `${md.format`# ${job.name}`} (${totals.failed})`;
  },
  "by a method that is not traced": (job) => {
    const writers = [{ write: (it) => md.text(it) }, { write: (it) => it }];
    const texts = [job.name, suffixOf(job)];
    return `# ${writers.map((it, index) => it.write(texts[index])).join("")}`;
  },
  "by a function that a library calls": (job) => {
    const lines = [md.format`# ${job.name}`];
    const each = (items, take) => items.forEach(take);
    const add = (it) => lines.push(it);
    each([suffixOf(job)], add);
    return lines.join("");
  },
  "inside a template": (job) => {
    if (isRare()) return String(md.format`# ${new Markdown(job.alias)}`); // raw
    return String(md.format`# ${job.name}`);
  },
  "by the wrong escaper": (job) => {
    if (isRare()) return `| ${md.text(job.alias)} |`; // raw
    return String(md.format`# ${job.name}`);
  },
}))
  test(`a line whose value can get round md-safe is reported: ${name}`, async () => {
    const lines = await unreached(render);
    assert.equal(lines.length, 1);
    assert.match(lines[0], /\/\/ raw$/);
  });
