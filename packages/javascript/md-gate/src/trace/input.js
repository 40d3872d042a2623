// The input of a traced call, which tells of each key that is sought in it and is not there.
import { isPlain } from "./values.js";

const MOST_OBJECTS = 200;
const MOST_DEPTH = 32;

export class Input {
  /** `structuredClone` refuses a proxy, so a function that calls it gets none. */
  hasProxies = true;
  /** @type {Record<string, unknown>[]} */
  #objects = [];
  #facts;

  /** @param {import("./facts.js").Facts} facts */
  constructor(facts) {
    this.#facts = facts;
  }

  /** @type {(args: unknown[]) => unknown[]} */
  watched(args) {
    this.#objects = [];
    return this.#watched(args, 0);
  }

  /** A further part of the input. @type {(value: unknown) => unknown} */
  alsoWatched(value) {
    return this.#watched(value, 0);
  }

  /** @type {(value: any, depth: number) => any} */
  #watched(value, depth) {
    // A schema's transform may have made a circle.
    if (depth > MOST_DEPTH || this.#objects.length >= MOST_OBJECTS) return value;
    if (Array.isArray(value)) return value.map((it) => this.#watched(it, depth + 1));
    if (!isPlain(value)) return value;
    this.#objects.push(value);
    // An argument may be the test's own object, which has to stay as it is.
    const members = Object.getOwnPropertyDescriptors(value);
    for (const it of Object.values(members))
      if ("value" in it) it.value = this.#watched(it.value, depth + 1);
    return this.#telling(Object.create(Object.getPrototypeOf(value), members), value);
  }

  /** An object that a spread has just made. @type {(copy: object) => object} */
  copied(copy) {
    const source = this.#sourceOf(copy);
    return source ? this.#telling(copy, source) : copy;
  }

  /** A key is missing from an object, which may be a copy of one in the input. @type {(of: object, key: string) => void} */
  missed(of, key) {
    const source = isPlain(of) && this.#sourceOf(of);
    if (source && !(key in source)) this.#facts.asked(source, key);
  }

  /** A copy has all the keys of its source, or no others. @type {(copy: any) => object | undefined} */
  #sourceOf(copy) {
    const own = new Set(Object.keys(copy));
    return this.#objects.find((it) => {
      const keys = Object.keys(it);
      const shared = keys.filter((key) => own.has(key)).length;
      return shared > 0 && shared === Math.min(keys.length, own.size);
    });
  }

  /** @type {(object: object, source: object) => object} */
  #telling(object, source) {
    /** @type {(trap: Function) => any} */
    const telling = (trap) => (/** @type {object} */ of, /** @type {string | symbol} */ key) => {
      if (typeof key === "string" && !(key in of) && !(key in source))
        this.#facts.asked(source, key);
      return trap(of, key);
    };
    const { get, has, getOwnPropertyDescriptor: describe } = Reflect;
    const traps = {
      get: telling(get),
      has: telling(has),
      getOwnPropertyDescriptor: telling(describe),
    };
    return this.hasProxies ? new Proxy(object, traps) : object;
  }
}
