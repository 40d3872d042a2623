// What tells one check from another in the baseline and the corpus.
import { basename, dirname, relative } from "node:path";

/**
 * @typedef {import("./places.js").Place} Place
 * @typedef {{ name: string, short_name: string, scope: string }} Names
 */

/** @type {(Names & { test: Place, render: Function, request: string })[]} */
const earlier = [];

/**
 * `short_name` is without the class, as stores of the first release have it.
 * @type {(render: Function, origin: import("./places.js").Origin | undefined, test: Place) => Names}
 */
export const namesOf = (render, origin, test) => {
  const short = render.name || basename(test.file);
  const own = short.replace(/^(bound )+/, "");
  const file = origin?.script ?? test.file;
  return {
    name: render.name && origin?.owner ? `${origin.owner}.${own}` : short,
    short_name: short,
    scope: file === test.file ? "" : relative(dirname(test.file), file).replaceAll("\\", "/"),
  };
};

/**
 * Notes a check, and gives the other checks of its short name that this process has made.
 * @type {(check: (typeof earlier)[number]) => object[]}
 */
export const namesakes = (check) => {
  const alike = earlier.filter((it) => it.short_name === check.short_name);
  const others = alike.filter((it) => it.render !== check.render || it.request !== check.request);
  if (others.length === alike.length) earlier.push(check);
  return others.map(({ name, scope, test }) => ({ name, scope, test }));
};
