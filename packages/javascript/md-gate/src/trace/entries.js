// Which functions of a script are traced, and where a breakpoint catches each as it starts.
import { above, isFunction, within, withinFunction } from "./syntax.js";

/**
 * @typedef {import("./syntax.js").Node} Node
 * @typedef {import("./script.js").Script} Script
 */

const TELLS =
  /^(If|Switch|Try|For|While|DoWhile|Call|Tagged|TemplateLiteral|Binary|Logical|Conditional|Chain|AssignmentPattern|New)|Function/;

/** @type {(script: Script, isOwn: (file: string) => boolean) => Node[]} */
export const tracedIn = (script, isOwn) =>
  within(script.tree).filter((node) => {
    if (!isFunction(node) || above(node, isHelper) || !tells(node)) return false;
    const place = script.placeOf(node) ?? script.placeOf(node.body);
    return place && isOwn(place.file);
  });

/** A transpiler's, such as `var __awaiter`. @type {(node: Node) => boolean} */
const isHelper = ({ id, parent }) => parent?.kind === "var" && /^__[a-z]/.test(id.name ?? "");

/** Whether a trace of it would say anything. @type {(callable: Node) => boolean} */
const tells = (callable) =>
  withinFunction(callable)
    .slice(1)
    .some(({ type, computed }) => TELLS.test(type) || computed || type === "AssignmentExpression");

/** A constructor can only be traced once it has a `this`. @type {(callable: Node) => Node[] | undefined} */
export const afterSuper = ({ body }) => {
  const index = body.body?.findIndex?.(
    (/** @type {Node} */ it) => it.expression?.callee?.type === "Super",
  );
  return index >= 0 ? body.body.slice(index + 1) : undefined;
};

/**
 * The first place in it where V8 can stop.
 * @type {(callable: Node, script: Script, inspector: import("../inspector.js").Inspector) => import("node:inspector").Debugger.Location | undefined}
 */
export const entryOf = (callable, { loaded, source }, inspector) => {
  const rest = afterSuper(callable);
  const first = rest ? rest[0] : callable.body;
  if (!first) return undefined;
  /** @type {(at: { line: number, column: number }, back?: number) => object} */
  const location = ({ line, column }, back = 0) => ({
    scriptId: loaded.scriptId,
    lineNumber: loaded.startLine + line - 1,
    columnNumber: Math.max(0, column - back) + (line === 1 ? loaded.startColumn : 0),
  });
  // An arrow's body may start where another function does.
  const start = location(
    first.loc.start,
    callable.expression && source[first.start - 1] !== "\n" ? 1 : 0,
  );
  const range = { start, end: location(callable.loc.end), restrictToFunction: true };
  return inspector.ask("Debugger.getPossibleBreakpoints", range)?.locations[0];
};
