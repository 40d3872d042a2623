// Reads a table whose rows are lists of cells or records.

/**
 * Unlike `instanceof`, it also knows a value from a test runner's sandbox.
 * @type {(value: unknown) => string}
 */
const typeOf = (value) => Object.prototype.toString.call(value).slice("[object ".length, -1);

/**
 * The first of the `lines` is the header.
 * @type {(header: unknown, rows: unknown, align: unknown) => { alignments: string[], lines: unknown[][] }}
 */
export const cellsOf = (header, rows, align) => {
  const titles = listed(header, "header");
  const names = titles.map(String);
  const alignments = listed(align, "align").map((it) => String(it ?? "none"));
  const body = listed(rows, "rows").map((row, at) => cells(row, names, `rows[${at}]`));
  return { alignments, lines: [titles, ...body] };
};

/** @type {(value: unknown, what: string) => unknown[]} */
export const listed = (value, what) => {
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
