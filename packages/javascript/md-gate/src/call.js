// One call of the function, and what came of it.
import { clearTimeout, setTimeout } from "node:timers";
import { createContext, Script } from "node:vm";

/**
 * @typedef {{ markdown: string } | { rejected: string } | { crashed: string } | { hung: null }} Answer
 */

// Only a script's timeout stops a loop that never yields.
const CALL = new Script("call()");
const context = createContext({});
const HUNG = Symbol("hung");
// What a template of md-safe gives has this.
const MARKDOWN = Symbol.for("md-safe.Markdown");

/**
 * @param {Function} render
 * @param {unknown} data
 * @param {import("./inputs.js").Inputs} inputs
 * @param {number} limit In milliseconds.
 * @returns {Promise<Answer>}
 */
export const answer = async (render, data, { argumentsOf, rejects }, limit) => {
  try {
    const input = await argumentsOf(data);
    if ("refusal" in input) return { rejected: described(input.refusal) };
    const given = await within(limit, () => render(...input.list));
    const result = MARKDOWN in Object(given) ? String(given) : given;
    if (result === HUNG) return { hung: null };
    if (result === null) return { rejected: "it returned null" };
    if (typeof result !== "string")
      return { crashed: `it returned ${typeof result}, not a string` };
    if (result.isWellFormed()) return { markdown: result };
    return { crashed: "it returned half of a surrogate pair, which cannot be written as UTF-8" };
  } catch (error) {
    return failure(error, rejects);
  }
};

/**
 * What the test's own reader makes of `markdown`.
 * @param {import("./request.js").Reader} reader
 * @param {string} markdown
 * @param {number} limit In milliseconds.
 * @returns {Promise<Answer | { html: string } | { refused: string }>}
 */
export const read = async (reader, markdown, limit) => {
  try {
    const page = await within(limit, () => reader(markdown));
    if (page === HUNG) return { hung: null };
    if (typeof page === "string") return { html: page.toWellFormed() };
    const { refused } = Object(page);
    if (typeof refused === "string") return { refused: refused.toWellFormed() };
    return { crashed: `it returned ${typeof page}, not a string or { refused: string }` };
  } catch (error) {
    return failure(error, []);
  }
};

/** @type {(error: unknown, rejects: import("./inputs.js").Inputs["rejects"]) => Answer} */
const failure = (error, rejects) => {
  if (Object(error).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return { hung: null };
  if (rejects.some((kind) => error instanceof kind)) return { rejected: described(error) };
  return { crashed: `it threw ${described(error)}` };
};

/** @type {(limit: number, call: () => unknown) => Promise<unknown>} */
const within = async (limit, call) => {
  context.call = call;
  const result = CALL.runInContext(context, { timeout: limit, displayErrors: false });
  if (typeof result === "string") return result;
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  const overdue = new Promise((resolve) => {
    timer = setTimeout(resolve, limit, HUNG);
  });
  return Promise.race([result, overdue]).finally(() => clearTimeout(timer));
};

/** @type {(error: unknown) => string} */
const described = (error) => String(error).toWellFormed();
