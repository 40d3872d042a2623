// Which of a function's parameters get the input, and which are held fixed.
import { parseExpressionAt } from "acorn";

/**
 * @typedef {object} Parameter
 * @property {string} name For one with no name, its pattern or its position.
 * @property {string[]} keys Those that its pattern takes.
 * @property {boolean} isRest
 */

/**
 * One parameter gets the whole input, and several get a key each.
 * @param {Function} render
 * @param {Set<string>} keys Those that the input is known to have.
 * @param {Record<string, unknown>} fixed
 * @param {boolean} isInstalled Its other parameters are a library's, such as a template's options.
 * @returns {{ spread: (input: any) => unknown[], notes: string[] }}
 */
export const argumentsFor = (render, keys, fixed, isInstalled) => {
  if (Object(fixed) !== fixed || Array.isArray(fixed)) {
    throw new TypeError("`fixed` has to be an object");
  }
  const all = parametersOf(render);
  /** @type {(it: Parameter) => string[]} */
  const fixedKeys = (it) =>
    it === all[0] ? [] : it.keys.filter((key) => Object.hasOwn(fixed, key));
  const names = all.flatMap((it) => [it.name, ...fixedKeys(it)]);
  const unknown = Object.keys(fixed).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new TypeError(`\`fixed\` has \`${unknown}\`, which is no parameter of the function`);
  }
  const free = all.filter((it) => !Object.hasOwn(fixed, it.name) && fixedKeys(it).length === 0);
  const isByKey = free.length > 1 && free.every((it) => keys.has(it.name));
  const unfilled = [
    ...(isByKey ? [] : free.slice(1).map((it) => it.name)),
    ...all.flatMap((it) =>
      fixedKeys(it).length > 0 ? it.keys.filter((key) => !Object.hasOwn(fixed, key)) : [],
    ),
  ];
  const notes = unfilled.map((name) => `nothing fills the parameter \`${name}\``);
  if (notes.length > 0 && !isInstalled) {
    const remedy = "give it a value with `fixed`, or give the input a key for each parameter";
    throw new TypeError(`${notes[0]}: ${remedy}`);
  }
  /** @type {(it: Parameter, input: any) => unknown[]} */
  const valuesOf = (it, input) => {
    const own = fixedKeys(it).map((key) => [key, fixed[key]]);
    if (own.length > 0) return [Object.fromEntries(own)];
    const isFixed = Object.hasOwn(fixed, it.name);
    if (!isFixed && !isByKey) return it === free[0] ? [input] : it.isRest ? [] : [undefined];
    const value = (isFixed ? fixed : input)[it.name];
    return it.isRest ? (value ?? []) : [value];
  };
  return {
    spread: (input) => (all.length > 0 ? all.flatMap((it) => valuesOf(it, input)) : [input]),
    notes,
  };
};

/** @type {(render: Function) => Parameter[]} */
const parametersOf = (render) => {
  const source = Function.prototype.toString.call(render);
  // A method's source is an expression only inside a class.
  for (const text of [source, `class { ${source} }`]) {
    /** @type {any} */
    let node;
    try {
      node = parseExpressionAt(text, 0, LENIENT);
    } catch {
      continue;
    }
    /** @type {any[] | undefined} */
    const found = node.params ?? node.body?.body?.[0]?.value?.params;
    if (found) return found.map((it) => parameterOf(it, text));
  }
  // A bound function has no source.
  const position = (/** @type {unknown} */ _, /** @type {number} */ index) => `${index + 1}`;
  return Array.from({ length: render.length }, position).map((name) => ({
    name,
    keys: [],
    isRest: false,
  }));
};

/** @type {import("acorn").Options} */
const LENIENT = {
  ecmaVersion: "latest",
  allowImportExportEverywhere: true,
  allowSuperOutsideMethod: true,
  checkPrivateFields: false,
};

/** @type {(node: any, text: string) => Parameter} */
const parameterOf = (node, text) => {
  const target = node.left ?? node.argument ?? node;
  /** @type {any[]} */
  const properties = target.properties ?? [];
  return {
    name: target.name ?? text.slice(target.start, target.end).replace(/\s+/g, " "),
    keys: properties.flatMap((it) => it.key?.name ?? it.key?.value ?? []),
    isRest: node.type === "RestElement",
  };
};
