// What the binary is told about a function.
import { resolve } from "node:path";
import { namesakes, namesOf } from "./names.js";
import { originOf } from "./places.js";

/**
 * A schema of zod 4.2, ArkType or any other library with Standard Schema and its JSON Schema.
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
 * Those from `profile` on are the config's, for one formatter.
 * @template Input
 * @typedef {object} Options
 * @property {readonly unknown[]} [samples]
 * @property {StandardSchema<Input> | { "~standard"?: undefined, [keyword: string]: unknown }} [schema]
 * @property {string} [name] What the baseline, the corpus and the config call it.
 * @property {readonly (abstract new (...args: never[]) => unknown)[]} [rejects] The errors by which
 *   the function refuses an input. Any other is a crash.
 * @property {readonly string[]} [sources] Installed files to follow like your own, and files
 *   whose string literals are tried.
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
 */

/**
 * @template Input
 * @param {Function} render
 * @param {Options<Input>} options
 * @param {import("./places.js").Place} test
 */
export const requestFor = (render, options, test) => {
  const { samples = [], schema, name, rejects = [], sources = [], oneOf, ...rest } = options;
  if (typeof render !== "function") throw new TypeError("`check` needs a function");
  for (const [key, list] of Object.entries({ samples, rejects, sources })) {
    if (!Array.isArray(list)) throw new TypeError(`\`${key}\` has to be an array`);
  }
  if (samples.length === 0 && !schema) throw new TypeError("`check` needs `samples` or a `schema`");
  const origin = originOf(render);
  const place = origin?.place ?? test;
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
    samples,
    schema: schema && jsonSchemaOf(schema),
    options: { one_of: oneOf, ...rest },
  };
  const others = namesakes({
    ...names,
    test,
    render,
    request: JSON.stringify(request, refuseWhatIsLost),
  });
  return JSON.stringify({ ...request, test, namesakes: others });
};

/** @type {(schema: NonNullable<Options<unknown>["schema"]>) => object} */
const jsonSchemaOf = (schema) => {
  const standard = schema["~standard"];
  if (!standard) return schema;
  if (standard.jsonSchema) return standard.jsonSchema.input({ target: "draft-2020-12" });
  throw new TypeError("this schema does not convert itself: pass its JSON Schema as `schema`");
};

/**
 * JSON would turn these into `{}` or a string, and the function would not get what it expects.
 * @this {Record<string, unknown>}
 * @param {string} key
 * @param {unknown} value
 */
function refuseWhatIsLost(key, value) {
  const kind = Object.prototype.toString.call(this[key]).slice("[object ".length, -1);
  if (!["Map", "Set", "Date", "BigInt"].includes(kind)) return value;
  throw new TypeError(`\`${key}\` is a ${kind}: gate a function that makes it from plain data`);
}
