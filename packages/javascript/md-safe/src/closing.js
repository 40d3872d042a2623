// The words that close an issue, as in `fixes #12`. A joiner after the word leaves the link.
import { Spot } from "./spot.js";

/** @typedef {{ words: RegExp, key: RegExp, readsSource: boolean }} Closing */

/** @type {Closing} */
export const ON_GITHUB = {
  words: /(?<![a-z0-9])(close[sd]?|fix(e[sd])?|resolve[sd]?)(?![a-z0-9])/gi,
  key: /gh-(\d|$)/iy,
  readsSource: false,
};

/** @type {Closing} */
export const ON_GITLAB = {
  words:
    /(?<![a-z0-9])((clos|resolv)(e[sd]?|ing)|fix(e[sd]|ing)?|implement(s|ed|ing)?)(?![a-z0-9])/gi,
  key: /[A-Z][A-Z0-9_]+-(\d|$)/y,
  readsSource: true,
};

const GAP = /[*_]*([\s\x85:][\s\x85:*_]*(issues?[\s\x85]+)?|$)/y;
const NUMBER = /[\w./-]*#(\d|$)|https?:|$/iy;

/**
 * Where each word ends that closes an issue, or could with the text after the value.
 * @type {(value: string, closing: Closing, keepsNumbers: boolean) => number[]}
 */
export const wordEnds = (value, { words, key, readsSource }, keepsNumbers) => {
  const forms = keepsNumbers ? [NUMBER, key] : readsSource ? [key] : [];
  if (forms.length === 0) return [];
  const ends = Array.from(value.matchAll(words), (word) => word.index + word[0].length);
  return ends.filter((end) => {
    const gap = new Spot(value, end).match(GAP);
    return gap && forms.some((form) => new Spot(value, end + gap[0].length).is(form));
  });
};
