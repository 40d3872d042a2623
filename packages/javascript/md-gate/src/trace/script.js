// A script that V8 runs, and where its parts are in the user's source.
import { Source, textIn } from "../source.js";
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
  #mapped;

  /**
   * Throws if the source cannot be parsed.
   * @param {import("../inspector.js").Loaded} loaded
   * @param {string} source
   */
  constructor(loaded, source) {
    this.loaded = loaded;
    this.source = source;
    this.tree = treeOf(source, Boolean(loaded.isModule));
    this.#mapped = new Source(loaded);
    this.file = this.#mapped.file;
    if (this.#mapped.texts.size === 0) this.#mapped.texts.set(this.file, source);
  }

  /** Nothing, for a line that a transpiler added. @type {(node: Node) => Place | undefined} */
  placeOf({ loc }) {
    return this.#mapped.placeOf(loc.start.line - 1, loc.start.column);
  }

  /** @type {(node: Node) => Place} */
  placeNear(node) {
    return (
      this.placeOf(node) ??
      (node.parent ? this.placeNear(node.parent) : { file: this.file, line: 1 })
    );
  }

  /** @type {(file: string) => { lines: string[], marks: import("./marks.js").Marks }} */
  #original(file) {
    let original = this.#originals.get(file);
    if (!original) {
      const lines = (this.#mapped.texts.get(file) ?? textIn(file)).split(/\r?\n/);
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
