// Traces calls of a function that is already loaded, and changes nothing that other code can see.
import { AsyncLocalStorage } from "node:async_hooks";
import { pathOf } from "../source.js";
import { Breakpoints } from "./breakpoints.js";
import { entryOf, tracedIn } from "./entries.js";
import { Facts } from "./facts.js";
import { Flow } from "./flow.js";
import { COMPILER, fileOf, RENDER } from "./handlebars.js";
import { Input } from "./input.js";
import { LoadedScripts } from "./loaded.js";
import { packageOf } from "./own.js";
import { HOOKS } from "./rewrite.js";
import { Script } from "./script.js";
import { Twins } from "./twins.js";

/**
 * @typedef {import("../inspector.js").Loaded} Loaded
 * @typedef {import("../call.js").Answer} Answer
 */

const MOST_TRIES = 20;

export class Tracer {
  #facts;
  /** Tells a traced call from other code that runs while it waits. */
  #inside = new AsyncLocalStorage();
  /** @type {Map<string, import("./facts.js").Point>} */
  #templates = new Map();
  #input;
  #twins;
  #breakpoints;
  #render;
  #scripts;
  #inspector;

  /**
   * @param {Function} render
   * @param {readonly string[]} listed Files that count as the user's own.
   * @param {readonly string[]} fixed The parameters that take no input.
   */
  constructor(render, listed, fixed) {
    this.#facts = new Facts(new Flow(render, fixed));
    this.#input = new Input(this.#facts);
    this.#render = render;
    this.#scripts = new LoadedScripts(render, listed);
    this.#inspector = this.#scripts.inspector;
    this.#twins = new Twins(this.#facts, this.#scripts, this.#input);
    this.#breakpoints = new Breakpoints(this.#inspector);
    this.#readScripts();
  }

  /**
   * @param {"branches" | "writes"} depth
   * @param {(render: Function) => Promise<Answer>} answer Makes the call, with a new input each time.
   * @param {unknown} input As the binary sent it.
   */
  async trace(depth, answer, input) {
    // Twins that the program has kept may have run since.
    const { points, unfollowed } = this.#facts.take();
    this.#open(true);
    try {
      for (let tries = 1; ; tries++) {
        this.#twins.isPartial = false;
        this.#facts.begin(depth === "writes");
        this.#facts.flow.begin(input);
        const result = await answer((/** @type {unknown[]} */ ...args) =>
          this.#inside.run(true, () => this.#start(args)),
        );
        const isRefused =
          this.#input.hasProxies && "crashed" in result && /DataCloneError/.test(result.crashed);
        if (isRefused) this.#input.hasProxies = false;
        const isWhole = !this.#readScripts() && !this.#twins.isPartial && !isRefused;
        if (!isWhole && tries < MOST_TRIES && !("hung" in result)) {
          this.#facts.flow.repeat();
          continue;
        }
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

  /** Makes a call that is not traced. @type {(answer: (render: Function) => Promise<Answer>) => Promise<Answer>} */
  pass(answer) {
    this.#breakpoints.lift();
    return answer(this.#render);
  }

  close() {
    this.#breakpoints.close();
    this.#inspector.close();
  }

  /** @param {boolean} active */
  #open(active) {
    this.#twins.isOpen = active;
    this.#breakpoints.activate(active);
  }

  /** @param {unknown[]} args */
  #start(args) {
    this.#facts.flow.called(args);
    const result = this.#twins.call(this.#render, undefined, this.#input.watched(args));
    return Promise.resolve(result).finally(() => Promise.all(this.#twins.running.splice(0)));
  }

  /** Sets breakpoints in the scripts that were loaded since, and says whether there were any. */
  #readScripts() {
    const before = this.#breakpoints.count;
    for (const loaded of this.#scripts.due()) {
      const { url, scriptId } = loaded;
      const source = this.#inspector.ask("Debugger.getScriptSource", { scriptId })?.scriptSource;
      if (!source) continue;
      if (COMPILER.test(url)) this.#watchTemplates(loaded, source);
      else this.#watchFunctions(loaded, source);
    }
    return this.#breakpoints.count > before;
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
    // The script is the user's own, and so is the source of its package that it was compiled from.
    const isOwn = (/** @type {string} */ file) =>
      this.#scripts.isOwn(file) ||
      (packageOf(file) !== undefined && packageOf(file) === packageOf(script.file));
    for (const node of tracedIn(script, isOwn)) {
      const entry = entryOf(node, script, this.#inspector);
      const traced = { script, node };
      if (!entry) continue;
      this.#breakpoints.add(entry, `(${HOOKS}Code) => eval(${HOOKS}Code)`, (scope) => {
        if (this.#inside.getStore()) this.#twins.entered(traced, scope);
      });
    }
  }

  /** @type {(loaded: Loaded, source: string) => void} */
  #watchTemplates({ scriptId, startLine }, source) {
    const lines = source.split("\n");
    const line = lines.findIndex((it) => it.includes(RENDER));
    if (line >= 0)
      this.#breakpoints.add(
        { scriptId, lineNumber: startLine + line },
        `input, () => ${RENDER}`,
        this.#rendered.bind(this),
      );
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
}
