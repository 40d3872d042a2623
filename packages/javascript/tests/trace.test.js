import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { transformSync } from "esbuild";
import { check } from "md-gate";
import { Escaper } from "md-safe";

const md = new Escaper("github");
const samples = [{ note: "fine", state: "open", code: 200, draft: false, locked: false }];
const line = (it, isRaw) => `Note ${isRaw ? it.note : md.text(it.note)}.\n`;
const reportOf = (render) =>
  check(render, { samples }).then(
    () => "passed",
    (error) => error.message,
  );

class Card {
  #it;
  constructor(it) {
    this.#it = it;
  }
  get isLate() {
    return this.#it.code === 408;
  }
  render() {
    return line(this.#it, this.isLate);
  }
}
class Wide extends Card {
  render() {
    return `# Wide\n\n${super.render()}`;
  }
}
class Frozen {
  lines = [];
  constructor(it) {
    this.lines.push(line(it, it.code === 418));
    Object.freeze(this);
  }
}
function* parts(it) {
  yield line(it, it.code < 0);
}
const above = (limit) => (it) => line(it, it.code > limit);
const WRITERS = { open: (it) => line(it, false), parked: (it) => line(it, true) };

for (const [name, render] of Object.entries({
  "two flags": (it) => line(it, it.draft && it.locked),
  "a pattern": (it) => line(it, /^v\d+\.\d+/.test(it.state)),
  "a table": (it) => (Object.hasOwn(WRITERS, it.state) ? WRITERS[it.state] : WRITERS.open)(it),
  "a key that the sample lacks": (it) => line(it, it.error?.message),
  "a key of a copy": (it) => {
    const { extra } = { lang: "en", ...it };
    return line(it, extra);
  },
  "a clone": (it) => line(it, structuredClone(it).code === 204),
  "a getter and `super`": (it) => new Wide(it).render(),
  "a constructor": (it) => new Frozen(it).lines.join(""),
  "a generator": (it) => [...parts(it)].join(""),
  "a bound closure": above(1234).bind(null),
  "a caller that is not traced": (it) => Reflect.apply(above(4321), null, [it]),
})) {
  test(`a raw write is found behind ${name}`, async () => {
    assert.match(await reportOf(render), /field `note`.*look at: \S*trace\.test\.js:13\b/s);
  });
}

test("two async checks at once each get their own trace, and leave no global", async () => {
  const globals = Reflect.ownKeys(globalThis).filter((key) => typeof key === "string");
  const shared = async (it, code) => {
    await setImmediate();
    return line(it, it.code === code);
  };
  const reports = await Promise.all([404, 503].map((code) => reportOf((it) => shared(it, code))));
  assert.match(reports[0], /when: code = 404\n/);
  assert.match(reports[1], /when: code = 503\n/);
  assert.deepEqual(Object.getOwnPropertyNames(globalThis), globals);
});

const run = (files, args, env = {}) => {
  const cwd = resolve(mkdtempSync("project-"));
  for (const [name, text] of Object.entries({ "package.json": "{}", ...files })) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const { NODE_TEST_CONTEXT: _, ...inherited } = process.env;
  const options = { cwd, env: { ...inherited, NO_COLOR: "1", ...env }, encoding: "utf8" };
  const { stdout, stderr } = spawnSync(process.execPath, args, options);
  return { cwd, output: stdout + stderr };
};

const WRITES = [
  "return it.note;",
  "lines.push({ text: it.size });",
  "const count = lines.push(it.note);",
  "it.tags.forEach(add);",
  "addNote();",
  "changelog.error(it.note);",
  "return md.text(it.note);",
];
const WRITES_NOTHING = [
  "return Promise.reject(it.note);",
  "const path = it.note + '.js'; require(path);",
  "return ICONS[it.note];",
  "lines.push(it.note.length + ' more');",
  "if (it.code > 3) lines.push(it.code + ' in all');",
  "const why = 'bad ' + it.note; console.error(why);",
  "lines.push(it.note); throw new Error(it.note);",
  "fail(it.note);",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is source text.
  "lines.push(md.format`a ${it.note}`);",
  "cached ??= changelog.load(it.note);",
  "return it.note; /* c8 ignore next */",
];

test("a function may return what a template gives", async () => {
  assert.equal(await reportOf((it) => md.format`Note ${it.note}.`), "passed");
});

test("only code that would write a value is unreached", () => {
  const arms = [...WRITES, ...WRITES_NOTHING].map((it, n) => `if (process.env.NO${n}) { ${it} }`);
  const source = `import { check } from "md-gate";
    import { Escaper } from "md-safe";
    const md = new Escaper("github"), ICONS = { a: "+" };
    const fail = (why) => { throw new Error(why); };
    let cached;
    const render = (it, changelog = undefined) => {
      const lines = ["Note " + md.text(it.note) + "."];
      const add = (tag) => lines.push(tag), addNote = () => { lines.push(it.note); };
      ${arms.join("\n")}
      return lines.join("");
    };
    await check((it) => render(it), { samples: [{ note: "a" }] })
      .catch((error) => console.log(error.message));`;
  const { output } = run({ "run.mjs": source }, ["run.mjs"]);
  const named = [...output.matchAll(/ = line: if \(.*?\) \{ (.*) \}$/gm)].map(([, it]) => it);
  assert.deepEqual(named, WRITES, output);
});

// Each pair has what comes before a branch that never runs, and the line in that branch.
const FROM_THE_INPUT = [
  ["", "return options.top + it.note;"],
  ["const code = btoa(encodeURI(it.note));", "return code;"],
  ["const late = it.tags.filter(isSet);", "return late.join('');"],
  ["const why = it.tags.find(isSet) ?? 'none';", "return why;"],
  ["const kept = ['a'], alias = kept; alias.push(it.note);", "return kept.at(-1);"],
  ["const style = { a: 'b' }; copyTo(it, style);", "return style.a;"],
  ["const card = new Card('a'); card.name(it.tags.find(isSet));", "return card.title;"],
  ["let last; for (last of [it.note, 1]);", "return 'A ' + last;"],
  ["let shown = [{ a: md.text(it.note) }]; lines.push(shown[0].a);", "shown = it.rows;"],
  ["", "return shown[0].a;"],
  ["", "return it.tags.filter(isSet).map((tag) => '- ' + tag).join('');"],
  ["", "return ICONS.get(it.note) ?? it.note;"],
  ["const rare = [], same = rare; same.push(...it.tags.filter(isSet));", "return rare.join();"],
  [
    "const deep = []; deep.push([]); const [inner] = deep; inner.push(it.tags.find(isSet));",
    "return deep.join();",
  ],
  ["const put = (key) => { lines.push(['x', it.note][key]); }; put(0);", "put(1);"],
  ["", "return Lists.map(it.tags, (tag) => '* ' + tag);"],
  ["const blank = new Card('a');", "blank.name('By ' + it.note);"],
];
const NOT_FROM_THE_INPUT = [
  ["", "return '# ' + options.top;"],
  ["", "return '# ' + footer;"],
  ["const path = join('views', options.view);", "return readFileSync(path, 'utf8');"],
  ["const title = options.top.trim();", "lines.push('# ' + title);"],
  ["", "return ICONS.get(it.note);"],
  ["const flags = []; flags.push('draft');", "return flags.join(', ');"],
  ["const again = () => { lines.push(md.text(it.note)); }; again();", "again();"],
  ["", "return [options.top].map((top) => '# ' + top).join('');"],
  ["const top = topOf(new Options());", "return '## ' + top;"],
  ["const { size } = it;", "return size + ' in all';"],
  ["let rows = it.rows; lines.push(...rows.map((x) => md.text(x.a)));", "rows = it.old;"],
  ["let wide = 1; lines.push(Math.max(wide, 3));", "wide = it.due;"],
  ["const named = new Card(it.note);", "named.name('By ' + options.top);"],
];

test("a write counts only if its value can come from the input", () => {
  const arms = [...FROM_THE_INPUT, ...NOT_FROM_THE_INPUT].map(
    ([before, it], n) => `${before}\nif (process.env.NO${n}) {\n${it}\n}`,
  );
  const source = `import { readFileSync } from "node:fs";
    import { join } from "node:path";
    import { check } from "md-gate";
    import { Escaper } from "md-safe";
    const md = new Escaper("github"), isSet = (name) => process.env[name] === "yes";
    const ICONS = new Map([["open", "+"]]), topOf = (options) => options.top ?? "";
    class Options {}
    const Lists = { map: (list, each) => list.map(each).join('') };
    class Card {
      constructor(title) { this.title = title; }
      name(title) { this.title = title; }
    }
    const copyTo = (it, style) => { for (const key in style) style[key] = it.tags.find(isSet); };
    const body = (it, options, footer = "") => {
      const lines = ["Note " + md.text(it.note) + "."];
      ${arms.join("\n")}
      return lines.join(" ") + " end";
    };
    const samples = [{ note: "fine", tags: ["bug"], size: 2, rows: [{ a: "one" }] }];
    const fixed = { options: { top: "", view: "a" } };
    await check((it, options) => body((it = { ...it }), { ...options }), { samples, fixed })
      .catch((error) => console.log(error.message));`;
  const { output } = run({ "run.mjs": source }, ["run.mjs"]);
  const named = [...output.matchAll(/ = line: (.*)/g)].map(([, it]) => it);
  assert.deepEqual(
    named,
    FROM_THE_INPUT.map(([, it]) => it),
    output,
  );
});

test("input that reaches the code through a mock counts", async (context) => {
  const client = { get: context.mock.fn() };
  const body = (path) => (process.env.NEVER_SET ? client.get(path) : "Nothing");
  const report = await reportOf((it) => {
    context.mock.method(client, "get", () => it.note);
    return body("/note");
  });
  assert.match(report, /line: const body/);
});

test("a value that was a number counts once a later input makes it text", async () => {
  const report = await reportOf((it) => {
    const size = it.code === 7 ? it.note : 0;
    if (process.env.NEVER_SET) return `${size} in all`;
    return `Note ${md.text(it.note)}.`;
  });
  assert.match(report, /line: .* in all/);
});

test("a parameter that an installed function is not given is no input", () => {
  const files = {
    "node_modules/far/index.js": `function tail(it) {
        const end = arguments.length > 1 ? arguments[1] : ".";
        return process.env.NEVER_SET ? arguments[0].note : end;
      }
      exports.far = (it, options) => {
        if (options) return options.top;
        return it.note + tail(it);
      };`,
    "run.mjs": `import { check } from "md-gate";
      import { far } from "far";
      await check(far, { samples: [{ note: "a" }] }).catch((error) => console.log(error.message));`,
  };
  const named = run(files, ["run.mjs"]).output.match(/(?<=error\[unreached\].*\n\s*--> .*:)\d+/g);
  assert.deepEqual(named, ["3"]);
});

test("a setting stays one under another name of its function", async () => {
  const signed = (it, by) => {
    if (process.env.NEVER_SET) return `By ${by}.`;
    return process.env.NOR_THIS ? it.note : `Note ${md.text(it.note)}.`;
  };
  const writers = { plain: signed };
  const named = async (render) => (await reportOf(render)).match(/(?<= = line: )\w+/g);
  assert.deepEqual(await named((it) => writers.plain(it, "me")), ["return"]);
  assert.deepEqual(await named((it) => writers.plain(it, it.state)), ["if", "return"]);
});

test("a setting of an object is no input", async () => {
  class Page {
    constructor(heading) {
      this.heading = heading;
    }
    render(it) {
      this.note = md.text(it.note);
      return this.heading ? `# ${this.heading}` : `Note ${this.note}.`;
    }
  }
  assert.equal(await reportOf((it) => new Page("").render(it)), "passed");
});

// The comment at the top and the type move the lines of the code that runs.
const PAGE = `/**
 * A page.
 */
import { Escaper } from "md-safe";
TYPE
const md = new Escaper("github");
export const page = async (run) => {
  if (run.code === 404) return \`Gone: \${run.note}.\`;
  if (process.env.NEVER_SET) {
    return \`Debug: \${run.note}.\`;
  }
  /* c8 ignore next */
  if (process.env.NOR_THIS) return run.note;
  return \`Note: \${md.text(run.note)}.\`;
};
`;
const GO = `const go = async () => {
  await page({ code: 1, note: "" });
  await check((run) => page(run), { samples: [{ code: 200, note: "a" }] })
    .catch((error) => console.log(error.message));
};`;
const IMPORTS = `import { check } from "md-gate";\nimport { page } from "./page";\n${GO}\n`;
const REQUIRES = `const { check } = require("md-gate"), { page } = require("./page");\n${GO}\n`;
const typed = PAGE.replace("TYPE", "type Run = { code: number, note: string };");
const common = PAGE.replace("TYPE", "")
  .replace(/import (.*) from (.*);/, "const $1 = require($2);")
  .replace("export const ", "exports.");
const tool = (path, ...args) => [resolve("node_modules", path), ...args];
const UNCOVERED = /page\.[jt]s *\|.*\| (9-)?10[-, ]/;

for (const [name, files, args, coverage] of [
  ["CommonJS", { "page.js": common, "run.js": `${REQUIRES}go();` }, ["run.js"]],
  ["tsx", { "page.ts": typed, "run.ts": `${IMPORTS}go();` }, tool("tsx/dist/cli.mjs", "run.ts")],
  [
    "Jest with coverage",
    { "page.js": common, "a.test.js": `${REQUIRES}test("a", go, 60000);` },
    tool("jest/bin/jest.js", "--coverage"),
    UNCOVERED,
  ],
  [
    "vitest with coverage",
    { "page.ts": typed, "a.test.ts": `${IMPORTS}test("a", go, 60000);` },
    tool("vitest/vitest.mjs", "run", "--globals", "--coverage"),
    UNCOVERED,
  ],
]) {
  test(`the source's own lines are named under ${name}`, () => {
    const { output } = run(files, args);
    assert.match(output, /look at: page\.[jt]s:8\n/);
    const unreached = output.match(/(?<=error\[unreached\].*\n\s*--> ).*/g);
    assert.match(String(unreached), /^page\.[jt]s:10$/);
    if (coverage) assert.match(output, coverage);
  });
}

test("node's own coverage keeps its blocks", () => {
  const files = { "page.js": common, "run.js": `${REQUIRES}go();` };
  const { cwd } = run(files, ["run.js"], { NODE_V8_COVERAGE: "counts" });
  const [name] = readdirSync(join(cwd, "counts"));
  const { result } = JSON.parse(readFileSync(join(cwd, "counts", name), "utf8"));
  const { ranges } = result.find((it) => it.url.endsWith("/page.js")).functions.at(-1);
  const missed = ranges.filter((it) => it.count === 0);
  assert.match(missed.map((it) => common.slice(it.startOffset, it.endOffset)).join(), /Debug/);
});

test("a module is followed when it is loaded late, or is too large to read ahead", () => {
  const files = {
    "far.mjs": `export const far = (it) => (it.code === 77 ? it.note : "none"); // ${"x".repeat(200_000)}`,
    "run.mjs": `import { check } from "md-gate";
      await check(async (it) => (await import("./far.mjs")).far(it), { samples: [{ code: 1, note: "a" }] });`,
  };
  assert.match(run(files, ["run.mjs"]).output, /field `note`.*when: code = 77/s);
});

test("an installed file under `sources` is followed through its source map", () => {
  const source = 'exports.far = (it) => it.code === 77 ? it.note : "none";';
  const options = { sourcemap: "inline", sourcefile: "far.ts", loader: "ts" };
  const files = {
    "node_modules/far/index.js": transformSync(source, options).code,
    "run.mjs": `import { check } from "md-gate";
      import { far } from "far";
      const sources = ["node_modules/far/index.js"];
      await check((it) => far(it), { samples: [{ code: 1, note: "a" }], sources });`,
  };
  assert.match(run(files, ["run.mjs"]).output, /field `note`.*when: code = 77/s);
});

test("a Handlebars template is named, and its helpers are followed", () => {
  const files = {
    "views/page.hbs": "# Page\n\nNote {{{note}}}. {{{more this}}}\n",
    "run.mjs": `import { readFileSync } from "node:fs";
      import Handlebars from "handlebars";
      import { check } from "md-gate";
      Handlebars.registerHelper("more", (it) => (it.code === 77 ? it.why : ""));
      const page = Handlebars.compile(readFileSync("views/page.hbs", "utf8"));
      await check((it) => page(it), { samples: [{ code: 1, note: "a" }] })
        .catch((error) => console.log(error.message));`,
  };
  const { output } = run(files, ["run.mjs"]);
  assert.match(output, /field `note`.*?look at: views.page\.hbs/s);
  assert.match(output, /field `why`/);
  assert.match(output, /fix: Compile the Handlebars template, as it is, with `compile/);
});

test("a callback in a long chain is named by the chain's start and its method", async () => {
  const render = (it) =>
    `Of ${[it.state]
      .filter(() => "MD_GATE_NEVER_SET" in process.env && "a long condition".length > 0)
      .map((state) => `- ${state}`)} ${md.text(it.note)}`;
  assert.match(await reportOf(render), /branch `\[it\.state\] … \.map\(…\)`/);
});
