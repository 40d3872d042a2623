// Code spans and fences.
import { LINE_BREAK, trimmed, verbatim, withoutTags, withPictures } from "./chars.js";
import { Prose } from "./prose.js";

/** @typedef {import("./sites.js").Site} Site */

// cmark-gfm and comrak know no span's delimiter past 80, and keep a fence's length in a byte.
const WIDEST_SPAN = 63;
const WIDEST_FENCE = 255;

/** @type {(value: string, site: Site) => string} */
export const span = (value, site) => {
  const ticks = ticksAround(value);
  if (!ticks) return element(value, site);
  const padding = value.includes("`") ? " " : "";
  return value && `${ticks}${padding}${verbatim(value)}${padding}${ticks}`;
};

/** @type {(value: string, site: Site) => string} */
export const spanInCell = (value, site) => {
  // Readers disagree on whether `\\|` ends a cell, and old marked knows no escaped pipe at all.
  const hidesNoPipe = value.includes("\\|") || site.isOldMarked || !ticksAround(value);
  if (value.includes("|") && hidesNoPipe) return element(value, site);
  return span(value.replaceAll("|", "\\|"), site);
};

/** @type {(value: string) => string} */
const ticksAround = (value) => {
  const taken = new Set(value.match(/`+/g));
  let ticks = "`";
  while (taken.has(ticks)) ticks += "`";
  return ticks.length <= WIDEST_SPAN ? ticks : "";
};

/** @type {(value: string, site: Site) => string} */
const element = (value, site) => {
  const text = new Prose(site, "html").write(value);
  return site.readsTags ? `<code>${text}</code>` : text;
};

/** @type {(body: string, language: string, site: Site) => string} */
export const fence = (body, language, site) => {
  if (!trimmed(body)) return "";
  const [name] = trimmed(language).split(/[^\w+.#-]/, 1);
  const info = site.liveFences.includes(name.toLowerCase()) ? "" : name;
  const delimiter =
    longerThanAny(body, "`") ?? longerThanAny(body, "~") ?? "`".repeat(WIDEST_FENCE);
  const code = body.split(LINE_BREAK).join("\n").replace(/\n$/, "");
  const shown = withPictures(site.readsHiddenText ? withoutTags(code) : code, "\t\n");
  const closer = new RegExp(`${delimiter.slice(1)}(?=${delimiter[0]})`, "g");
  return `${delimiter}${info}\n${shown.replace(closer, "$&\u2060")}\n${delimiter}\n`;
};

/** @type {(body: string, mark: string) => string | undefined} */
const longerThanAny = (body, mark) => {
  const runs = body.match(new RegExp(`${mark}+`, "g")) ?? [""];
  const width = runs.reduce((longest, run) => Math.max(longest, run.length), 2) + 1;
  return width <= WIDEST_FENCE ? mark.repeat(width) : undefined;
};
