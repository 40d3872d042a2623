// How the gate's JSON becomes a function's arguments.
import { NEW, revived, written } from "./inputs/instances.js";
import { argumentsFor } from "./inputs/parameters.js";
import { jsonSchemaOf, parsed } from "./inputs/schemas.js";
import { schemaOfType } from "./inputs/types.js";

/**
 * @typedef {object} Inputs
 * @property {unknown[]} samples As JSON has them.
 * @property {object | undefined} schema
 * @property {string[]} notes What is not filled.
 * @property {readonly Function[]} rejects
 * @property {(data: unknown) => Promise<{ list: unknown[] } | { refusal: unknown }>} argumentsOf
 */

/**
 * @param {Function} render
 * @param {import("./request.js").Options<any>} options
 * @param {string} test The test's file.
 * @param {string} source The function's file.
 * @returns {Inputs}
 */
export const inputsOf = (render, options, test, source) => {
  const { samples = [], schema, type, fixed = {}, rejects = [] } = options;
  if (samples.length === 0 && !schema && !type) {
    throw new TypeError("`check` needs `samples`, a `schema` or a `type`");
  }
  if (schema && type) throw new TypeError("`check` takes a `schema` or a `type`, and not both");
  const described = type ? schemaOfType(type, test) : schema && jsonSchemaOf(schema, test);
  const hasInstances = JSON.stringify(described ?? {}).includes(`"${NEW}"`);
  const plain = samples.map((sample) => written(sample, hasInstances));
  const properties = Object(described).properties;
  const keys = [...plain, ...(properties ? [properties] : [])].flatMap((it) =>
    Object(it) === it && !Array.isArray(it) ? Object.keys(it) : [],
  );
  const isInstalled = /[\\/]node_modules[\\/]/.test(source);
  const { spread, notes } = argumentsFor(render, new Set(keys), fixed, isInstalled);
  return {
    samples: plain,
    schema: described,
    notes,
    rejects,
    argumentsOf: async (data) => {
      const input = await parsed(schema, hasInstances ? revived(data) : data);
      return "refusal" in input ? input : { list: spread(input.value) };
    },
  };
};
