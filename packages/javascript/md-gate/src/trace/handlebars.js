// Handlebars compiles a template to code that maps to no source, so only its file is named.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathOf, textIn } from "../source.js";
import { isNeverOwn, projectOf } from "./own.js";

/** The scripts that may hold `compile`. */
export const COMPILER = /[\\/]handlebars[\\/].*[\\/](compiler|handlebars)\.js$/;
/** Where a template runs. Its source is `input` there. */
export const RENDER = "compiled.call(this, context, execOptions)";

const SKIPPED = /^(node_modules|target)$|^\./;
const MOST_ENTRIES = 20_000;

/**
 * A template does not know its file. While it runs, this seeks one with its text near its callers.
 * @type {(template: string) => string}
 */
export const fileOf = (template) => {
  const frames = String(new Error().stack).matchAll(/((?:file:|\/|\w:\\)[^()\n]*?):\d+:\d+\)?$/gm);
  const callers = [...frames].map(([, file]) => pathOf(file)).filter((it) => !isNeverOwn(it));
  const folders = [...callers.flatMap((it) => projectOf(it) ?? []), process.cwd()];
  const isInline = (/** @type {string} */ file) =>
    textIn(file).includes(template.trim().split("\n")[0]);
  return fileWith(template, folders) ?? callers.find(isInline) ?? "a Handlebars template";
};

/** @type {(template: string, folders: string[]) => string | undefined} */
const fileWith = (template, folders) => {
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
