// Where a test and a function are in the source.
import { Session } from "node:inspector";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { runInThisContext } from "node:vm";

/**
 * @typedef {{ file: string, line: number }} Place
 * @typedef {{ place: Place, owner: string | undefined }} Origin `owner` is a class or an object.
 */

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
 * @type {(render: Function) => Origin | undefined}
 */
export const originOf = (render) => {
  const key = "__mdGateRender";
  const session = new Session();
  /** @type {(method: string, params?: object) => any} */
  const ask = (method, params = {}) => {
    let answer;
    session.post(method, params, (_, result) => {
      answer = result;
    });
    return answer;
  };
  /** @type {(object: { objectId?: string } | undefined, name: string) => any} */
  const slot = (object, name) => {
    /** @type {{ name: string, value: unknown }[] | undefined} */
    const all = ask("Runtime.getProperties", { objectId: object?.objectId })?.internalProperties;
    return all?.find((it) => it.name === `[[${name}]]`)?.value;
  };
  /** @type {Map<string, string>} */
  const scripts = new Map();
  session.on("Debugger.scriptParsed", ({ params }) => scripts.set(params.scriptId, params.url));
  session.connect();
  // Under Jest, `globalThis` is a sandbox's, where the inspector does not look.
  const main = runInThisContext("globalThis");
  Reflect.set(main, key, render);
  try {
    ask("Debugger.enable");
    const given = ask("Runtime.evaluate", { expression: key })?.result;
    const at = slot(slot(given, "TargetFunction") ?? given, "FunctionLocation")?.value;
    const url = at && scripts.get(at.scriptId);
    if (!url) return undefined;
    const { scriptSource } = ask("Debugger.getScriptSource", { scriptId: at.scriptId });
    const lines = scriptSource.split("\n").slice(0, at.lineNumber + 1);
    lines.push(lines.pop().slice(0, at.columnNumber));
    // Two classes may inherit one method.
    const bound = slot(given, "BoundThis")?.className;
    const owner =
      bound && !["Object", "Function"].includes(bound) ? bound : ownerAfter(lines.join("\n"));
    return { place: { file: pathOf(url), line: at.lineNumber + 1 }, owner };
  } finally {
    Reflect.deleteProperty(main, key);
    session.disconnect();
  }
};

const STRING_OR_COMMENT =
  /\/\/.*|\/\*[\s\S]*?\*\/|\\.|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`/g;
const OWNER = /\bclass\s+(?!extends\b)([\w$]+)[^{};]*$|([\w$]+)\s*[=:]\s*(?:class\b[^{};]*)?$/;

/**
 * The class or object whose brace is still open after `source`. A function does not know it.
 * @type {(source: string) => string | undefined}
 */
const ownerAfter = (source) => {
  const code = source.replace(STRING_OR_COMMENT, "");
  const open = [];
  for (const { 0: brace, index = 0 } of code.matchAll(/[{}]/g)) {
    if (brace === "{") open.push(index);
    else open.pop();
  }
  const end = open.at(-1) ?? 0;
  const [, className, variable] = OWNER.exec(code.slice(Math.max(0, end - 200), end)) ?? [];
  return className ?? variable;
};
