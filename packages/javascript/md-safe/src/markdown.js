// A template's text and its values, kept apart until a string is needed.

import { asText, call } from "./engine.js";

/**
 * What a part is, as `wasm.rs` reads it: the program's own Markdown, a value, a title, lines, a body,
 * or text with marks. `f` is a fragment.
 * @typedef {"o" | "v" | "t" | "l" | "b" | "m" | "f"} Kind
 * @typedef {{ kind: Kind, content: string | Markdown }} Part
 * @typedef {{ parts: Part[], target?: string, source?: string }} State
 */

// A program may load both module forms, and so two classes of this name.
const STATE = Symbol.for("md-safe.Markdown");

/** Markdown that a template or a table does not escape again. It converts to a string. */
export class Markdown {
  /** @param {string | Markdown} source Markdown that you trust, such as `md.link(label, url)`. */
  constructor(source) {
    const trusted = () => ({ parts: [{ kind: "o", content: asText(source) }] });
    /** @type {any} */ (this)[STATE] = isMarkdown(source) ? stateOf(source) : trusted();
  }

  /** Throws a `RangeError` if a value stands where none can be made safe. */
  get source() {
    const state = stateOf(this);
    state.source ??= state.target ? run("render", state.target, this) : `${state.parts[0].content}`;
    return state.source;
  }

  toString() {
    return this.source;
  }

  toJSON() {
    return this.source;
  }
}

/** @type {(markdown: Markdown) => State} */
export const stateOf = (markdown) => /** @type {any} */ (markdown)[STATE];

/** @type {(value: unknown) => value is Markdown} */
export const isMarkdown = (value) => typeof value === "object" && value !== null && STATE in value;

/** @type {(target: string, parts: Part[]) => Markdown} */
export const fragment = (target, parts) => {
  const markdown = Object.create(Markdown.prototype);
  markdown[STATE] = { parts, target };
  return markdown;
};

/** @type {(value: unknown) => Part} */
export const hole = (value) =>
  isMarkdown(value) ? { kind: "f", content: value } : { kind: "v", content: asText(value) };

/**
 * Visits the parts of every nested fragment in order. A loop can nest them deeper than the stack.
 * @type {(markdown: Markdown, visit: (kind: Kind, content: string) => void) => void}
 */
export const forEachPart = (markdown, visit) => {
  const pending = [hole(markdown)];
  for (let part = pending.pop(); part; part = pending.pop()) {
    if (typeof part.content === "string") visit(part.kind, part.content);
    else {
      const { parts } = stateOf(part.content);
      for (let at = parts.length - 1; at >= 0; at--) pending.push(parts[at]);
    }
  }
};

/** @type {(step: "render" | "mark", target: string, markdown: Markdown) => string} */
export const run = (step, target, markdown) => {
  const strings = [step, target];
  forEachPart(markdown, (kind, content) => strings.push(kind, content));
  return call(strings)[0];
};
