// A release's section of a changelog file.
import { Escaper } from "md-safe";

const md = new Escaper("github-file");

/** @param {{ version: string, changes: { subject: string, sha: string }[] }} release */
export const changelog = ({ version, changes }) => {
  const items = changes.map(({ subject, sha }) => `- In ${md.code(sha)} ${md.inline(subject)}`);
  return `## Version ${md.heading(version)}\n\n${items.join("\n")}\n`;
};
