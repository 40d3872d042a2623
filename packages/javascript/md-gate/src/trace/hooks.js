// What a rewritten function calls. Each hook notes a fact, and gives what the original code would.
import { types } from "node:util";
import { LOOPS } from "./syntax.js";
import { isPlain, keysOf } from "./values.js";

/**
 * @typedef {import("./facts.js").Point} Point
 * @typedef {[outcome: unknown, op: string, left: unknown, right?: unknown]} Seen
 */

const getterOf = Reflect.get(Object.prototype, "__lookupGetter__");
const CALLS_BACK = /^(replace|replaceAll|from|then|groupBy)$/;

/**
 * The methods that test something: what they saw, from the receiver, the arguments and the result.
 * @type {Record<string, (self: any, args: any[], result: any) => Seen | false>}
 */
const SEES = {
  includes: (self, [it], result) => [result, "in", it, self],
  has: (self, [it], result) => [result, "in", it, self],
  hasOwn: (_, [self, it], result) => [result, "in", it, self],
  indexOf: (self, [it], result) => [result >= 0, "in", it, self],
  lastIndexOf: (self, [it], result) => [result >= 0, "in", it, self],
  startsWith: (self, [it], result) => [result, "starts", self, it],
  endsWith: (self, [it], result) => [result, "ends", self, it],
  isArray: (_, [it], result) => [result, "type", it],
  get: (self, [it]) => types.isMap(self) && [self.has(it), "lookup", it, keysOf(self)],
  test: (self, [it]) => matched(it, self),
  exec: (self, [it]) => matched(it, self),
  match: (self, [it]) => matched(self, it),
  matchAll: (self, [it]) => matched(self, it),
  search: (self, [it]) => matched(self, it),
  split: (self, [it]) => matched(self, it),
  replace: (self, [it, by]) => typeof by === "function" && matched(self, it),
  replaceAll: (self, [it, by]) => typeof by === "function" && matched(self, it),
};
export const TESTS = new Map([...Object.entries(SEES), ["hasOwnProperty", SEES.has]]);

/** @type {(subject: unknown, pattern: unknown) => Seen | false} */
const matched = (subject, pattern) => {
  if (typeof subject !== "string") return false;
  if (typeof pattern === "string") return [subject.includes(pattern), "in", pattern, subject];
  // `search` leaves a pattern's `lastIndex` as it is.
  return (
    types.isRegExp(pattern) && [subject.search(pattern) >= 0, "matches", subject, pattern.source]
  );
};

export class Hooks {
  /** The points, by the numbers that rewritten code has for them. @type {Point[]} */
  points = [];
  /** The functions, calls and names that rewritten code tells of, likewise. @type {import("./syntax.js").Node[]} */
  nodes = [];
  /** What `isNull` was last given. @type {unknown} */
  held;
  #facts;
  #twins;
  #input;

  /**
   * @param {import("./facts.js").Facts} facts
   * @param {Pick<import("./twins.js").Twins, "isOpen" | "call" | "construct">} twins
   * @param {import("./input.js").Input} input
   */
  constructor(facts, twins, input) {
    this.#input = input;
    this.#facts = facts;
    this.#twins = twins;
  }

  /** @type {(at: number, callable: number) => void} */
  enter(at, callable) {
    this.#facts.entered(this.points[at]);
    this.#facts.flow.entered(this.nodes[callable]);
  }

  /** @type {(name: number, value: unknown) => void} */
  bound(name, value) {
    this.#facts.flow.bound(this.nodes[name], value);
  }

  /** Marks the last argument of a call, which is then about to be made. @type {(call: number) => never[]} */
  from(call) {
    this.#facts.flow.site = this.nodes[call];
    this.#facts.flow.callee = undefined;
    return [];
  }

  /** @param {number} at */
  ran(at) {
    this.#facts.ran(this.points[at]);
  }

  /** @type {(value: unknown) => unknown} */
  same(value) {
    return value;
  }

  /** @type {(copy: object) => object} */
  copied(copy) {
    return this.#twins.isOpen ? this.#input.copied(copy) : copy;
  }

  /** What stands after `new` or `extends`. @type {(kind: any) => unknown} */
  made(kind) {
    const twins = this.#twins;
    return function made(/** @type {unknown[]} */ ...args) {
      return twins.construct(kind, args, new.target === made ? kind : new.target);
    };
  }

