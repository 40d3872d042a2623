// What the binary is told about a function.
import { resolve } from "node:path";
import { inspect } from "node:util";
import { inputsOf } from "./inputs.js";
import { namesakes, namesOf } from "./names.js";
import { originOf } from "./places.js";

/**
 * A schema of zod, ArkType or any other library with Standard Schema and its JSON Schema.
 * @template Input
 * @typedef {{ readonly "~standard": {
 *   validate: (data: unknown) => Validated<Input> | Promise<Validated<Input>>,
 *   jsonSchema?: { input: (options: { target: "draft-2020-12" }) => object },
 * } }} StandardSchema
 */

/**
 * @template Input
 * @typedef {{ value: Input, issues?: undefined } | { issues: ReadonlyArray<{ message: string }> }} Validated
 */

/**
 * @typedef {string | { refused: string }} Rendered HTML, or why the site refuses the text.
 * @typedef {(markdown: string) => Rendered | PromiseLike<Rendered>} Reader
 */

/**
 * Those from `profile` on are the config's, for one formatter.
 * @template Input
 * @typedef {object} Options
 * @property {readonly unknown[]} [samples]
 * @property {StandardSchema<Input> | { "~standard"?: undefined, [keyword: string]: unknown }} [schema]
 * @property {string} [type] A TypeScript type and its file, as `"job.ts#Job"`.
 * @property {Record<string, unknown>} [fixed] Arguments that are passed as they are, by their
 *   parameters' names.
 * @property {string} [name] What the baseline, the corpus and the config call it.
 * @property {readonly (abstract new (...args: never[]) => unknown)[]} [rejects] The errors by which
 *   the function refuses an input. Any other is a crash.
 * @property {readonly string[]} [sources] Installed files to follow like your own, and files
 *   whose string literals are tried.
 * @property {Reader | readonly string[]} [reader] The site's renderer, as the only judge: a
 *   function, or the words of a command that answers in `lines` mode.
 * @property {string} [profile]
 * @property {Record<string, string>} [trusted]
 * @property {Record<string, string>} [markdown]
 * @property {Record<string, string>} [inline]
 * @property {Record<string, string>} [wrap]
 * @property {Record<string, string>} [charset]
 * @property {Record<string, readonly string[]>} [oneOf]
 * @property {readonly string[]} [address]
 * @property {readonly string[]} [origins]
 * @property {readonly string[]} [maps]
 * @property {number} [calls] The most calls to make. A check that runs out fails.
 * @property {number} [seconds] The same, in time.
 * @property {boolean | readonly string[]} [failUnresolved] Fails on an unresolved field, or on one
 *   that a glob matches.
 */

/**
 * @template Input
 * @param {Function} render
 * @param {Options<Input>} options
 * @param {import("./places.js").Place} test
 */
export const requestFor = (render, options, test) => {
  const { samples = [], schema, type, fixed, rejects = [], ...others } = options;
  const { name, sources = [], reader, oneOf, failUnresolved, ...rest } = others;
  if (typeof render !== "function") throw new TypeError("`check` needs a function");
  for (const [key, list] of Object.entries({ samples, rejects, sources })) {
    if (!Array.isArray(list)) throw new TypeError(`\`${key}\` has to be an array`);
  }
  const origin = originOf(render);
  const place = origin?.place ?? test;
  const inputs = inputsOf(render, options, test.file, place.file);
  const names =
    name === undefined || name === null
      ? namesOf(render, origin, test)
      : { name, short_name: name, scope: "" };
  const request = {
    ...names,
    language: "javascript",
    folder: process.cwd(),
    function: place,
    sources: sources.map((file) => resolve(file)),
    is_traced: true,
    samples: inputs.samples,
    schema: inputs.schema,
    notes: inputs.notes,
    reader: described(reader),
    options: { one_of: oneOf, fail_unresolved: failUnresolved, ...rest },
  };
  const alike = namesakes({
    ...names,
    test,
    render,
    request: JSON.stringify(request) + inspect(fixed),
  });
  return { request: JSON.stringify({ ...request, test, namesakes: alike }), inputs };
};

/** A function by its name, and a command by its words. @param {unknown} reader */
const described = (reader) => {
  if (reader === undefined) return null;
  if (typeof reader === "function") return reader.name || "reader";
  if (Array.isArray(reader) && reader.length > 0) return reader.map(String);
  throw new TypeError("`reader` has to be a function, or an array of a program and its arguments");
};
