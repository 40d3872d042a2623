// Traces an MCP server. The process is the gate's own, so its functions are rewritten where they stand.
import { dirname, relative } from "node:path";
import { pathOf } from "../source.js";
import { tracedIn } from "../trace/entries.js";
import { Facts } from "../trace/facts.js";
import { Flow } from "../trace/flow.js";
import { Hooks } from "../trace/hooks.js";
import { Input } from "../trace/input.js";
import { HOOKS, Rewriter } from "../trace/rewrite.js";
import { Script } from "../trace/script.js";
import { above, isFunction } from "../trace/syntax.js";
import { Words } from "../trace/values.js";

/** @typedef {import("../trace/syntax.js").Node} Node */

/** What esbuild and rolldown write above each file of a bundle. */
const BUNDLED_FILE = /^\/\/(?:#region)? (\S+\.[cm]?[jt]sx?)$/gm;
const MINIFIED_LINE_LENGTH = 300;
const MOST_HELD = 100_000;

export class ServerTracer {
  #facts = new Facts(new Flow(() => {}, []));
  #input = new Input(this.#facts);
  #calls = { isOpen: false, call: Reflect.apply, construct: Reflect.construct };
  #hooks = new Hooks(this.#facts, this.#calls, this.#input);
  #parse = JSON.parse;
  /** The arguments and the answers of the call, once it is over. @type {unknown[]} */
  #given = [];
  /** The functions that the call has entered, by their points' numbers. @type {Map<number, Node>} */
  #entered = new Map();
  /** Each value that a variable has taken in it, with that variable. @type {[unknown, Node][]} */
  #held = [];
  #fetched = new Words();

  constructor() {
    this.#facts.flow.fetchesInput();
    const { enter, bound } = Hooks.prototype;
    // So a handler counts as a function, and not as a branch of the code that registered it.
    this.#hooks.enter = (at, callable) => {
      if (!this.#calls.isOpen) return;
      enter.call(this.#hooks, at, callable);
      this.#entered.set(at, this.#hooks.nodes[callable]);
    };
    this.#hooks.bound = (name, value) => {
      if (!this.#calls.isOpen) return;
      bound.call(this.#hooks, name, value);
      if (this.#held.length < MOST_HELD) this.#held.push([value, this.#hooks.nodes[name]]);
    };
    const clone = globalThis.structuredClone;
    // It refuses the proxies that watch the input.
    globalThis.structuredClone = (value, options) => {
      try {
        return clone(value, /** @type {any} */ (options));
      } catch {
        return JSON.parse(JSON.stringify(value));
      }
    };
    Object.defineProperty(globalThis, HOOKS, { value: this.#hooks });
  }

  /** @type {(url: string, source: string) => string} */
  rewritten(url, source) {
    if (source.includes(`${HOOKS}.enter(`)) return source;
    try {
      return this.#rewrittenScript(scriptOf(url, source));
    } catch {
      this.#facts.unfollowed.push({ file: pathOf(url) });
      return source;
    }
  }

  /** @param {Script} script */
  #rewrittenScript(script) {
    let [code, at] = ["", 0];
    for (const node of outermostOwn(script)) {
      const rewriter = new Rewriter(script, node, this.#hooks, this.#facts.defaults);
      code += script.source.slice(at, node.start) + rewriter.inPlace();
      at = node.end;
    }
    return code + script.source.slice(at);
  }

  begin() {
    this.#facts.forgetCall();
    this.#facts.begin(true);
    [this.#entered, this.#held] = [new Map(), []];
    this.#given = [];
    this.#facts.flow.begin(this.#given);
    this.#input.watched([]);
    this.#calls.isOpen = true;
    // What a server parses in a call is its input.
    JSON.parse = (...args) => this.#input.alsoWatched(this.#parse(...args));
  }

  /**
   * @param {unknown[]} given The arguments, and then the answers.
   * @param {string[]} texts The result.
   */
  end(given, texts) {
    JSON.parse = this.#parse;
    this.#calls.isOpen = false;
    this.#given.push(...given);
    return { ...this.#facts.take(), bystanders: this.#bystanders(given.slice(1), texts) };
  }

  /** The functions that held no part of an answer until the result was made. @type {(answers: unknown[], texts: string[]) => unknown[]} */
  #bystanders(answers, texts) {
    const result = new Words();
    result.take(texts);
    this.#fetched.take(answers);
    const entered = new Set(this.#entered.values());
    /** A function shares the variables of those around it. @type {(node: Node) => Node} */
    const outermost = (node) => {
      const outer = above(node, (it) => entered.has(it));
      return outer ? outermost(outer) : node;
    };
    const [holders, idle] = [new Set(), new Set()];
    for (const [value, name] of this.#held) {
      if (idle.has(value) || holders.has(outermost(name))) continue;
      // An answer that is text may itself be the result.
      if (!answers.includes(value) && result.areIn(value)) break;
      if (this.#fetched.areIn(value)) holders.add(outermost(name));
      else idle.add(value);
    }
    const others = [...this.#entered].filter(([, node]) => !holders.has(outermost(node)));
    return others.map(([at]) => this.#hooks.points[at].id);
  }
}

/** Throws if it cannot be followed. @type {(url: string, source: string) => Script} */
const scriptOf = (url, source) => {
  const sourceMapURL = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(source)?.[1];
  if (!sourceMapURL && source.length > MINIFIED_LINE_LENGTH * (source.split("\n").length + 10))
    throw new Error("its libraries cannot be told from its own code");
  /** @type {(isModule: boolean) => Script} */
  const read = (isModule) =>
    new Script(/** @type {any} */ ({ url, sourceMapURL, isModule }), source);
  try {
    return read(true);
  } catch {
    return read(false);
  }
};

/** Without those of the libraries in a bundle. @type {(script: Script) => Node[]} */
const outermostOwn = (script) => {
  const isOwn = (/** @type {string} */ file) => !file.includes("node_modules");
  const bundled = [...script.source.matchAll(BUNDLED_FILE)];
  const all = tracedIn(script, (file) => isOwn(relative(dirname(script.file), file)));
  const own = new Set(
    all.filter((node) => isOwn(bundled.findLast((it) => it.index < node.start)?.[1] ?? "")),
  );
  return [...own].filter((node) => !above(node, (it) => isFunction(it) && own.has(it)));
};
