import { asCount, asText, call } from "./engine.js";
import { fragment, hole, isMarkdown, run, stateOf } from "./markdown.js";
import { cellsOf, listed } from "./table.js";

/** @typedef {"github" | "github-file" | "gitlab" | "mdx" | "commonmark" | "mattermost" | "model" | "any" | "telegram" | "telegram-legacy" | "telegram-html" | "discord" | "slack"} Target */
/** @typedef {import("./markdown.js").Markdown} Markdown */
/** @typedef {import("./markdown.js").Part} Part */

/**
 * The value, or its start and `…` within `maxChars` code points. Clip first, then escape.
 * The cut never falls inside a surrogate pair, an escape or an emoji, nor before a combining accent.
 * @type {(value: unknown, maxChars: number) => string}
 */
export const clip = (value, maxChars) =>
  call(["clip", asText(value), asCount(maxChars, "maxChars")])[0];

/**
 * Finished output with a picture for each control character, bidi override and hidden tag.
 * @type {(markdown: unknown) => string}
 */
export const stripControls = (markdown) => call(["stripControls", asText(markdown)])[0];

/**
 * Changes only what would act on the target, in the place that each method names.
 * A value may be of any type. `null` and `undefined` are blank.
 */
export class Escaper {
  #target;

  /** @param {Target} target */
  constructor(target) {
    this.#target = String(target);
    // This throws if the target is unknown.
    this.#write("text", "");
  }

  /**
   * A tag that writes each value for its place in the template: md.format`| ${title} |`.
   * @param {TemplateStringsArray} strings
   * @param {unknown[]} values
   * @returns {Markdown}
   */
  format(strings, ...values) {
    if (!Array.isArray(strings?.raw)) {
      throw new TypeError("format is a tag: write md.format`…`, with no parentheses");
    }
    /** @type {Part[]} */
    const parts = [];
    for (let at = 0; at < strings.length; at++) {
      if (at > 0) parts.push(hole(values[at - 1]));
      parts.push({ kind: "o", content: strings[at] ?? strings.raw[at] });
    }
    return fragment(this.#target, parts);
  }

  /**
   * Values or fragments, with your own Markdown between them.
   * @param {string | Markdown} separator
   * @param {Iterable<unknown>} items
   * @returns {Markdown}
   */
  join(separator, items) {
    if (typeof separator !== "string" && !isMarkdown(separator)) {
      throw new TypeError("join takes the separator first, and then the items");
    }
    const holes = listed(items, "items").map(hole);
    // As in the crate, an empty item among lines that are fragments is a blank line.
    const isLayout =
      holes.some((it) => it.content === "") &&
      holes.some((it) => it.kind === "f") &&
      /^[ >\r]*\n[ >\r\n]*$/.test(String(separator));
    /** @type {Part[]} */
    const parts = [];
    for (const part of holes) {
      if (parts.length > 0) parts.push({ kind: "o", content: separator });
      parts.push(isLayout && part.content === "" ? { kind: "o", content: "" } : part);
    }
    return fragment(this.#target, parts);
  }

  /**
   * A template's value that keeps its code spans, emphasis and issue numbers, as `inline` does.
   * @param {unknown} value
   * @returns {Markdown}
   */
  title(value) {
    return fragment(this.#target, [{ kind: "t", content: asText(value) }]);
  }

  /**
   * A template's value of plain text whose line breaks show, in a cell too.
   * @param {unknown} value
   * @returns {Markdown}
   */
  lines(value) {
    return fragment(this.#target, [{ kind: "l", content: asText(value) }]);
  }

  /**
   * A value that is Markdown on purpose. It keeps its lists, code, emphasis and links, but does not
   * fetch, ping or leave its place.
   * @param {unknown} body
   * @returns {Markdown}
   */
  markdown(body) {
    return fragment(this.#target, [{ kind: "b", content: asText(body) }]);
  }

  /**
   * A stand-in for a value or a fragment, to put in any string that then goes to `finish`.
   * @param {unknown} value
   */
  mark(value) {
    return run("mark", this.#target, fragment(this.#target, [hole(value)]));
  }

  /**
   * Writes each marked value of `page` for its place. All else in it is trusted.
   * @param {string} page
   * @returns {Markdown}
   */
  finish(page) {
    return fragment(this.#target, [{ kind: "m", content: asText(page) }]);
  }

  /**
   * For a paragraph, a list item or emphasis.
   * @param {unknown} value
   */
  text(value) {
    return this.#write("text", value);
  }

  /** @param {unknown} value */
  cell(value) {
    return this.#write("cell", value);
  }

  /** @param {unknown} value */
  heading(value) {
    return this.#write("heading", value);
  }

  /**
   * For a title in any of those three. It keeps code spans, emphasis and issue numbers.
   * @param {unknown} value
   */
  inline(value) {
    return this.#write("inline", value);
  }

  /**
   * For between a link's `[` and `]`.
   * @param {unknown} value
   */
  label(value) {
    return this.#write("label", value);
  }

  /**
   * For an element, a comment or a quoted attribute.
   * @param {unknown} value
   */
  html(value) {
    return this.#write("html", value);
  }

  /**
   * A code span, with its backticks.
   * @param {unknown} value
   */
  code(value) {
    return this.#write("code", value);
  }

  /**
   * A code span for a table's cell, with its backticks.
   * @param {unknown} value
   */
  codeCell(value) {
    return this.#write("codeCell", value);
  }

  /**
   * A code block, for the margin. A language that the target would draw is left out.
   * @param {unknown} body
   * @param {unknown} [language]
   */
  fence(body, language) {
    return this.#write("fence", body, language);
  }

  /**
   * A block quote that keeps the value's lines, and a blank line.
   * @param {unknown} body
   */
  quote(body) {
    return this.#write("quote", body);
  }

  /**
   * A whole link. With a blank or unsafe URL it is only the label.
   * @param {unknown} label
   * @param {unknown} url
   */
  link(label, url) {
    return this.#write("link", label, url);
  }

  /**
   * For between `(` and `)`. A scheme but http, https and mailto has its colon encoded.
   * @param {unknown} url
   */
  destination(url) {
    return this.#write("destination", url);
  }

  /**
   * For between a link's double quotes.
   * @param {unknown} value
   */
  linkTitle(value) {
    return this.#write("linkTitle", value);
  }

  /**
   * A string in YAML or TOML, with its quotes.
   * @param {unknown} value
   */
  frontMatter(value) {
    return this.#write("frontMatter", value);
  }

  /**
   * A table as wide as its longest row, and a blank line. With no row it is nothing.
   * @param {readonly unknown[]} header
   * @param {Iterable<object>} rows Each is an array of cells, or an object or a `Map` whose fields
   *   the header names.
   * @param {readonly ("left" | "center" | "right" | null)[]} [align]
   */
  table(header, rows, align = []) {
    const { alignments, lines } = cellsOf(header, rows, align);
    const cells = lines.map((line) => line.map((it) => this.#tableCell(it)));
    const lists = [alignments, ...cells].flatMap((it) => [String(it.length), ...it]);
    return call(["table", this.#target, ...lists])[0];
  }

  /** @param {unknown} value */
  #tableCell(value) {
    if (!isMarkdown(value)) return this.cell(value);
    return stateOf(value).target ? this.format`| ${value} |`.source.slice(2, -2) : value.source;
  }

  /**
   * @param {string} method
   * @param {unknown[]} values
   */
  #write(method, ...values) {
    return call([method, this.#target, ...values.map(asText)])[0];
  }
}
