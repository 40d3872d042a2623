// Lays out a table whose rows are lists of cells or records.

const DELIMITERS = { none: "---", left: ":---", center: ":---:", right: "---:" };
// A program may load both module forms, and so two classes of this name.
const IS_MARKDOWN = Symbol.for("md-safe.Markdown");

/** A table's cell that is escaped already, such as `new Markdown(md.link(label, url))`. */
export class Markdown {
  /** @param {string} source */
  constructor(source) {
    this.source = source;
    Object.defineProperty(this, IS_MARKDOWN, { value: true });
  }
}

/** @type {(value: unknown) => value is Markdown} */
const isMarkdown = (value) => IS_MARKDOWN in Object(value);

/**
 * Unlike `instanceof`, it also knows a value from a test runner's sandbox.
 * @type {(value: unknown) => string}
 */
const typeOf = (value) => Object.prototype.toString.call(value).slice("[object ".length, -1);

/** @type {(header: unknown, rows: unknown, align: unknown, write: (value: unknown) => string) => string} */
export const table = (header, rows, align, write) => {
  const titles = listed(header, "header");
  const names = titles.map((it) => String(isMarkdown(it) ? it.source : it));
  const delimiters = listed(align, "align").map(delimiter);
  const body = listed(rows, "rows").map((row, at) => cells(row, names, `rows[${at}]`));
  const width = body.reduce((widest, row) => Math.max(widest, row.length), titles.length);
  if (body.length === 0 || width === 0) return "";
  /** @type {(row: string[], blank?: string) => string} */
  const line = (row, blank = "") =>
    `| ${Array.from({ length: width }, (_, column) => row[column] ?? blank).join(" | ")} |\n`;
  const lines = [titles, ...body].map((row) =>
    line(row.map((it) => (isMarkdown(it) ? it.source : write(it)))),
  );
  return `${lines.toSpliced(1, 0, line(delimiters, DELIMITERS.none)).join("")}\n`;
};

/** @type {(align: unknown) => string} */
const delimiter = (align) => {
  const known = Object.entries(DELIMITERS).find(([name]) => name === (align ?? "none"));
  if (known) return known[1];
  throw new RangeError(`unknown alignment "${align}", expected left, center, right or null`);
};

/** @type {(value: unknown, what: string) => unknown[]} */
const listed = (value, what) => {
  if (typeOf(value) !== "String" && Symbol.iterator in Object(value)) return [...Object(value)];
  throw new TypeError(`${what} is of type ${typeOf(value)}: put it in an array`);
};

/**
 * A field may be absent. A header that misses the record's spelling would lose its data.
 * @type {(row: unknown, names: string[], what: string) => unknown[]}
 */
const cells = (row, names, what) => {
  const isMap = typeOf(row) === "Map";
  if (!isMap && (typeOf(row) !== "Object" || Symbol.iterator in Object(row))) {
    return listed(row, what);
  }
  const record = isMap ? Object.fromEntries(Object(row)) : Object(row);
  /** @type {(name: string) => boolean} */
  const has = (name) => (name in Object.prototype ? Object.hasOwn(record, name) : name in record);
  const missing = names.filter((name) => !has(name));
  for (const name of missing) {
    const others = Object.keys(record).filter(
      (it) => !names.includes(it) && (missing.length === names.length || isLike(it, name)),
    );
    if (others.length > 0) {
      throw new RangeError(`${what} has no field "${name}", but has "${others.join('", "')}"`);
    }
  }
  return names.map((name) => (has(name) ? record[name] : null));
};

/** @type {(...names: string[]) => boolean} */
const isLike = (...names) =>
  new Set(names.map((name) => name.toLowerCase().replace(/[ _-]/g, ""))).size === 1;
