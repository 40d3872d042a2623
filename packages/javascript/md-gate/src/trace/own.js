// Which files are the user's own.
import { dirname, join } from "node:path";
import { textIn } from "../source.js";

const NEVER = /"name":\s*"(md-gate|md-safe|handlebars)"/;

/** The installed package that holds a file. @type {(file: string) => string | undefined} */
export const packageOf = (file) =>
  /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0];

/** The nearest folder with a package.json that has a name. @type {(file: string) => string | undefined} */
export const projectOf = (file) => {
  const folder = dirname(file);
  if (folder === file) return undefined;
  return textIn(join(folder, "package.json")).includes('"name"') ? folder : projectOf(folder);
};

/** Even if it is linked, and not installed. @type {(file: string) => boolean} */
export const isNeverOwn = (file) => {
  const project = projectOf(file);
  return project !== undefined && NEVER.test(textIn(join(project, "package.json")));
};

/**
 * @param {string} gated The file of the gated function.
 * @param {readonly string[]} listed The files in `sources`.
 * @returns {(file: string) => boolean}
 */
export const ownFiles = (gated, listed) => {
  /** @type {Map<string, boolean>} */
  const known = new Map();
  const home = packageOf(gated);
  return (file) => {
    if (listed.includes(file)) return true;
    if (![undefined, home].includes(packageOf(file))) return false;
    const folder = dirname(file);
    if (!known.has(folder)) known.set(folder, !isNeverOwn(file));
    return known.get(folder) === true;
  };
};
