// The JSON Schema of a TypeScript type.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { folder } from "../folder.cjs";

/**
 * The compiler runs in a process of its own, out of reach of the test's mocks and of the tracer.
 * @type {(type: string, test: string) => object}
 */
export const schemaOfType = (type, test) => {
  const [, path, name] = /^(.+)#([^#]+)$/.exec(type) ?? [];
  if (!path || !name) throw new TypeError('`type` has to name a file and a type, as "job.ts#Job"');
  const places = [resolve(path), resolve(dirname(test), path)];
  const file = places.find((it) => existsSync(it));
  if (!file)
    throw new TypeError(
      `\`type\` names a file that is not there: ${[...new Set(places)].join(" or ")}`,
    );
  const script = join(folder, "..", "src", "inputs", "compile-type.js");
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [script, file, name], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (status === 0) return JSON.parse(stdout);
  throw new TypeError(`the type ${type} cannot be used: ${error?.message ?? stderr.trim()}`);
};
