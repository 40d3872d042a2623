// The code spans and emphasis that a title keeps: the plain forms, on which readers agree.
import { Spot } from "./spot.js";

/** @typedef {[start: number, end: number]} Span */

// Three backticks could open a fence.
const CODE_SPAN = /(``?)(?!`).*?(?<!`)\1(?!`)/sy;
// A delimiter counts only if it can apply to the text on one side alone.
const OPENER = /(?<=^| )(\*+|_+)[^\s\x85*_]|(?<=\()(\*+|_+)[\p{Alphabetic}\p{N}]/uy;
const CLOSER = /(?<=[^\s\x85*_])(\*+|_+)( |$)|(?<=[\p{Alphabetic}\p{N}])(\*+|_+)[).,:;!?]/uy;
const WIDEST_EMPHASIS = 3;

/** @type {(value: string, isOldMarked: boolean) => Span[]} */
export const keptMarkup = (value, isOldMarked) => {
  /** @type {Span[]} */
  const kept = [];
  /** @type {{ mark: string, span: Span }[]} */
  let openers = [];
  const runs = /`+|\*+|_+/g;
  for (let run = runs.exec(value); run; run = runs.exec(value)) {
    const [mark, spot] = [run[0], new Spot(value, run.index)];
    const code = spot.match(CODE_SPAN)?.[0];
    runs.lastIndex = spot.at + (code ?? mark).length;
    /** @type {Span} */
    const span = [spot.at, runs.lastIndex];
    const opened = openers.findIndex((opener) => opener.mark === mark);
    if (code) {
      // Old marked would end an emphasis or an earlier link inside the span.
      if (isOldMarked) openers = [];
      const isAtEdge = spot.isFirst || runs.lastIndex === value.length;
      if (holdsAnywhere(code, isAtEdge) && !(isOldMarked && code.includes("]("))) kept.push(span);
    } else if (spot.is(OPENER)) {
      openers = openers.filter((opener) => opener.mark !== mark);
      if (mark.length <= WIDEST_EMPHASIS) openers.push({ mark, span });
    } else if (opened >= 0 && spot.is(CLOSER)) {
      kept.push(openers[opened].span, span);
      openers.length = opened;
    }
  }
  return kept.sort(([a], [b]) => a - b);
};

/**
 * No spelling of a pipe is right both in a cell and out of one. Wide spans come apart.
 * @type {(span: string, isAtEdge: boolean) => boolean}
 */
const holdsAnywhere = (span, isAtEdge) =>
  !(span.includes("|") || (isAtEdge && span.slice(1, -1).includes("`")));
