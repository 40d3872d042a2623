// Where a test and a function are in the source.
import { Session } from "node:inspector";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { runInThisContext } from "node:vm";

/** @typedef {{ file: string, line: number }} Place */

/** @type {(name: string) => string} */
const pathOf = (name) => resolve(name.startsWith("file:") ? fileURLToPath(name) : name);

/** @type {(callee: Function) => Place} */
export const callerOf = (callee) => {
  const holder = { stack: "" };
  Error.captureStackTrace(holder, callee);
  const [, file = "", line = "1"] = /at (?:.*? \()?(.*):(\d+):\d+\)?$/m.exec(holder.stack) ?? [];
  return { file: pathOf(file), line: Number(line) };
};

/**
 * Only the inspector knows. A session in its own thread answers at once, and opens no port.
 * @type {(render: Function) => Place | undefined}
 */
export const placeOf = (render) => {
  const key = "__mdGateRender";
  const session = new Session();
  /** @type {Map<string, string>} */
  const scripts = new Map();
  /** @type {{ scriptId: string, lineNumber: number } | undefined} */
  let location;
  session.on("Debugger.scriptParsed", ({ params }) => scripts.set(params.scriptId, params.url));
  session.connect();
  // Under Jest, `globalThis` is a sandbox's, where the inspector does not look.
  const main = runInThisContext("globalThis");
  Reflect.set(main, key, render);
  try {
    session.post("Debugger.enable");
    session.post("Runtime.evaluate", { expression: key }, (_, { result: { objectId = "" } }) => {
      session.post("Runtime.getProperties", { objectId }, (_, properties) => {
        const all = properties?.internalProperties;
        location = all?.find((it) => it.name === "[[FunctionLocation]]")?.value?.value;
      });
    });
  } finally {
    Reflect.deleteProperty(main, key);
    session.disconnect();
  }
  const url = location && scripts.get(location.scriptId);
  return location && url ? { file: pathOf(url), line: location.lineNumber + 1 } : undefined;
};
