// What the variables held in the calls whose input had marks.
import { types } from "node:util";
import { follow, isPlain, keysOf, kindsOf, MOST_PARTS, partsOf } from "./values.js";

/**
 * What a value has in it. `raw` is input that nothing has escaped yet, and that something does before
 * the page. `whole` is a string of the input and no more, which gets to the page as it is, as in a fence.
 * `input` is any other that may be unescaped. `own` is the program's own text.
 * @typedef {"raw" | "whole" | "input" | "escaped" | "markdown" | "own" | "number" | "empty" | "hidden"} Kind
 * @typedef {import("./syntax.js").Node} Node
 * @typedef {{ values: Map<Node, unknown[]>, texts: Texts }} Call
 */

const MARKDOWN = Symbol.for("md-safe.Markdown");
/** The tag or the code span of the marks, as it was given. */
const RAW_MARK = String.raw`\S{0,30}?(?<!\\)(<t>|\x60q\x60)`;
const WORD = /\p{L}[\p{L}\d]{2,}/gu;

/** Tells the kind of a string, by the input and the page of one call. */
class Texts {
  /** @type {Map<string, Kind>} */
  #known = new Map();
  /** The two markers of each string that has marks. @type {[head: string, tail: string][]} */
  #marked = [];
  /** The words of the other strings. @type {string[]} */
  #unmarked = [];
  /** Those of all. @type {string[]} */
  #words = [];
  #texts;
  #marks;
  #page;

  /** @param {unknown} input @param {string} marks @param {string} page */
  constructor(input, marks, page) {
    this.#marks = marks.toLowerCase();
    this.#page = page.toLowerCase();
    const parts = partsOf(input, Infinity);
    const all = [...parts.filter((it) => typeof it === "string"), ...keysIn(parts)];
    /** The keys of the input that are no data. */
    this.names = new Set(keysIn(parts).filter((it) => !it.includes(marks)));
    this.#texts = new Set(all.map((it) => it.toLowerCase()));
    for (const text of this.#texts) {
      const [before, after = []] = text.split(this.#marks).map((it) => [...(it.match(WORD) ?? [])]);
      if (before.length > 0 && after.length > 0)
        this.#marked.push([before[before.length - 1], after[0]]);
      else this.#unmarked.push(...before);
      this.#words.push(...before, ...after);
    }
  }

  /** @type {(text: string) => Kind} */
  kindOf(text) {
    if (!this.#known.has(text)) this.#known.set(text, this.#kindOf(text.toLowerCase()));
    return /** @type {Kind} */ (this.#known.get(text));
  }

  /** @type {(text: string) => Kind} */
  #kindOf(text) {
    const marked = this.#marked.filter((markers) => markers.some((it) => text.includes(it)));
    let rest = text;
    for (const [head, tail] of marked) {
      if (text.includes(head + this.#marks) && !new RegExp(head + RAW_MARK).test(this.#page))
        return "raw";
      if (this.#texts.has(text)) return "whole";
      const isCode = text.split(head)[0].includes("`") && this.#page.includes(text);
      const escaped = isCode ? `${head}[^]*?${tail}` : `${head}(?!${RAW_MARK}).*?${tail}`;
      rest = rest.replace(new RegExp(escaped, "g"), " ");
    }
    const isCutOut = this.#marks.includes(text) && /[a-z]/.test(text);
    const isLeft = isCutOut || marked.flat().some((it) => rest.includes(it));
    const words = marked.length > 0 ? this.#unmarked : this.#words;
    // A word may have been cut.
    const isInput = (/** @type {string} */ word) =>
      words.some((it) => it.startsWith(word) || word.includes(it));
    if (isLeft || rest.match(WORD)?.some(isInput)) return "input";
    if (marked.length > 0) return "escaped";
    return text ? "own" : "empty";
  }
}

export class Sightings {
  /** @type {Call[]} */
  #calls = [];

  /** @type {(values: Map<Node, unknown[]>, input: unknown, marks: string, page: string) => void} */
  add(values, input, marks, page) {
    this.#calls.push({ values, texts: new Texts(input, marks, page) });
  }

  /** Of all that `stores` have held at `steps`. @type {(stores: Node[], steps: string[]) => Set<Kind>} */
  kindsAt(stores, steps) {
    /** @type {Set<Kind>} */
    const kinds = new Set();
    /** @type {Map<string, Kind>} */
    const ofTexts = new Map();
    for (const { values, texts } of this.#calls)
      for (const value of stores.flatMap((it) => values.get(it) ?? [])) {
        const parts = partsOf(follow(value, steps));
        for (const it of parts) {
          if (typeof it !== "string") kinds.add(kindOf(it));
          // What one input lacked, another can only have by chance.
          else if (ofTexts.get(it) !== "own") ofTexts.set(it, texts.kindOf(it));
        }
        for (const it of keysIn(parts))
          if (!texts.names.has(it) && texts.kindOf(it) !== "own") kinds.add(texts.kindOf(it));
        if (parts.length > MOST_PARTS) kinds.add("hidden");
      }
    return new Set([...kinds, ...ofTexts.values()]);
  }

  /** @type {(stores: Node[], steps: string[]) => boolean} */
  areRecords(stores, steps) {
    const seen = this.#calls.flatMap(({ values }) => stores.flatMap((it) => values.get(it) ?? []));
    return seen.flatMap((it) => kindsOf(follow(it, steps))).every((it) => it === "record");
  }
}

/** @type {(parts: unknown[]) => string[]} */
const keysIn = (parts) => parts.filter(isPlain).flatMap(keysOf);

/** An object that is not empty has the kinds of its members. @type {(part: any) => Kind} */
const kindOf = (part) => {
  if (part === null || part === undefined) return "empty";
  if (typeof part !== "object" || types.isDate(part) || types.isRegExp(part)) return "number";
  if (MARKDOWN in part) return "markdown";
  const isList = Array.isArray(part) || types.isMap(part) || types.isSet(part);
  if (!isList && !isPlain(part)) return "hidden";
  return (part.size ?? Object.keys(part).length) === 0 ? "empty" : "number";
};
