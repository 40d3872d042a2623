// md-safe loads without an `await` wherever it is used.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";

const run = promisify(execFile);
const USE = 'new Escaper("github").cell("語|\\ud800")';
const EXPECTED = "語\\|\ufffd";

const bundled = (contents, options) =>
  buildSync({ stdin: { contents, resolveDir: "." }, bundle: true, write: false, ...options })
    .outputFiles[0].text;

test("bundled by esbuild, from either module form, for Node.js and for a browser", () => {
  for (const load of [
    'import { Escaper } from "md-safe"',
    'const { Escaper } = require("md-safe")',
  ]) {
    for (const platform of ["node", "browser"]) {
      const script = bundled(`${load}; globalThis.result = ${USE};`, { platform, minify: true });
      const globals = { TextEncoder, TextDecoder };
      runInNewContext(script, globals);
      assert.equal(globals.result, EXPECTED);
    }
  }
});

test("where no bytes may be compiled, the `workerd` condition gives an entry that compiles none", () => {
  const options = { conditions: ["workerd"], external: ["*.wasm"], format: "cjs" };
  const script = bundled(`import { Escaper } from "md-safe"; globalThis.result = ${USE};`, options);
  const require = (path) =>
    new WebAssembly.Module(readFileSync(`node_modules/md-safe/src/${path}`));
  const globals = { TextEncoder, TextDecoder, require };
  runInNewContext(script, globals, { contextCodeGeneration: { strings: false, wasm: false } });
  assert.equal(globals.result, EXPECTED);
});

test("under Jest's jsdom, which has no TextEncoder", async () => {
  const cwd = mkdtempSync(resolve("project-"));
  writeFileSync(join(cwd, "package.json"), "{}");
  writeFileSync(
    join(cwd, "a.test.js"),
    `const { Escaper } = require("md-safe");
    test("a", () => expect(${USE}).toBe(${JSON.stringify(EXPECTED)}));`,
  );
  await run(process.execPath, [resolve("node_modules/jest/bin/jest.js"), "--env=jsdom"], { cwd });
});

test("the types of both entries hold under TypeScript's old and new module rules", async () => {
  const cwd = mkdtempSync(resolve("project-"));
  writeFileSync(join(cwd, "package.json"), "{}");
  writeFileSync(
    join(cwd, "a.ts"),
    `import Handlebars from "handlebars";
    import { disarm, Escaper, type Markdown } from "md-safe";
    import { compile } from "md-safe/handlebars";
    const md = new Escaper("any");
    const page: Markdown = md.join(" ", [md.format\`\${disarm("a", { untrusted: true }).text}\`]);
    export const text: string = compile<{ page: Markdown }>(Handlebars, md, "{{page}}")({ page });
    // @ts-expect-error
    md.format("a");`,
  );
  const options = "--strict --noEmit --esModuleInterop --target es2020 --typeRoots . a.ts".split(
    " ",
  );
  const tsc = (module) =>
    run(
      process.execPath,
      [resolve("node_modules/typescript/bin/tsc"), "--module", module, ...options],
      { cwd },
    );
  await Promise.all(["commonjs", "nodenext"].map(tsc));
  // TypeScript refuses that name in a project that targets ES5.
  assert.doesNotMatch(readFileSync("node_modules/md-safe/cjs/escaper.d.ts", "utf8"), /#private/);
});

const hasChromium = await run("chromium", ["--version"]).catch(() => false);

test("in Chromium, with no bundler", { skip: !hasChromium }, async (t) => {
  const page = `<meta charset="utf-8"><body><script type="module">
    import { Escaper } from "/md-safe/src/index.js";
    document.body.textContent = ${USE};</script>`;
  const server = createServer(({ url }, response) => {
    const isScript = url.startsWith("/md-safe/");
    response.setHeader("content-type", isScript ? "text/javascript" : "text/html");
    response.end(isScript ? readFileSync(`node_modules${url}`) : page);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const quiet =
    "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
  const { stdout } = await run("chromium", [
    ...`--headless --disable-gpu ${quiet} --dump-dom`.split(" "),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    `--user-data-dir=${mkdtempSync(resolve("profile-"))}`,
    // As root, Chromium does not start with its sandbox.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    `http://127.0.0.1:${server.address().port}/`,
  ]);
  assert.ok(stdout.includes(`<body>${EXPECTED}</body>`), stdout);
});
