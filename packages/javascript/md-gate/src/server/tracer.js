// Traces an MCP server. The process is the gate's own, so its functions are rewritten where they stand.
import { existsSync, realpathSync } from "node:fs";
import { dirname, relative } from "node:path";
import { pathOf } from "../source.js";
import { tracedIn } from "../trace/entries.js";
import { Facts } from "../trace/facts.js";
import { Flow } from "../trace/flow.js";
import { Hooks } from "../trace/hooks.js";
import { Input } from "../trace/input.js";
import { ownFiles } from "../trace/own.js";
import { HOOKS, Rewriter } from "../trace/rewrite.js";
import { Script } from "../trace/script.js";
import { above, isFunction } from "../trace/syntax.js";

/** @typedef {import("../trace/syntax.js").Node} Node */

const LAUNCHER = /node_modules[\\/](npm|pnpm|yarn|corepack|tsx|ts-node)[\\/]|[\\/]yarn[^\\/]*js$/;
/** What esbuild and rolldown write above each file of a bundle. */
const BUNDLED_FILE = /^\/\/(?:#region)? (\S+\.[cm]?[jt]sx?)$/gm;
const MINIFIED_LINE_LENGTH = 300;

export class ServerTracer {
  #facts = new Facts(new Flow(() => {}, []));
  #input = new Input(this.#facts);
  #calls = { isOpen: false, call: Reflect.apply, construct: Reflect.construct };
  #hooks = new Hooks(this.#facts, this.#calls, this.#input);
  #parse = JSON.parse;
  /** The arguments and the answers of the call, once it is over. @type {unknown[]} */
  #given = [];
  #isOwn;

  /**
   * @param {string} main The file that Node.js runs.
   * @param {readonly string[]} listed Files that count as the server's own.
   */
  constructor(main, listed) {
    const home = existsSync(main) ? realpathSync(main) : main;
    const isOwn = ownFiles(home, listed);
    this.#isOwn = (/** @type {string} */ file) => isOwn(file) && !LAUNCHER.test(file);
    this.#facts.flow.fetchesInput();
    const { enter } = Hooks.prototype;
    // So a handler counts as a function, and not as a branch of the code that registered it.
    this.#hooks.enter = (at, callable) => {
      if (this.#calls.isOpen) enter.call(this.#hooks, at, callable);
    };
    const clone = globalThis.structuredClone;
    // It refuses the proxies that watch the input.
    globalThis.structuredClone = (value, options) => {
      try {
        return clone(value, options);
      } catch {
        return JSON.parse(JSON.stringify(value));
      }
    };
    Object.defineProperty(globalThis, HOOKS, { value: this.#hooks });
  }

  /** @type {(url: string, source: string) => string} */
  rewritten(url, source) {
    const file = pathOf(url);
    if (!this.#isOwn(file) || source.includes(`${HOOKS}.enter(`)) return source;
    try {
      return this.#rewrittenScript(scriptOf(url, source));
    } catch {
      this.#facts.unfollowed.push({ file });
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

  /** @param {boolean} wantsTexts */
  begin(wantsTexts) {
    this.#facts.forgetCall();
    this.#facts.begin(wantsTexts);
    this.#given = [];
    this.#facts.flow.begin(this.#given);
    this.#input.watched([]);
    this.#calls.isOpen = true;
    // What a server parses in a call is its input.
    JSON.parse = (...args) => this.#input.alsoWatched(this.#parse(...args));
  }

  /** @param {unknown[]} given */
  end(given) {
    JSON.parse = this.#parse;
    this.#calls.isOpen = false;
    this.#given.push(...given);
    return this.#facts.take();
  }
}

/** Throws if it cannot be followed. @type {(url: string, source: string) => Script} */
const scriptOf = (url, source) => {
  const sourceMapURL = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(source)?.[1];
  if (!sourceMapURL && source.length > MINIFIED_LINE_LENGTH * (source.split("\n").length + 10))
    throw new Error("its libraries cannot be told from its own code");
  /** @type {(isModule: boolean) => Script} */
  const read = (isModule) => new Script({ url, sourceMapURL, isModule }, source);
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
