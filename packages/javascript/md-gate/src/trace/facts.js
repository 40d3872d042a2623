// What traced calls have shown, in the form in which the binary is told.
import { Shield } from "./shield.js";
import { described } from "./values.js";

/**
 * A place in the user's code. It gets its `id` when its function is first entered. A write waits
 * until it runs, or until input may flow into it.
 * @typedef {object} Point
 * @property {"function" | "arm" | "test" | "write" | "quiet"} kind
 * @property {string} file
 * @property {number} line
 * @property {string} text
 * @property {Point[]} children
 * @property {number} [id]
 * @property {import("./syntax.js").Node} [value] What a write would write.
 */

const MOST_TEXTS = 2000;
const LONGEST_TEXT = 20_000;
const MOST_ASKED = 200;
const RUNTIME_KEY = /^(then|toJSON|toHTML|length|nodeType|asymmetricMatch|\d+)$|^(__|\$\$|@@)/;

export class Facts {
  /** The defaults that the code names, by key. @type {Map<string, unknown>} */
  defaults = new Map();
  /** @type {{ file: string, text?: string }[]} */
  unfollowed = [];
  wantsTexts = false;
  flow;
  #shield;
  #count = 0;
  /** The writes that wait, each with the point that it lies in. @type {Map<Point, Point>} */
  #untold = new Map();
  /** @type {object[]} */
  #points = [];
  /** @type {Set<Point>} */
  #ran = new Set();
  /** By outcome. @type {Map<Point, object>[]} */
  #tests = [new Map(), new Map()];
  /** @type {Map<string, { of: unknown, key: string }>} */
  #asked = new Map();
  /** @type {Map<string, [number, string]>} */
  #written = new Map();

  /** @param {import("./flow.js").Flow} flow */
  constructor(flow) {
    this.flow = flow;
    this.#shield = new Shield(flow);
  }

  /** Texts are told in the order of one whole call. @param {boolean} wantsTexts */
  begin(wantsTexts) {
    this.wantsTexts = wantsTexts;
    this.#written.clear();
  }

  /** @param {Point} point A function or a callback. */
  entered(point) {
    if (point.id === undefined) this.announce(point);
    this.#ran.add(point);
  }

  /** @type {(point: Point, parent?: Point) => void} */
  announce(point, parent) {
    if (point.id !== undefined) return;
    point.id = this.#count++;
    const { file, line } = point;
    // A callback may outlive a function that was never traced.
    const kind = !parent && point.kind === "arm" ? "function" : point.kind;
    this.#points.push({
      file,
      line,
      parent: parent?.id ?? null,
      kind,
      text: point.text.toWellFormed(),
    });
    for (const child of point.children) {
      if (child.kind === "write") {
        this.#untold.set(child, point);
        this.#shield.add(child);
      } else this.announce(child, point);
    }
  }

  /** @param {Point} point */
  ran(point) {
    this.#ran.add(point);
  }

  /** @type {(point: Point, outcome: unknown, op: string, left: unknown, right?: unknown) => void} */
  tested(point, outcome, op, left, right) {
    const seen = this.#tests[outcome ? 1 : 0];
    if (seen.has(point)) return;
    seen.set(point, {
      outcome: Boolean(outcome),
      op,
      left: described(left),
      right: described(right),
    });
  }

  /** @type {(of: object, key: string) => void} */
  asked(of, key) {
    if (RUNTIME_KEY.test(key) || !key.isWellFormed() || this.#asked.size >= MOST_ASKED) return;
    const name = `${key} ${Object.keys(of)}`;
    if (!this.#asked.has(name)) this.#asked.set(name, { of: described(of), key });
  }

  /** @type {(point: Point, text: unknown) => void} */
  wrote({ id }, text) {
    if (!this.wantsTexts || id === undefined || typeof text !== "string") return;
    if (text && text.length <= LONGEST_TEXT && this.#written.size < MOST_TEXTS)
      this.#written.set(`${id} ${text}`, [id, text.toWellFormed()]);
  }

  /** All since it was last called. */
  take() {
    const unrun = [...this.#untold.keys()].filter((it) => !this.#ran.has(it));
    const counted = new Set(this.flow.writingInput(unrun));
    for (const [write, parent] of this.#untold) {
      if (!this.#ran.has(write) && !counted.has(write)) continue;
      this.announce(write, parent);
      this.#untold.delete(write);
    }
    this.#shield.learn(this.#ran);
    const tests = this.#tests.flatMap((seen) =>
      [...seen].map(([{ id }, it]) => ({ at: id, ...it })),
    );
    const trace = {
      points: this.#points.splice(0),
      ran: [...this.#ran].flatMap(({ id }) => id ?? []),
      tests: tests.filter(({ at }) => at !== undefined),
      asked: [...this.#asked.values()].map((it) => ({ ...it, default: this.defaults.get(it.key) })),
      written: [...this.#written.values()],
      unfollowed: this.unfollowed.splice(0),
      shielded: this.#shield.writes.flatMap(({ id }) => id ?? []),
    };
    this.forgetCall();
    return trace;
  }

  forgetCall() {
    for (const all of [this.#ran, ...this.#tests, this.#asked, this.#written]) all.clear();
  }
}
