// A release's section of a changelog file.
import { Escaper } from "md-safe";

const md = new Escaper("github-file");

/** @param {{ version: string, changes: { subject: string, sha: string }[] }} release */
export const changelog = ({ version, changes }) => {
  const items = changes.map(({ subject, sha }) => md.format`- In \`${sha}\` ${md.title(subject)}`);
  return String(md.format`## Version ${version}\n\n${md.join("\n", items)}\n`);
};
