// How each kind of parser needs a character to be written.
import { ALPHANUMERIC, PUNCTUATION, trimmed } from "./chars.js";
import { Spot } from "./spot.js";

/**
 * "anywhere" is text, a cell or a heading. "inline" is the same, with a title's markup kept.
 * @typedef {"text" | "cell" | "heading" | "anywhere" | "inline" | "label" | "html"} Context
 * @typedef {"literal" | "backslash" | "entity"} Spelling
 */

// A longer run of marks is escaped unseen, so that the time stays linear.
const NEIGHBOURS = /(?=(.))(?<=(?!\1)(.)\1{0,3})\1{1,4}(?!\1)(.)/suy;
// A backtick or a `<` could hide one half of a pair of brackets from the reader.
const PLAIN_PAIR = /\[(?![!^]|[xX]\])([^[\]`<]*)\](?=([^([]))/y;

/** @type {(spot: Spot, context: Context, marks: string) => Spelling} */
export const forCommonmark = (spot, context, marks) => {
  const mayStartLine = ["text", "anywhere", "inline", "html"].includes(context);
  if (!((mayStartLine && startsBlock(spot)) || acts(spot, context, marks))) return "literal";
  // To cmark-gfm even an escaped backslash escapes the pipe after it.
  const mayEndCell = spot.isLast && ["cell", "anywhere", "inline"].includes(context);
  return spot.c === "\\" && mayEndCell ? "entity" : "backslash";
};

/** @type {(spot: Spot) => boolean} */
const startsBlock = (spot) =>
  spot.endsListNumber() || spot.is(/^([>|:~]|([#\-+=*_])\2*([\s\x85|:]|$))/y);

/** @type {(spot: Spot, context: Context, marks: string) => boolean} */
const acts = (spot, context, marks) => {
  switch (spot.c) {
    case "`":
      return true;
    case "[":
    case "]":
      return context === "label" || !isInPlainPair(spot);
    case "\\":
      return spot.isLast || PUNCTUATION.test(spot.value[spot.end]);
    case "<":
      return spot.is(/<([A-Za-z/!?]|((?![<>@(),:;])[!-~])*(@|$))/y);
    case "&":
      return spot.mayBeEntity();
    case "|":
      return context !== "text" && context !== "heading";
    case "#":
      return mayEndHeading(context) && spot.is(/#$(?<=(^|[\s\x85])#+)/y);
    // These would join brackets beside the value, as a link, an image or a footnote.
    case "(":
      return spot.isFirst && context !== "label";
    case "!":
      return spot.isLast && context !== "label";
    case "^":
      return spot.isFirst && context === "label";
    default:
      return marks.includes(spot.c) && mayDelimit(spot);
  }
};

/** @type {(context: Context) => boolean} */
const mayEndHeading = (context) => ["heading", "anywhere", "inline"].includes(context);

/** @type {(spot: Spot) => boolean} */
const mayDelimit = (spot) => {
  const [, , before = "", after = ""] = spot.match(NEIGHBOURS) ?? [];
  const isInWord = spot.c === "_" && isLetter(before) && isLetter(after);
  return !(isInWord || (before === " " && after === " "));
};

/**
 * Enclosed letters are alphabetic to Unicode, and punctuation to a reader.
 * @type {(c: string) => boolean}
 */
const isLetter = (c) => ALPHANUMERIC.test(c) && !/\p{So}/u.test(c);

/**
 * As in `#[cfg] x`, which only a definition could make a link.
 * @type {(spot: Spot) => boolean}
 */
const isInPlainPair = (spot) => {
  const inside = spot.c === "[" ? "" : spot.match(/(?<=(\[[^[\]`<]*))/y)?.[1];
  if (inside === undefined) return false;
  const pair = new Spot(spot.value, spot.at - inside.length).match(PLAIN_PAIR);
  return pair !== null && (pair.index > 0 || !(pair[2] === ":" || trimmed(pair[1]) === ""));
};

/**
 * A backslash where every reader honours one, and an entity elsewhere.
 * @type {(spot: Spot, context: Context) => Spelling}
 */
export const forOldMarked = (spot, context) => {
  const leadsBlock = spot.is(/^([-+=])\1*(?!\1|[\p{Alphabetic}\p{N}])/uy);
  const needsEntity =
    spot.is(/[$|\u2424]|[`*~]$|<(?! )|^[(:]|(?<=\])\(|\\(?![\p{Alphabetic}\p{N} ])/uy) ||
    (context === "label" && spot.is(/[[\]`]|^\^/y)) ||
    (context === "inline" && spot.c === "*") ||
    (context === "heading" && spot.is(/\}$/y)) ||
    // It drops a `#` that ends a heading, escaped or not.
    (mayEndHeading(context) && spot.is(/#$/y)) ||
    (spot.c === "_" && !spot.is(/(?<=[\p{Alphabetic}\p{N}])_[A-Za-z0-9]/uy)) ||
    (spot.c === "=" && leadsBlock) ||
    spot.mayBeEntity();
  if (needsEntity) return "entity";
  const needsBackslash = leadsBlock || spot.is(/[`*~[\]]|!$|^[#>]/y) || spot.endsListNumber();
  return needsBackslash ? "backslash" : "literal";
};
