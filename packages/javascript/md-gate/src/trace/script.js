// A script that V8 runs, and where its parts are in the user's source.
import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { dirname, resolve } from "node:path";
import { pathOf } from "../places.js";
import { marksIn } from "./marks.js";
import { above, treeOf } from "./syntax.js";

/**
 * @typedef {import("./syntax.js").Node} Node
 * @typedef {import("../places.js").Place} Place
 */

// What transpilers and istanbul add, which a user would not recognise.
const ADDED =
  /cov_\w+\(\)\.\w(\[\d+\])+\+\+[,;]\s*|\/\*[\s\S]*?\*\/|\b(__vi\w+__|import_\w+|\w+_1)\./g;

export class Script {
  /** @type {Map<string, { lines: string[], marks: import("./marks.js").Marks }>} */
  #originals = new Map();
  /** @type {Map<string, string | undefined>} */
  #contents = new Map();
  /** @type {SourceMap | undefined} */
  #map;
  #base;

  /**
   * Throws if the source cannot be parsed.
   * @param {import("../inspector.js").Loaded} loaded
   * @param {string} source
   */
  constructor(loaded, source) {
    this.loaded = loaded;
    this.source = source;
    this.file = pathOf(loaded.url);
    this.tree = treeOf(source, Boolean(loaded.isModule));
    const url = loaded.sourceMapURL ?? "";
    const inline = /^data:.*?base64,(.*)/.exec(url)?.[1];
    const beside = resolve(dirname(this.file), inline ? "inline" : url);
    this.#base = dirname(beside);
    try {
      const map = JSON.parse(inline ? Buffer.from(inline, "base64").toString() : textIn(beside));
      this.#base = resolve(this.#base, map.sourceRoot?.replace(/^file:\/\//, "") ?? "");
      this.#map = new SourceMap(map);
      for (const [index, name] of map.sources.entries())
        this.#contents.set(this.#fileOf(name), map.sourcesContent?.[index]);
    } catch {
      // With no map that can be read, the script is the source.
      this.#map = undefined;
      this.#contents.set(this.file, source);
    }
  }

  /** @type {(name: string) => string} */
  #fileOf(name) {
    if (name.startsWith("file:")) return pathOf(name);
    return name.startsWith("webpack:")
      ? resolve(name.replace(/^webpack:\/\/[^/]*\//, ""))
      : resolve(this.#base, name);
  }

  /** Nothing, for a line that a transpiler added. @type {(node: Node) => Place | undefined} */
  placeOf(node) {
    const { line, column } = node.loc.start;
    if (!this.#map) return { file: this.file, line };
    for (const at of [column, Number.MAX_SAFE_INTEGER]) {
      const entry = /** @type {import("node:module").SourceMapping} */ (
        this.#map.findEntry(line - 1, at)
      );
      if (entry.generatedLine === line - 1 && entry.originalSource)
        return { file: this.#fileOf(entry.originalSource), line: entry.originalLine + 1 };
    }
  }

  /** @type {(node: Node) => Place} */
  placeNear(node) {
    return this.placeOf(node) ?? (node.parent ? this.placeNear(node.parent) : { file: this.file, line: 1 });
  }

  /** @type {(file: string) => { lines: string[], marks: import("./marks.js").Marks }} */
  #original(file) {
    let original = this.#originals.get(file);
    if (!original) {
      const lines = (this.#contents.get(file) ?? textIn(file)).split(/\r?\n/);
      original = { lines, marks: marksIn(lines) };
      this.#originals.set(file, original);
    }
    return original;
  }

  /** The user's line where it starts. @type {(node: Node) => string} */
  lineOf(node) {
    const { file, line } = this.placeNear(node);
    return this.#original(file).lines[line - 1]?.trim() ?? this.textOf(node);
  }

  /** Its code, on one line. @type {(node: Node) => string} */
  textOf(node) {
    const text = this.source.slice(node.start, node.end).replace(ADDED, "");
    return text.replace(/\(0,\s*([\w$.]+)\)/g, "$1").replace(/\s+/g, " ");
  }

  /** Whether a comment leaves it out of coverage. @type {(node: Node) => boolean} */
  isIgnored(node) {
    const { file, line } = this.placeNear(node);
    const { marks } = this.#original(file);
    /** @type {(it: Node, lines: Set<number>) => boolean} */
    const startsIn = (it, lines) => lines.size > 0 && lines.has(this.placeOf(it)?.line ?? 0);
    /** @type {(it: Node) => boolean} */
    const isMarked = (it) =>
      Boolean(it.parent) &&
      (startsIn(it, marks.next) ||
        (it.parent.consequent === it && startsIn(it.parent, marks.if)) ||
        (it.parent.alternate === it && startsIn(it.parent, marks.else)));
    return marks.lines.has(line) || isMarked(node) || Boolean(above(node, isMarked));
  }
}

/** Empty if it cannot be read. @type {(file: string) => string} */
export const textIn = (file) => {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
};
