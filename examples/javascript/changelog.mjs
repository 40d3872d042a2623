// A changelog, in md-gate's `lines` mode: one process, and a line of JSON each way per input.
import { createInterface } from "node:readline";

// One line of text that stays text. The word joiner keeps URLs and mentions from being found.
/** @type {(value: string) => string} */
const text = (value) =>
  value
    .replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ")
    .trim()
    .replace(/[!-/:-@[-`{-~]/g, "\\$&\u2060");

/** @param {{ name: string, changes: { subject: string }[] }} release */
function changelog(release) {
  const entries = release.changes.map((change) => `- ${text(change.subject)}\n`);
  return `## ${text(release.name)}\n\n${entries.join("")}`;
}

/** @param {string} line */
function answer(line) {
  try {
    return { markdown: changelog(JSON.parse(line)) };
  } catch (error) {
    return { crashed: String(error) };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(answer(line)));
}
