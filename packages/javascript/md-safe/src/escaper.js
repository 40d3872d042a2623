import { asCount, asText, call } from "./engine.js";
import { cellsOf, isMarkdown } from "./table.js";

/** @typedef {"github" | "github-file" | "gitlab" | "mdx" | "commonmark" | "mattermost" | "model"} Target */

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
    const cells = lines.map((line) =>
      line.map((it) => (isMarkdown(it) ? it.source : this.cell(it))),
    );
    const lists = [alignments, ...cells].flatMap((it) => [String(it.length), ...it]);
    return call(["table", ...lists])[0];
  }

  /**
   * @param {string} method
   * @param {unknown[]} values
   */
  #write(method, ...values) {
    return call([method, this.#target, ...values.map(asText)])[0];
  }
}