  /** @type {(at: number, value: unknown) => unknown} */
  wrote(at, value) {
    if (!this.#facts.wantsTexts) return value;
    for (const text of [value].flat(3)) this.#facts.wrote(this.points[at], text);
    return value;
  }

  /** @type {(at: number, op: string, test: Function, left: unknown, right: unknown) => boolean} */
  compare(at, op, test, left, right) {
    const outcome = test(left, right);
    this.#facts.tested(this.points[at], outcome, op, left, right);
    return outcome;
  }

  /** @type {(subject: unknown, ...cases: [number, unknown][]) => unknown} */
  cases(subject, ...cases) {
    for (const [at, it] of cases)
      this.#facts.tested(this.points[at], subject === it, "compare", subject, it);
    return subject;
  }

  /** @type {(at: number, value: unknown) => unknown} */
  truth(at, value) {
    this.#facts.tested(this.points[at], value, "truth", value);
    return value;
  }

  /** @type {(at: number, value: unknown) => boolean} */
  isNull(at, value) {
    const outcome = value === null || value === undefined;
    this.#facts.tested(this.points[at], outcome, "null", value);
    this.held = value;
    return outcome;
  }

  /** @type {(at: number, value: any) => unknown} */
  items(at, value) {
    const count = isPlain(value) ? keysOf(value).length : (value?.length ?? value?.size);
    if (count !== undefined) this.#facts.tested(this.points[at], count, "truth", value);
    return value;
  }

  /** @type {(of: any, key: any, at?: number) => any} */
  get(of, key, at) {
    if (typeof of !== "object" || of === null || Array.isArray(of)) return of[key];
    if (at !== undefined && typeof key !== "symbol")
      this.#facts.tested(this.points[at], key in of, "lookup", key, keysOf(of));
    const getter = getterOf.call(of, key);
    if (getter) return this.#twins.call(getter, of, []);
    const value = of[key];
    if (value === undefined && at === undefined && !(key in of))
      this.#input.missed(of, String(key));
    return value;
  }

  /** A private name comes as a function that reads it. @type {(self: any, key: any, at?: number) => unknown} */
  method(self, key, at) {
    if (typeof key === "function") return this.callee(key(self), at, self);
    if (typeof self === "function" && key === "call")
      return (/** @type {unknown[]} */ ...args) =>
        this.callee(self, at, args[0], self.name)(...args.slice(1));
    return this.callee(self[key], at, self, typeof key === "string" ? key : "");
  }

  /** A method that a value chooses, as in `WRITERS[kind](row)`. @type {(self: any, key: any, at: number) => unknown} */
  chosen(self, key, at) {
    return this.callee(this.get(self, key, at), undefined, self);
  }

  /** @type {(callee: unknown, at?: number, self?: unknown, name?: string) => any} */
  callee(callee, at, self, name = "") {
    if (typeof callee !== "function") return callee;
    const isLoop = Array.isArray(self) && LOOPS.test(name);
    return (/** @type {unknown[]} */ ...args) => {
      if (isLoop && at !== undefined) this.items(at, self);
      const given = isLoop || CALLS_BACK.test(name) ? args.map((it) => this.#followed(it)) : args;
      this.#facts.flow.callee = callee;
      const result = this.#twins.call(callee, self, given);
      this.#facts.flow.left();
      if (at === undefined || isLoop) return result;
      const parts = self === undefined ? args : [self, ...args];
      /** @type {Seen | false} */
      const seen = TESTS.get(name)?.(self, args, result) ?? [result, "call", parts];
      if (seen) this.#facts.tested(this.points[at], ...seen);
      return result;
    };
  }

  /** @type {(value: unknown) => unknown} */
  #followed(value) {
    if (typeof value !== "function") return value;
    const twins = this.#twins;
    return /** @this {unknown} */ function (/** @type {unknown[]} */ ...args) {
      return twins.call(value, this, args);
    };
  }

  /** `super[key]`, in the class whose source holds `method`. @type {(self: any, method: string, key: any) => unknown} */
  inherited(self, method, key) {
    /** @type {(it: any) => boolean} */
    const isHome = (it) =>
      Function.prototype.toString
        .call(typeof it === "function" ? it : it.constructor)
        .includes(method);
    let home = self;
    for (let it = self; it; it = Object.getPrototypeOf(it)) if (isHome(it)) home = it;
    const value = Reflect.get(Object.getPrototypeOf(home), key, self);
    return this.callee(value, undefined, self);
  }
}
