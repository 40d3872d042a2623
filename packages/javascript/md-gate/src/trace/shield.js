// Which writes can get to the page only through md-safe, and so need not run.
//
// It searches back from the formatter's result, and stops at each call of md-safe.
import { Links, ofLibrary, Routes } from "./routes.js";
import {
  above,
  calleeOf,
  hasOwnThis,
  isFunction,
  methodOf,
  nameOf,
  nameOfFunction,
  within,
} from "./syntax.js";
import { isDropped } from "./writes.js";

/**
 * @typedef {import("./syntax.js").Node} Node
 * @typedef {import("./routes.js").Stop} Stop
 * @typedef {import("./facts.js").Point} Point
 */

export class Shield {
  /** @type {Point[]} */
  writes = [];
  #routes = new Routes();
  /** Those of each write. @type {Map<Point, Node[]>} */
  #parts = new Map();
  /** @type {Set<Point>} */
  #ran = new Set();
  #known = 0;
  #flow;

  /** @param {import("./flow.js").Flow} flow */
  constructor(flow) {
    this.#flow = flow;
  }

  /** @param {Point} write */
  add(write) {
    if (write.value) this.#parts.set(write, within(write.value));
  }

  /** @param {Set<Point>} ran */
  learn(ran) {
    for (const it of ran) this.#ran.add(it);
    const { callers } = this.#flow;
    const known = [...callers.values()].reduce((sum, it) => sum + it.size, this.#ran.size);
    if (known === this.#known) return;
    this.#known = known;
    for (const it of callers.keys()) if (!this.#routes.nodes.has(it)) this.#routes.add(it);
    if (this.#routes.escaped.length === 0) return;
    const all = [...this.#parts].filter(([, [node]]) => this.#routes.nodes.has(node));
    // A write that never ran is reported itself, and what feeds it can wait.
    const unrun = all.flatMap(([it, parts]) => (this.#ran.has(it) ? [] : parts));
    const { callees, ...routes } = this.#withCalls();
    const exposed = this.#exposed(routes, new Set(unrun));
    /** Even a constant may choose which value a function writes. @type {(node: Node) => Node[]} */
    const effectsOf = (node) =>
      node.callee && isDropped(node) ? calledBy(node, callees).flatMap((it) => within(it)) : [];
    const brings = (/** @type {Node} */ it) => exposed.has(it) && this.#routes.mayBringText(it);
    // A search that met no md-safe has missed the way by which the page leaves.
    const told = this.#routes.escaped.some((it) => exposed.has(it)) ? all : [];
    this.writes = told
      .filter(([, parts]) => ![...parts, ...parts.flatMap(effectsOf)].some(brings))
      .map(([it]) => it);
  }

  /** @type {(routes: { sources: Links, fills: Links, ends: Stop[] }, unrun: Set<Stop>) => Set<Stop>} */
  #exposed({ sources, fills, ends }, unrun) {
    /** @type {(stop: Stop) => Stop[]} */
    const partsOf = (stop) =>
      sources.of(stop).slice(0, this.#routes.isOwnMember(stop) ? 1 : undefined);
    const takers = new Links();
    for (const taker of sources.all.keys()) for (const it of partsOf(taker)) takers.add(it, taker);
    const exposed = new Set(ends);
    /** What may be another name for something exposed, so that to fill it is to fill that. */
    const aliases = new Set();
    for (const stop of exposed) {
      if (unrun.has(stop)) {
        for (const it of sources.of(stop)) if (unrun.has(it)) exposed.add(it);
        continue;
      }
      const isNumber = typeof stop !== "string" && this.#flow.readsNumber(stop);
      // Only what has not run can put text where a number was.
      const stored = () => sources.of(partsOf(stop)[0]).filter((it) => unrun.has(it));
      for (const it of isNumber ? stored() : partsOf(stop)) exposed.add(it);
      const names = [stop];
      for (const name of names) {
        if (aliases.has(name)) continue;
        aliases.add(name);
        names.push(...takers.of(name));
        for (const it of fills.of(name)) exposed.add(it);
      }
    }
    return exposed;
  }

  /** The routes, now that it is known which calls are followed. */
  #withCalls() {
    const routes = this.#routes;
    const [sources, fills] = [new Links(routes.sources), new Links(routes.fills)];
    const ends = [...routes.ends];
    /** The functions that a callee such as `page.heading` has entered, and those of each name. */
    const [callees, named] = [new Links(), new Links()];
    /** Those that only a library calls, and that no call is known to hand to it. */
    const unclaimed = new Set();
    for (const [callable, sites] of this.#flow.callers) {
      for (const site of sites) if (site) callees.add(textOf(calleeOf(site)), callable);
      if (sites.has(undefined) && callable.parent.kind !== "get") unclaimed.add(callable);
    }
    for (const it of routes.nodes) if (isFunction(it)) named.add(nameOfFunction(it), it);
    for (const call of routes.calls) {
      const callee = calleeOf(call);
      const own = calledBy(call, callees);
      for (const callable of own) {
        const isSpread = [...callable.params, ...call.arguments].some((it) =>
          /^(Rest|Spread)/.test(it.type),
        );
        /** @type {(index: number) => Node[]} */
        const given = (index) =>
          isSpread ? call.arguments : call.arguments.slice(index, index + 1);
        for (const [index, it] of callable.params.entries())
          routes.store(it, given(index), sources);
        const self = call.type === "NewExpression" ? call : callee.object;
        const rest = /\barguments\b/.test(textOf(callable)) ? call.arguments : [];
        if (hasOwnThis(callable)) sources.add(callable.body, self, ...rest);
        sources.add(call, callable);
      }
      if (own.length > 0 && call.type !== "NewExpression") continue;
      const { operands, kept, isSent } = ofLibrary(call);
      /** @type {Node[]} */
      const callbacks = operands.flatMap((it) =>
        isFunction(it) ? it : it === callee ? [] : named.of(nameOf(it)),
      );
      for (const callable of callbacks) {
        const others = operands.filter((it) => it !== callable || /^reduce/.test(methodOf(call)));
        for (const it of callable.params) routes.store(it, others, sources);
        unclaimed.delete(callable);
      }
      const isMapped = callbacks.length > 0 && /^(map|flatMap|reduce)$/.test(methodOf(call));
      sources.add(call, ...(isMapped ? call.arguments : operands));
      if (!isMapped) fills.add(callee.object, ...kept);
      if (isSent && !(callbacks.length > 0 && methodOf(call) === "forEach")) ends.push(call);
    }
    return { callees, sources, fills, ends: [...ends, ...unclaimed] };
  }
}

/** @type {(call: Node, callees: Links) => Node[]} */
const calledBy = (call, callees) =>
  /** @type {Node[]} */ ([...new Set(callees.of(textOf(calleeOf(call))))]);

/** @type {(node: Node) => string} */
const textOf = (node) =>
  (node.text ??= above(node, (it) => !it.parent)?.source.slice(node.start, node.end));
