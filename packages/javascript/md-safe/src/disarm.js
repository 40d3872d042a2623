// For text that is meant to be Markdown, such as a model's reply.

import { asCount, asText, call } from "./engine.js";
import { forEachPart, isMarkdown, stateOf } from "./markdown.js";

/**
 * @typedef {object} DisarmOptions
 * @property {import("./escaper.js").Target} [target] For a chat site, the result is in its syntax.
 * @property {boolean} [untrusted] Disarms links, autolinks, definitions and bare URLs too.
 * @property {readonly string[]} [allowOrigins] Links and images on these origins stay live.
 * @property {boolean} [quietMentions] Keeps `@channel` and any other `@name` from notifying.
 * @property {number} [maxInputSize] In bytes of UTF-8.
 * @property {number} [maxNesting]
 * @property {number} [maxTableCells]
 */

/** @typedef {{ text: string, disarmedLink: boolean, disarmedImage: boolean, toString(): string }} Disarmed */

/**
 * Puts every image, any HTML that could fetch, and each link to a scheme such as `javascript:` into
 * a code span. Past a limit it throws a `RangeError` that names it.
 * @type {(markdown: unknown, options?: DisarmOptions) => Disarmed}
 */
export const disarm = (markdown, options = {}) => {
  const [text, link, image] = call(["disarm", asText(markdown), ...settings(options)]);
  return {
    text,
    disarmedLink: link === "true",
    disarmedImage: image === "true",
    toString: () => text,
  };
};

/**
 * Posts of at most `maxChars` code points, each disarmed alone. If a link was disarmed, the last one
 * ends with `notice`. A chat site's template is split in that site's syntax.
 * @type {(markdown: unknown, maxChars: number, options?: DisarmOptions & { notice?: string }) => string[]}
 */
export const split = (markdown, maxChars, { notice, ...options } = {}) => {
  const [sizes, rest] = [[asCount(maxChars, "maxChars"), asText(notice)], settings(options)];
  const target = isMarkdown(markdown) && stateOf(markdown).target;
  if (!target) return call(["split", asText(markdown), ...sizes, ...rest]);
  /** @type {string[]} */
  const parts = [];
  forEachPart(markdown, (kind, content) => parts.push(kind, content));
  const lists = [rest, parts].flatMap((it) => [String(it.length), ...it]);
  return call(["splitPage", target, ...sizes, ...lists]);
};

/** @type {(options: DisarmOptions) => string[]} */
const settings = (options) => {
  const { target = "any", untrusted, quietMentions, allowOrigins = [], ...rest } = options;
  const { maxInputSize, maxNesting, maxTableCells, ...others } = rest;
  // A misspelt `untrusted` would leave links live.
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw new TypeError(`unknown option "${unknown}"`);
  if (!Array.isArray(allowOrigins)) throw new TypeError("allowOrigins has to be an array");
  const limits = Object.entries({ maxInputSize, maxNesting, maxTableCells });
  return [
    String(target),
    String(Boolean(untrusted)),
    String(Boolean(quietMentions)),
    ...limits.map(([name, max]) => (max === undefined ? "" : asCount(max, name))),
    ...allowOrigins.map(asText),
  ];
};
