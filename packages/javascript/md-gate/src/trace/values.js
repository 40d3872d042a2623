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

/** An object literal of any realm. @type {(value: any) => boolean} */
export const isPlain = (value) => {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
};
