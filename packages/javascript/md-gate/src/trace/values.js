// What a value holds, and how the binary is told of it. Nothing here runs a getter.
import { types } from "node:util";

const MOST_ITEMS = 64;
const MOST_CHARACTERS = 300;
const MOST_PARTS = 500;
/** With a space at each end. */
const SHORTEST_WORD = 4;

/** @type {(value: any, isNested?: boolean) => unknown} */
export const described = (value, isNested = false) => {
  if (typeof value === "string") return value.slice(0, MOST_CHARACTERS).toWellFormed();
  if (typeof value === "bigint") return Number(value);
  if (typeof value === "number" || typeof value === "boolean") return value;
  if (typeof value !== "object" || value === null) return null;
  if (types.isDate(value)) return value.toJSON();
  if (types.isStringObject(value)) return described(String(value));
  if (Array.isArray(value) || types.isSet(value))
    return isNested ? [] : firstOf(value).map((it) => described(it, true));
  if (isNested) return {};
  const entries = types.isMap(value)
    ? firstOf(value)
    : keysOf(value).map((key) => [key, Object.getOwnPropertyDescriptor(value, key)?.value]);
  return Object.fromEntries(
    entries.map(([key, it]) => [described(key, true), described(it, true)]),
  );
};

/** @type {(table: any) => any[]} */
export const keysOf = (table) => firstOf(types.isMap(table) ? table.keys() : Object.keys(table));

/** @type {(items: Iterable<any>) => any[]} */
const firstOf = (items) => {
  const first = [];
  for (const item of items) if (first.push(item) === MOST_ITEMS) break;
  return first;
};

/** @type {(value: any, steps: string[]) => unknown} */
export const follow = (value, steps) =>
  steps.reduce(
    // To ask a watched input for a key that it lacks would count as the program's asking.
    (it, key) =>
      Object(it) === it && Object.keys(it).includes(key)
        ? Object.getOwnPropertyDescriptor(it, key)?.value
        : undefined,
    value,
  );

/** Whether it is a "number", a "record" or "other". For a list, what its items are.
 * @type {(value: unknown) => string[]} */
export const kindsOf = (value) =>
  (Array.isArray(value) ? value.slice(0, MOST_PARTS) : [value]).flatMap((it) => {
    if (it === null || it === undefined) return [];
    if (/number|bigint|boolean/.test(typeof it) || types.isDate(it)) return "number";
    return typeof it === "object" && !(Symbol.iterator in it) ? "record" : "other";
  });

/** Tells whether a value shows a string of the input. */
export class Words {
  /** @type {unknown} */
  #input;
  /** @type {string[] | undefined} */
  #words;
  /** Under some input these showed none, so under another they can only by chance. @type {Set<string>} */
  #fixed = new Set();

  /** @param {unknown} input */
  take(input) {
    [this.#input, this.#words] = [input, undefined];
  }

  /** @param {unknown} value */
  areIn(value) {
    for (const text of stringsIn(value)) {
      if (this.#fixed.has(text)) continue;
      this.#words ??= stringsIn(this.#input).filter((it) => it.length >= SHORTEST_WORD);
      if (this.#words.some((it) => text.includes(it))) return true;
      this.#fixed.add(text);
    }
    return false;
  }
}

/** @type {(value: unknown) => string[]} */
const stringsIn = (value) => {
  const parts = new Set([value]);
  for (const part of parts) {
    if (typeof part !== "object" || part === null || ArrayBuffer.isView(part)) continue;
    if (parts.size > MOST_PARTS) break;
    const members =
      types.isMap(part) || types.isSet(part)
        ? firstOf(part)
        : keysOf(part).map((key) => Object.getOwnPropertyDescriptor(part, key)?.value);
    for (const it of members) parts.add(it);
  }
  return [...parts].flatMap((it) => (typeof it === "string" ? spaced(it) : []));
};

/** So that a word is found in any case, but not inside another. @type {(text: string) => string} */
const spaced = (text) =>
  ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim()} `;

/** An object literal of any realm. @type {(value: any) => boolean} */
export const isPlain = (value) => {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
};
