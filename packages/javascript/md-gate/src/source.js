// The user's source of a script that V8 runs.
import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** @type {(name: string) => string} */
export const pathOf = (name) => resolve(name.startsWith("file:") ? fileURLToPath(name) : name);

/** Empty if it cannot be read. @type {(file: string) => string} */
export const textIn = (file) => {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
};

export class Source {
  /** The texts that the map holds, by file. @type {Map<string, string | undefined>} */
  texts = new Map();
  /** @type {SourceMap | undefined} */
  #map;
  #folder;

  /** @param {import("./inspector.js").Loaded} script */
  constructor({ url, sourceMapURL = "" }) {
    this.file = pathOf(url);
    const inline = /^data:.*?base64,(.*)/.exec(sourceMapURL)?.[1];
    const mapFile = inline ? this.file : resolve(dirname(this.file), sourceMapURL);
    this.#folder = dirname(mapFile);
    try {
      const map = JSON.parse(inline ? Buffer.from(inline, "base64").toString() : textIn(mapFile));
      this.#folder = resolve(this.#folder, map.sourceRoot?.replace(/^file:\/\//, "") ?? "");
      for (const [index, name] of map.sources.entries())
        this.texts.set(this.#fileOf(name), map.sourcesContent?.[index]);
      this.#map = new SourceMap(map);
    } catch {
      // With no map that can be read, the script is its own source.
      this.texts.clear();
    }
  }

  /** @type {(name: string) => string} */
  #fileOf(name) {
    if (name.startsWith("file:")) return pathOf(name);
    if (name.startsWith("webpack:")) return resolve(name.replace(/^webpack:\/\/[^/]*\//, ""));
    return resolve(this.#folder, name);
  }

  /**
   * Nothing, for a line that a transpiler added.
   * @param {number} line Counted from 0, as the column is.
   * @param {number} column
   * @returns {{ file: string, line: number } | undefined}
   */
  placeOf(line, column) {
    if (!this.#map) return { file: this.file, line: line + 1 };
    for (const at of [column, Number.MAX_SAFE_INTEGER]) {
      const entry = /** @type {import("node:module").SourceMapping} */ (
        this.#map.findEntry(line, at)
      );
      if (entry.generatedLine === line && entry.originalSource)
        return { file: this.#fileOf(entry.originalSource), line: entry.originalLine + 1 };
    }
  }
}
