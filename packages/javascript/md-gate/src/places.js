// Where a test and a function are in the source.
import { Inspector } from "./inspector.js";
import { pathOf, Source } from "./source.js";

/**
 * @typedef {{ file: string, line: number }} Place
 * @typedef {{ place: Place, script: string, owner: string | undefined }} Origin `script` is the file
 *   that runs, and `owner` a class or an object.
 */

/** @type {(callee: Function) => Place} */
export const callerOf = (callee) => {
  const holder = { stack: "" };
  Error.captureStackTrace(holder, callee);
  const [, file = "", line = "1"] = /at (?:.*? \()?(.*):(\d+):\d+\)?$/m.exec(holder.stack) ?? [];
  return { file: pathOf(file), line: Number(line) };
};

/** Only the inspector knows. @type {(render: Function) => Origin | undefined} */
export const originOf = (render) => {
  /** @type {Map<string, import("./inspector.js").Loaded>} */
  const scripts = new Map();
  const inspector = new Inspector((script) => scripts.set(script.scriptId, script));
  try {
    const given = inspector.handle(render);
    const target = inspector.slot(given, "TargetFunction") ?? given;
    const at = inspector.slot(target, "FunctionLocation")?.value;
    const script = at && scripts.get(at.scriptId);
    if (!script?.url) return undefined;
    const { scriptSource } = inspector.ask("Debugger.getScriptSource", { scriptId: at.scriptId });
    const lines = scriptSource.split("\n").slice(0, at.lineNumber + 1);
    lines.push(lines.pop().slice(0, at.columnNumber));
    // Two classes may inherit one method.
    const bound = inspector.slot(given, "BoundThis")?.className;
    const owner =
      bound && !["Object", "Function"].includes(bound) ? bound : ownerAfter(lines.join("\n"));
    const source = new Source(script);
    const unmapped = { file: source.file, line: at.lineNumber + 1 };
    const place = source.placeOf(at.lineNumber, at.columnNumber) ?? unmapped;
    return { place, script: source.file, owner };
  } finally {
    inspector.close();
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
