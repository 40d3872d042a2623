import { asText, LINE_BREAK, trimmed, verbatim, withoutTags } from "./chars.js";
import { fence, span, spanInCell } from "./code.js";
import { Prose } from "./prose.js";
import { SITES } from "./sites.js";
import { table } from "./table.js";
import { destination, hasUnsafeScheme, linkTitle } from "./url.js";

/**
 * Changes only what would act on the target, in the place that each method names.
 * A value may be of any type. `null` and `undefined` are blank.
 */
export class Escaper {
  #site;

  /** @param {import("./sites.js").Target} target */
  constructor(target) {
    if (!Object.hasOwn(SITES, target)) {
      const known = Object.keys(SITES).join(", ");
      throw new RangeError(`unknown target "${target}", expected one of: ${known}`);
    }
    this.#site = SITES[target];
  }

  /**
   * For a paragraph, a list item or emphasis.
   * @param {unknown} value
   */
  text(value) {
    return this.#prose(value, "text");
  }

  /** @param {unknown} value */
  cell(value) {
    return this.#prose(value, "cell");
  }

  /** @param {unknown} value */
  heading(value) {
    return this.#prose(value, "heading");
  }

  /**
   * For a title in any of those three. It keeps code spans, emphasis and issue numbers.
   * @param {unknown} value
   */
  inline(value) {
    return this.#prose(value, "inline");
  }

  /**
   * For between a link's `[` and `]`.
   * @param {unknown} value
   */
  label(value) {
    return this.#prose(trimmed(value) || "…", "label");
  }

  /**
   * For an element, a comment or a quoted attribute.
   * @param {unknown} value
   */
  html(value) {
    return this.#prose(value, "html");
  }

  /**
   * A code span, with its backticks.
   * @param {unknown} value
   */
  code(value) {
    return span(this.#visible(value), this.#site);
  }

  /**
   * A code span for a table's cell, with its backticks.
   * @param {unknown} value
   */
  codeCell(value) {
    return spanInCell(this.#visible(value), this.#site);
  }

  /**
   * A code block, for the margin. A language that the target would draw is left out.
   * @param {unknown} body
   * @param {unknown} [language]
   */
  fence(body, language) {
    return fence(asText(body), asText(language), this.#site);
  }

  /**
   * A block quote that keeps the value's lines, and a blank line.
   * @param {unknown} body
   */
  quote(body) {
    const lines = Array.from(trimmed(body).split(LINE_BREAK), (line) => this.text(line));
    const kept = lines.filter((line, index) => line || lines[index - 1]);
    return kept.length > 0 ? `${kept.map((it) => (it ? `> ${it}\n` : ">\n")).join("")}\n` : "";
  }

  /**
   * A whole link. With a blank or unsafe URL it is only the label.
   * @param {unknown} label
   * @param {unknown} url
   */
  link(label, url) {
    const address = trimmed(url);
    const shown = trimmed(label) || address;
    if (!address || hasUnsafeScheme(address)) return this.#prose(shown, "anywhere");
    return `[${this.label(shown)}](${this.destination(address)})`;
  }

  /**
   * For between `(` and `)`. A scheme but http, https and mailto has its colon encoded.
   * @param {unknown} url
   */
  destination(url) {
    return destination(trimmed(url), this.#site.isOldMarked);
  }

  /**
   * For between a link's double quotes.
   * @param {unknown} value
   */
  linkTitle(value) {
    return linkTitle(this.#visible(value), this.#site.isOldMarked);
  }

  /**
   * A string in YAML or TOML, with its quotes.
   * @param {unknown} value
   */
  frontMatter(value) {
    const escaped = this.#visible(value).replace(/["\\]/g, "\\$&");
    return `"${verbatim(escaped.replace(/[\ufffe\uffff]/g, "\ufffd"))}"`;
  }

  /**
   * A table as wide as its longest row, and a blank line. With no row it is nothing.
   * @param {readonly unknown[]} header
   * @param {Iterable<object>} rows Each is an array of cells, or an object or a `Map` whose fields
   *   the header names.
   * @param {readonly ("left" | "center" | "right" | null)[]} [align]
   */
  table(header, rows, align = []) {
    return table(header, rows, align, (value) => this.cell(value));
  }

  /**
   * @param {unknown} value
   * @param {import("./parsers.js").Context} context
   */
  #prose(value, context) {
    return new Prose(this.#site, context).write(this.#visible(value));
  }

  /** @param {unknown} value */
  #visible(value) {
    return this.#site.readsHiddenText ? withoutTags(trimmed(value)) : trimmed(value);
  }
}
