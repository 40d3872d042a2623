// Which function each call in the routes enters, by the calls that were traced.
import { Links, UNTOLD } from "./graph.js";
import {
  above,
  calleeOf,
  hasOwnThis,
  isFunction,
  methodOf,
  nameOf,
  nameOfFunction,
} from "./syntax.js";
import { variableOf } from "./variables.js";
import { ADDS, isDropped, isLogging, ONLY_GIVES } from "./writes.js";

/** @typedef {import("./syntax.js").Node} Node */

const CHANGES = /^(sort|reverse|pop|shift|delete|clear|assign|freeze)$/;
const SENDS = /print|write|emit|send/i;
/** Their arguments only choose. */
const CHOOSES = /^(get|at|repeat|slice|substr|substring|split)$/;

export class Calls {
  #routes;
  /** The functions that a callee such as `page.heading` has entered. */
  #entered = new Links();
  #named = new Links();
  /** Those that a library has called, and that no call is known to hand to it. @type {Set<Node>} */
  #unclaimed = new Set();
  /** The routes, with those through calls. */
  graph;

  /**
   * @param {import("./routes.js").Routes} routes
   * @param {import("./flow.js").Flow} flow
   */
  constructor(routes, { callers, indirectCallers, librarySites, gated }) {
    this.#routes = routes;
    this.graph = routes.graph.copy();
    for (const it of routes.nodes) if (isFunction(it)) this.#named.add(nameOfFunction(it), it);
    for (const [callable, sites] of callers) {
      for (const site of sites) if (site) this.#entered.add(textOf(calleeOf(site)), callable);
      if (!sites.has(undefined)) continue;
      for (const it of callable.params) routes.store(it, ["argument"], this.graph);
      if (callable.parent.kind !== "get") this.#unclaimed.add(callable);
    }
    const libraryCallees = new Set([...librarySites].map((it) => textOf(calleeOf(it))));
    for (const call of routes.calls) {
      const entered = this.enteredBy(call);
      for (const it of entered) this.#addOwnCall(call, it);
      // An object holds what it was given, and the same call may be given a list at another time.
      const isLibrarys =
        entered.length === 0 ||
        call.type === "NewExpression" ||
        ADDS.test(methodOf(call)) ||
        libraryCallees.has(textOf(calleeOf(call)));
      if (isLibrarys && !isLogging(call)) this.#addLibraryCall(call);
    }
    for (const callable of this.#unclaimed) {
      this.graph.ends.push(callable);
      const sites = callable === gated ? [] : [...(indirectCallers.get(callable) ?? [])];
      const given = sites.flatMap((it) => (it ? [calleeOf(it), ...it.arguments] : UNTOLD));
      for (const it of callable.params) routes.store(it, given, this.graph);
    }
  }

  /** @type {(call: Node) => Node[]} */
  enteredBy(call) {
    return /** @type {Node[]} */ ([...new Set(this.#entered.of(textOf(calleeOf(call))))]);
  }

  /** @type {(call: Node, callable: Node) => void} */
  #addOwnCall(call, callable) {
    const given = call.arguments;
    const isSpread = [...callable.params, ...given].some((it) => /^(Rest|Spread)/.test(it.type));
    for (const [index, it] of callable.params.entries())
      this.#routes.store(it, isSpread ? given : [given[index]], this.graph);
    const self = call.type === "NewExpression" ? call : calleeOf(call).object;
    const rest = /\barguments\b/.test(textOf(callable)) ? given : [];
    if (hasOwnThis(callable)) this.graph.sources.add(callable.body, self, ...rest);
    this.graph.sources.add(call, callable);
  }

  /** @param {Node} call */
  #addLibraryCall(call) {
    const { sources, fills, starts, ends } = this.graph;
    const [callee, method] = [calleeOf(call), methodOf(call)];
    const name = nameOf(callee);
    /** @type {Node[]} */
    const given = CHOOSES.test(method) ? [] : call.arguments;
    const isGlobal = !callee.object && !variableOf(callee) && name in globalThis;
    const operands = isGlobal ? given : [...given, callee.object ?? callee];
    const callbacks = /** @type {Node[]} */ (
      given.flatMap((it) => (isFunction(it) ? [it] : this.#named.of(nameOf(it))))
    );
    for (const callable of callbacks) {
      const others = operands.filter((it) => it !== callable || method.startsWith("reduce"));
      for (const it of callable.params) this.#routes.store(it, others, this.graph);
      this.#unclaimed.delete(callable);
    }
    if (callbacks.length > 0 && /^(map|flatMap|reduce|forEach)$/.test(method))
      return sources.add(call, ...given, ...callbacks);
    // They give a count.
    if (/^(push|unshift)$/.test(method)) return fills.add(callee.object, ...given);
    sources.add(call, ...operands);
    if (!ONLY_GIVES.test(name)) {
      starts.push(call);
      fills.add(callee.object ?? callee, ...given);
      // As `Object.assign` does.
      if (isDropped(call)) fills.add(given[0], ...given.slice(1));
    }
    if (SENDS.test(name) || (isDropped(call) && !CHANGES.test(name) && !ADDS.test(name)))
      ends.push(call);
  }
}

/** @type {(node: Node) => string} */
const textOf = (node) =>
  (node.text ??= above(node, (it) => !it.parent)?.source.slice(node.start, node.end));
