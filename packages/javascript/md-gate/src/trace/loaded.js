// Which of the loaded scripts are read. Reading costs about a millisecond for each function.
import { dirname, isAbsolute, relative, sep } from "node:path";
import { Inspector } from "../inspector.js";
import { pathOf } from "../source.js";
import { COMPILER } from "./handlebars.js";
import { ownFiles } from "./own.js";

/** @typedef {import("../inspector.js").Loaded} Loaded */

/** So much is read before it is called, in case installed code is its only caller. */
const CHARACTERS_AHEAD = 150_000;

export class LoadedScripts {
  /** @type {Loaded[]} */
  #fresh = [];
  inspector = new Inspector((script) => {
    if (script.url) this.#fresh.push(script);
  });
  /** Own scripts that were too much to read ahead. @type {Map<string, Loaded>} */
  #waiting = new Map();
  /** @type {Set<Function>} */
  #called = new Set();
  /** @type {WeakSet<Function>} */
  #placed = new WeakSet();
  #ahead = CHARACTERS_AHEAD;
  #listed;
  #homeId;

  /**
   * @param {Function} render
   * @param {readonly string[]} listed Files that count as the user's own.
   */
  constructor(render, listed) {
    this.#listed = listed;
    this.#homeId = this.#idOf(this.inspector.unbound(render)?.[0] ?? render);
    /** The gated function's file. */
    this.home = pathOf(this.#fresh.find((it) => it.scriptId === this.#homeId)?.url ?? "");
    this.isOwn = ownFiles(this.home, listed);
  }

  /** @type {(callee: Function) => string | undefined} */
  #idOf(callee) {
    return this.inspector.slot(this.inspector.handle(callee), "FunctionLocation")?.value.scriptId;
  }

  /** Notes that a function with no twin was called. @param {Function} callee */
  called(callee) {
    if (this.#waiting.size > 0 && !this.#placed.has(callee)) this.#called.add(callee);
  }

  /** Those that have become due since it was last called. @returns {Loaded[]} */
  due() {
    const due = [];
    const own = [];
    for (const script of this.#fresh.splice(0)) {
      const { url, scriptId } = script;
      const isHome = scriptId === this.#homeId;
      if (!isHome && !url.startsWith("file:") && !isAbsolute(url)) continue;
      const file = pathOf(url);
      if (COMPILER.test(url)) due.push(script);
      else if (!this.isOwn(file)) continue;
      else if (isHome || this.#listed.includes(file)) due.push(script);
      else own.push({ script, far: relative(dirname(this.home), file).split(sep).length });
    }
    for (const { script } of own.sort((a, b) => a.far - b.far)) {
      const size = (script.length ?? 0) - (script.sourceMapURL?.length ?? 0);
      if (size > this.#ahead) this.#waiting.set(script.scriptId, script);
      else {
        this.#ahead -= size;
        due.push(script);
      }
    }
    // A callback is a new function each time, and one of its kind is enough.
    const kinds = new Map(
      [...this.#called].map((it) => [Function.prototype.toString.call(it), it]),
    );
    for (const callee of kinds.values()) {
      this.#placed.add(callee);
      const script = this.#waiting.get(this.#idOf(callee) ?? "");
      if (script && this.#waiting.delete(script.scriptId)) due.push(script);
    }
    this.#called.clear();
    return due;
  }
}
