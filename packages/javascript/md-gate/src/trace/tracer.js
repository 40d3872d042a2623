// Traces calls of a function that is already loaded, and changes nothing that other code can see.
import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import { pathOf } from "../source.js";
import { entryOf, tracedIn } from "./entries.js";
import { Facts } from "./facts.js";
import { COMPILER, fileOf, RENDER } from "./handlebars.js";
import { Input } from "./input.js";
import { LoadedScripts } from "./loaded.js";
import { HOOKS } from "./rewrite.js";
import { Script } from "./script.js";
import { Twins } from "./twins.js";

/**
 * @typedef {import("../inspector.js").Loaded} Loaded
 * @typedef {import("../call.js").Answer} Answer
 */

const MOST_TRIES = 20;

export class Tracer {
  #facts = new Facts();
  /** The global that this check's breakpoints call. */
  #name = `__mdGate${randomUUID().slice(0, 8)}`;
  /** Tells a traced call from other code that runs while it waits. */
  #inside = new AsyncLocalStorage();
  /** @type {import("./twins.js").Traced[]} */
  #functions = [];
  /** @type {Map<string, import("./facts.js").Point>} */
  #templates = new Map();
  #input = new Input(this.#facts);
  #twins;
  #render;
  #scripts;
  #inspector;

  /**
   * @param {Function} render
   * @param {readonly string[]} listed Files that count as the user's own.
   */
  constructor(render, listed) {
    this.#render = render;
    this.#scripts = new LoadedScripts(render, listed);
    this.#inspector = this.#scripts.inspector;
    this.#twins = new Twins(this.#facts, this.#scripts, this.#input);
    this.#readScripts();
    const value = { entered: this.#entered.bind(this), rendered: this.#rendered.bind(this) };
    Object.defineProperty(globalThis, this.#name, { value, configurable: true });
  }

  /**
   * @param {"branches" | "writes"} depth
   * @param {(render: Function) => Promise<Answer>} answer Makes the call, with a new input each time.
   */
  async trace(depth, answer) {
    // Twins that the program has kept may have run since.
    const { points, unfollowed } = this.#facts.take();
    this.#open(true);
    try {
      for (let tries = 1; ; tries++) {
        this.#twins.isPartial = false;
        this.#facts.begin(depth === "writes");
        const result = await answer((/** @type {unknown[]} */ ...args) =>
          this.#inside.run(true, () => this.#start(args)),
        );
        const isRefused =
          this.#input.hasProxies && "crashed" in result && /DataCloneError/.test(result.crashed);
        if (isRefused) this.#input.hasProxies = false;
        const isWhole = !this.#readScripts() && !this.#twins.isPartial && !isRefused;
        if (!isWhole && tries < MOST_TRIES && !("hung" in result)) continue;
        const trace = this.#facts.take();
        trace.points.unshift(...points);
        trace.unfollowed.unshift(...unfollowed);
        return { ...result, trace };
      }
    } finally {
      this.#open(false);
      this.#inside.disable();
    }
  }

  close() {
    this.#inspector.close();
    Reflect.deleteProperty(globalThis, this.#name);
  }

  /** @param {boolean} active */
  #open(active) {
    this.#twins.isOpen = active;
    this.#inspector.ask("Debugger.setBreakpointsActive", { active });
  }

  /** @param {unknown[]} args */
  #start(args) {
    return this.#twins.call(this.#render, undefined, this.#input.watched(args));
  }

  /** Sets breakpoints in the scripts that were loaded since, and says whether there were any. */
  #readScripts() {
    const before = this.#functions.length;
    for (const loaded of this.#scripts.due()) {
      const { url, scriptId } = loaded;
      const source = this.#inspector.ask("Debugger.getScriptSource", { scriptId })?.scriptSource;
      if (!source) continue;
      if (COMPILER.test(url)) this.#watchTemplates(loaded, source);
      else this.#watchFunctions(loaded, source);
    }
    return this.#functions.length > before;
  }

  /** @type {(location: object, call: string) => void} */
  #breakAt(location, call) {
    const condition = `void globalThis.${this.#name}?.${call}`;
    this.#inspector.ask("Debugger.setBreakpoint", { location, condition });
  }

  /** @type {(loaded: Loaded, source: string) => void} */
  #watchFunctions(loaded, source) {
    let script;
    try {
      script = new Script(loaded, source);
    } catch {
      this.#facts.unfollowed.push({ file: pathOf(loaded.url), text: source.toWellFormed() });
      return;
    }
    for (const node of tracedIn(script, this.#scripts.isOwn)) {
      const entry = entryOf(node, script, this.#inspector);
      const index = entry && this.#functions.push({ script, node }) - 1;
      if (entry) this.#breakAt(entry, `entered(${index}, (${HOOKS}Code) => eval(${HOOKS}Code))`);
    }
  }

  /** @type {(loaded: Loaded, source: string) => void} */
  #watchTemplates({ scriptId, startLine }, source) {
    const lines = source.split("\n");
    const line = lines.findIndex((it) => it.includes(RENDER));
    if (line >= 0)
      this.#breakAt({ scriptId, lineNumber: startLine + line }, `rendered(input, () => ${RENDER})`);
  }

  /** @type {(template: unknown, render: () => string) => void} */
  #rendered(template, render) {
    if (!this.#inside.getStore() || typeof template !== "string") return;
    let point = this.#templates.get(template);
    if (!point) {
      point = { kind: "quiet", file: fileOf(template), line: 0, text: "", children: [] };
      this.#templates.set(template, point);
      this.#facts.unfollowed.push({ file: point.file, text: template.toWellFormed() });
      this.#facts.announce(point);
    }
    if (this.#facts.wantsTexts) this.#facts.wrote(point, render());
  }

  /** @type {(index: number, scope: import("./twins.js").Scope) => void} */
  #entered(index, scope) {
    if (this.#inside.getStore()) this.#twins.entered(this.#functions[index], scope);
  }
}
