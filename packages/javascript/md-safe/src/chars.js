// The classes of character that every writer treats alike.

export const LINE_BREAK = /\r\n|[\n\v\f\r\x85\u2028\u2029]/;
export const SPACE = /[\s\x85]/;
export const PUNCTUATION = /[!-/:-@[-`{-~]/;
export const ALPHANUMERIC = /[\p{Alphabetic}\p{N}]/u;

const CONTROL = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
const FLAGS = ["gbeng\x7f", "gbsct\x7f", "gbwls\x7f"];
/** @type {Record<string, string>} */
const NAMED_ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/**
 * A lone surrogate cannot be written as UTF-8, so it becomes U+FFFD.
 * @type {(value: unknown) => string}
 */
export const asText = (value) => String(value ?? "").toWellFormed();

/**
 * A pattern with `$` would take quadratic time.
 * @type {(text: string, unit: RegExp) => string}
 */
export const trimEnd = (text, unit) => {
  let end = text.length;
  while (end > 0 && unit.test(text[end - 1])) end--;
  return text.slice(0, end);
};

/** @type {(value: unknown) => string} */
export const trimmed = (value) => trimEnd(asText(value).replace(/^[\s\x85]+/, ""), SPACE);

/**
 * An entity will not do for a control character: readers disagree on what it means.
 * @type {(text: string, kept: string) => string}
 */
export const withPictures = (text, kept) =>
  text.replace(CONTROL, (c) => {
    if (kept.includes(c)) return c;
    if (c < " ") return String.fromCharCode(0x2400 + c.charCodeAt(0));
    return c === "\x7f" ? "␡" : "\ufffd";
  });

/**
 * On one line, with nothing escaped, as a code span holds it.
 * @type {(value: string) => string}
 */
export const verbatim = (value) =>
  withPictures(
    value
      .split(LINE_BREAK)
      .join(" ")
      .replace(/[\t\u2424]/g, " "),
    "",
  );

/**
 * Unicode's tag characters spell text that does not show. Three flags are made of them.
 * @type {(text: string) => string}
 */
export const withoutTags = (text) =>
  text.replace(/[\u{e0000}-\u{e007f}]+/gu, (run) => {
    const spelled = [...run].map((tag) => String.fromCharCode(tag.charCodeAt(1) & 0x7f));
    return FLAGS.includes(spelled.join("")) ? run : "\ufffd".repeat(spelled.length);
  });

/** @type {(c: string) => string} */
export const entity = (c) => NAMED_ENTITIES[c] ?? `&#${c.codePointAt(0)};`;

/**
 * Finished output with a picture for each control character, bidi override and hidden tag.
 * @type {(markdown: string) => string}
 */
export const stripControls = (markdown) => withPictures(withoutTags(asText(markdown)), "\t\n\r");
