// A value as the binary is told of it.
import { types } from "node:util";

const MOST_ITEMS = 64;
const MOST_CHARACTERS = 300;

/** It runs no getter. @type {(value: any, isNested?: boolean) => unknown} */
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
  return Object.fromEntries(entries.map(([key, it]) => [described(key, true), described(it, true)]));
};

/** @type {(table: any) => any[]} */
export const keysOf = (table) => firstOf(types.isMap(table) ? table.keys() : Object.keys(table));

/** @type {(items: Iterable<any>) => any[]} */
const firstOf = (items) => {
  const first = [];
  for (const item of items) if (first.push(item) === MOST_ITEMS) break;
  return first;
};

/** An object literal of any realm. @type {(value: any) => boolean} */
export const isPlain = (value) => {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
};

/**
 * A copy of the input that tells of each key that is sought in it and is not there.
 * @type {(value: any, onMissing: (of: object, key: string) => void, depth?: number) => any}
 */
export const watched = (value, onMissing, depth = 0) => {
  // A schema's transform may have made a circle.
  if (depth > 32) return value;
  if (Array.isArray(value)) return value.map((it) => watched(it, onMissing, depth + 1));
  if (!isPlain(value)) return value;
  for (const [key, it] of Object.entries(Object.getOwnPropertyDescriptors(value)))
    if (it.writable) value[key] = watched(it.value, onMissing, depth + 1);
  /** @type {(trap: Function) => any} */
  const telling = (trap) => (/** @type {object} */ of, /** @type {string | symbol} */ key) => {
    if (typeof key === "string" && !(key in of)) onMissing(of, key);
    return trap(of, key);
  };
  return new Proxy(value, {
    get: telling(Reflect.get),
    has: telling(Reflect.has),
    getOwnPropertyDescriptor: telling(Reflect.getOwnPropertyDescriptor),
  });
};
