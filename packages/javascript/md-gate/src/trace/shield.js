// Which writes need not run, as md-safe stands between the input and the page.
import { Calls } from "./calls.js";
import { UNTOLD } from "./graph.js";
import { Routes } from "./routes.js";
import { within } from "./syntax.js";
import { isDropped } from "./writes.js";

/**
 * @typedef {import("./syntax.js").Node} Node
 * @typedef {import("./facts.js").Point} Point
 */

export class Shield {
  /** @type {Point[]} */
  writes = [];
  #routes = new Routes();
  /** The expressions in each write. @type {Map<Point, Node[]>} */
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
    const { callers, indirectCallers, librarySites } = this.#flow;
    const known = [...callers.values(), ...indirectCallers.values()].reduce(
      (sum, it) => sum + it.size,
      this.#ran.size + librarySites.size,
    );
    if (known === this.#known) return;
    this.#known = known;
    for (const it of callers.keys()) if (!this.#routes.nodes.has(it)) this.#routes.add(it);
    if (this.#routes.escaped.length > 0) this.writes = this.#search();
  }

  #search() {
    const all = [...this.#parts].filter(([, [node]]) => this.#routes.nodes.has(node));
    const unrun = new Set(all.flatMap(([it, parts]) => (this.#ran.has(it) ? [] : parts)));
    const calls = new Calls(this.#routes, this.#flow);
    const exposed = calls.graph.exposed(
      unrun,
      (it) => typeof it !== "string" && this.#flow.readsNumber(it),
    );
    // A search that met no md-safe has missed the way by which the page leaves.
    if (!this.#routes.escaped.some((it) => exposed.has(it)) || exposed.has(UNTOLD)) return [];
    const raw = calls.graph.raw();
    /** Even a constant may choose which value a function writes. @type {(node: Node) => Node[]} */
    const withEffects = (node) =>
      node.callee && isDropped(node)
        ? [node, ...calls.enteredBy(node).flatMap((it) => within(it.body))]
        : [node];
    const leaks = (/** @type {Node} */ it) => exposed.has(it) && raw.has(it);
    return all.filter(([, parts]) => !parts.flatMap(withEffects).some(leaks)).map(([it]) => it);
  }
}
