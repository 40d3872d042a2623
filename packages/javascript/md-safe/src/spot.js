import { LINE_BREAK, SPACE, withPictures } from "./chars.js";

/** One character of a value, and what lies around it. */
export class Spot {
  /**
   * @param {string} value
   * @param {number} at
   */
  constructor(value, at) {
    this.value = value;
    this.at = at;
    this.c = value.slice(at, at + ((value.codePointAt(at) ?? 0) > 0xffff ? 2 : 1));
    this.end = at + this.c.length;
    this.isFirst = at === 0;
    this.isLast = this.end === value.length;
  }

  /**
   * What a sticky pattern matches from this character on. It sees the text before by look-behind.
   * @param {RegExp} pattern
   */
  match(pattern) {
    pattern.lastIndex = this.at;
    return pattern.exec(this.value);
  }

  /** @param {RegExp} pattern */
  is(pattern) {
    return this.match(pattern) !== null;
  }

  mayBeEntity() {
    return this.is(/&(#|\w*(;|$))/y);
  }

  endsListNumber() {
    return this.is(/[.)](?<=^\d*.)([\s\x85]|$)/y);
  }

  /** How a break, a tab or a control is written on one line. */
  folded() {
    if (this.c === "\t" || LINE_BREAK.test(this.c)) {
      return SPACE.test(this.value.charAt(this.at - 1)) ? "" : " ";
    }
    const picture = withPictures(this.c, "");
    return picture === this.c ? undefined : picture;
  }
}

/** @type {(value: string, start?: number, end?: number) => Generator<Spot>} */
export const spots = function* (value, start = 0, end = value.length) {
  for (let spot = new Spot(value, start); spot.at < end; spot = new Spot(value, spot.end)) {
    yield spot;
  }
};
