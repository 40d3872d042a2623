// A twin is a function rewritten to tell what it does, and to call the twins of others.
//
// A breakpoint at the start of the original hands over an `eval` of its scope, which compiles the
// twin with the same variables. A breakpoint is slow, but once the twins exist, a call meets none.
import { afterSuper } from "./entries.js";
import { Hooks } from "./hooks.js";
import { HOOKS, Rewriter } from "./rewrite.js";
import { above, isSourceOf, within } from "./syntax.js";
import { boundBy } from "./variables.js";

/**
 * @typedef {import("./syntax.js").Node} Node
 * @typedef {(code: string) => any} Scope
 * @typedef {object} Traced A function of the source. Each closure of it has a twin of its own.
 * @property {import("./script.js").Script} script
 * @property {Node} node
 * @property {string} [twin]
 * @property {string} [shadow]
 * @property {boolean} [isLost] Its twin did not compile.
 */

const MOST_ITEMS = 1000;

export class Twins {
  /** Whether a traced call is under way. The program may keep what a twin made, and call it later. */
  isOpen = false;
  /** Whether a new twin has been made and not run, so that the call has to be made again. */
  isPartial = false;
  /** Async twins that run beside their originals, and must not outlast the call. @type {Promise<unknown>[]} */
  running = [];
  /** @type {WeakMap<Function, Function>} */
  #twins = new WeakMap();
  /** The last function that was called for want of a twin. @type {Function | undefined} */
  #wanted;
  #facts;
  #hooks;
  #scripts;

  /**
   * @param {import("./facts.js").Facts} facts
   * @param {import("./loaded.js").LoadedScripts} scripts
   * @param {import("./input.js").Input} input
   */
  constructor(facts, scripts, input) {
    this.#facts = facts;
    this.#scripts = scripts;
    this.#hooks = new Hooks(facts, this, input);
  }

  /** @type {(callee: Function, self: unknown, args: unknown[]) => any} */
  call(callee, self, args) {
    return Reflect.apply(this.#twinOf(callee), self, args);
  }

  /** @type {(kind: Function, args: unknown[], target: Function) => object} */
  construct(kind, args, target) {
    return Reflect.construct(this.#twinOf(kind), args, target);
  }

  /** The function itself, if it has none. @type {(callee: Function) => Function} */
  #twinOf(callee) {
    if (!this.isOpen || typeof callee !== "function") return callee;
    const twin = this.#twins.get(callee);
    if (twin) return twin;
    const bound = this.#scripts.inspector.unbound(callee);
    if (bound) {
      const [target, self, first] = bound;
      const twins = this;
      return this.#keep(callee, function (/** @type {unknown[]} */ ...rest) {
        const args = [...first, ...rest];
        return new.target ? twins.construct(target, args, target) : twins.call(target, self, args);
      });
    }
    this.#wanted = callee;
    this.#scripts.called(callee);
    return callee;
  }

  /** @type {(original: Function, twin: Function) => Function} */
  #keep(original, twin) {
    this.#twins.set(original, twin);
    return twin;
  }

  /** An original has been entered. @type {(traced: Traced, scope: Scope) => void} */
  entered(traced, scope) {
    if (traced.isLost) return;
    const original = this.#originalOf(traced, scope);
    if (original && !this.#twins.has(original)) {
      const isClass = traced.node.parent.kind === "constructor";
      this.isPartial ||= !traced.twin;
      const make = this.#compiled(traced, scope, (rewriter) => {
        traced.twin ??= isClass ? rewriter.rewrittenClass() : rewriter.rewritten();
        return traced.twin;
      });
      if (make)
        this.#keep(original, make(this.#hooks, this.#hooks.made(Object.getPrototypeOf(original))));
    }
    if (!this.isPartial) this.#shadow(traced, scope);
    this.#wanted = undefined;
  }

  /** @type {(traced: Traced, scope: Scope) => Function | undefined} */
  #originalOf({ node }, scope) {
    /** @type {(it: Function, of: Node) => boolean} */
    const is = (it, of) => isSourceOf(Function.prototype.toString.call(it), of);
    if (node.parent.kind !== "constructor")
      return this.#wanted && is(this.#wanted, node) ? this.#wanted : undefined;
    const members = node.parent.parent;
    // A twin of the class would have other private names than its methods.
    members.isPrivate ??= within(members).some((it) => it.type === "PrivateIdentifier");
    if (members.isPrivate) return undefined;
    for (
      let kind = scope("this").constructor;
      typeof kind === "function";
      kind = Object.getPrototypeOf(kind)
    )
      if (is(kind, members)) return kind;
  }

  /**
   * Where installed code calls an original, no twin can take its place. So one runs before it.
   * @type {(traced: Traced, scope: Scope) => void}
   */
  #shadow(traced, scope) {
    const { node } = traced;
    const names = /** @type {Node[]} */ (node.params).flatMap(boundBy).map((it) => it.name);
    const make = this.#compiled(traced, scope, (rewriter) => {
      traced.shadow ??= rewriter.rewritten(names, afterSuper(node));
      return traced.shadow;
    });
    if (!make) return;
    try {
      let self = node.type.startsWith("Arrow") ? undefined : scope("this");
      // A constructor may freeze its object. A copy would lack the private fields.
      if (node.parent.kind === "constructor" && !node.parent.parent.isPrivate)
        self = Object.create(Object.getPrototypeOf(self), Object.getOwnPropertyDescriptors(self));
      const result = make(this.#hooks).apply(self, scope(`[${names}]`));
      if (node.async)
        this.running.push((node.generator ? drained(result) : result).catch(() => {}));
      else if (node.generator)
        for (let count = 0; count < MOST_ITEMS && !result.next().done; ) count++;
    } catch {
      // The original is about to throw the same.
    }
  }

  /** @type {(traced: Traced, scope: Scope, rewrite: (rewriter: Rewriter) => string) => Function | undefined} */
  #compiled(traced, scope, rewrite) {
    const { script, node } = traced;
    try {
      const code = rewrite(new Rewriter(script, node, this.#hooks, this.#facts.defaults));
      const isStrict = script.loaded.isModule || above(node.body, makesStrict);
      return scope(`${isStrict ? '"use strict";' : ""}(${HOOKS}, ${HOOKS}Base) => ${code}`);
    } catch {
      traced.isLost = true;
      const text = script.textOf(node).toWellFormed();
      this.#facts.unfollowed.push({ file: script.placeNear(node).file, text });
    }
  }
}

/** @type {(node: Node) => boolean} */
const makesStrict = ({ type, children }) =>
  type === "ClassBody" || children.some((it) => it.directive === "use strict");

/** @type {(items: AsyncIterator<unknown>) => Promise<void>} */
const drained = async (items) => {
  for (let count = 0; count < MOST_ITEMS && !(await items.next()).done; ) count++;
};
