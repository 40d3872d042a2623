// Breakpoints that never pause: the condition of each calls a function here, and is false.
import { randomUUID } from "node:crypto";

/** @typedef {{ where: { location: import("node:inspector").Debugger.Location }, onHit: (...args: any[]) => void, id?: string }} Breakpoint */

export class Breakpoints {
  /** The global that the conditions call. */
  #name = `__mdGate${randomUUID().slice(0, 8)}`;
  /** @type {Breakpoint[]} */
  #all = [];
  /** @type {Set<Breakpoint>} */
  #hit = new Set();
  #inspector;

  /** @param {import("../inspector.js").Inspector} inspector */
  constructor(inspector) {
    this.#inspector = inspector;
    /** @type {(index: number, ...args: unknown[]) => void} */
    const value = (index, ...args) => {
      this.#hit.add(this.#all[index]);
      this.#all[index].onHit(...args);
    };
    Object.defineProperty(globalThis, this.#name, { value, configurable: true });
  }

  get count() {
    return this.#all.length;
  }

  /**
   * @param {Breakpoint["where"]["location"]} location
   * @param {string} args Code that runs at the location, and gives the arguments of `onHit`.
   * @param {Breakpoint["onHit"]} onHit
   */
  add(location, args, onHit) {
    const condition = `void globalThis.${this.#name}?.(${this.count}, ${args})`;
    const breakpoint = { where: { location, condition }, onHit };
    this.#all.push(breakpoint);
    this.#set(breakpoint);
  }

  /** @param {Breakpoint} breakpoint */
  #set(breakpoint) {
    breakpoint.id ??= this.#inspector.ask("Debugger.setBreakpoint", breakpoint.where)?.breakpointId;
  }

  /** @param {boolean} active */
  activate(active) {
    if (active) for (const it of this.#hit) this.#set(it);
    this.#inspector.ask("Debugger.setBreakpointsActive", { active });
  }

  /** Takes out those in code that runs, until they are next active. Even an idle one slows its function. */
  lift() {
    for (const it of this.#hit) {
      if (!it.id) continue;
      this.#inspector.ask("Debugger.removeBreakpoint", { breakpointId: it.id });
      it.id = undefined;
      // This keeps V8 from compiling the function, which it would have to search the heap to undo.
      const { location: start } = it.where;
      const end = { ...start, columnNumber: (start.columnNumber ?? 0) + 1 };
      const range = { start, end, restrictToFunction: true };
      this.#inspector.ask("Debugger.getPossibleBreakpoints", range);
    }
  }

  close() {
    // A function may be compiled again once the session has taken a breakpoint out of it.
    for (const it of this.#hit) this.#set(it);
    Reflect.deleteProperty(globalThis, this.#name);
  }
}
