// The comments by which c8, istanbul, vitest and node leave code out of coverage.

const MARK =
  /\/[/*]\s*(?:(?:c8|v8|istanbul) ignore|node:coverage(?: ignore)?)\s+(\w+)(?:\s+(\d+))?/;

/**
 * `lines` are left out one by one. `next`, `if` and `else` hold the lines where a whole statement
 * starts, or an `if` of which one arm is left out. Lines count from 1.
 * @typedef {Record<"lines" | "next" | "if" | "else", Set<number>>} Marks
 */

/** @type {(lines: string[]) => Marks} */
export const marksIn = (lines) => {
  /** @type {Marks} */
  const marks = { lines: new Set(), next: new Set(), if: new Set(), else: new Set() };
  let isOff = lines.some((text) => MARK.exec(text)?.[1] === "file");
  for (const [index, text] of lines.entries()) {
    const [, word, count] = MARK.exec(text) ?? [];
    if (word === "start" || word === "disable") isOff = true;
    if (word === "stop" || word === "enable") isOff = false;
    if (isOff) marks.lines.add(index + 1);
    if (word !== "next" && word !== "if" && word !== "else") continue;
    const isAlone = /^\s*(\/\/.*|\/\*.*\*\/\s*)$/.test(text);
    const line = index + (isAlone ? 2 : 1);
    if (!count) marks[word].add(line);
    for (let more = 0; more < Math.min(Number(count), lines.length); more++)
      marks.lines.add(line + more);
  }
  return marks;
};
