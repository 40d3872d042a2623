// Handlebars compiles a template to code that maps to no source, so only its file is named.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { textIn } from "../source.js";

/** The scripts that may hold `compile`. */
export const COMPILER = /[\\/]handlebars[\\/].*[\\/](compiler|handlebars)\.js$/;
/** Where a template runs. Its source is `input` there. */
export const RENDER = "compiled.call(this, context, execOptions)";

const SKIPPED = /^(node_modules|target)$|^\./;
const MOST_ENTRIES = 20_000;

/**
 * A template does not know its file, so this seeks one with the same text, the nearest first.
 * @type {(template: string, folders: Iterable<string>) => string | undefined}
 */
export const fileWith = (template, folders) => {
  const size = Buffer.byteLength(template.trim());
  const queue = new Set(folders);
  for (const path of queue) {
    try {
      const found = statSync(path);
      // The program may have trimmed it.
      if (found.isFile() && found.size >= size && found.size < size + 64) {
        if (textIn(path).trim() === template.trim()) return path;
      } else if (found.isDirectory() && queue.size < MOST_ENTRIES) {
        for (const name of readdirSync(path)) if (!SKIPPED.test(name)) queue.add(join(path, name));
      }
    } catch {
      // What cannot be read is not where the template came from.
    }
  }
};
