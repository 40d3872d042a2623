// Handlebars templates that write each value for its place.
//
// While a template runs, its text and its values are tokens, and only white space is itself. So
// anything else in what a block helper or a partial returns is its own, and may be a raw value.

import { forEachPart, fragment, isMarkdown, stateOf } from "./markdown.js";

/**
 * @typedef {typeof import("handlebars")} Engine
 * @typedef {import("./escaper.js").Escaper} Escaper
 * @typedef {Handlebars.HelperOptions} HelperOptions
 * @typedef {Record<string, any>} Node
 */

const [VALUE, BLOCK] = ["md-safe value", "md-safe block"];

// A template that `compile` has made keeps its source here, so that it can serve as a partial.
const SOURCE = Symbol.for("md-safe.source");

/**
 * As `Handlebars.compile`. The template throws a `TypeError` that names any helper or partial whose
 * result cannot be made safe.
 * @template [Context=any]
 * @param {Engine} Handlebars
 * @param {Escaper} md
 * @param {string} source
 * @param {Parameters<Engine["compile"]>[1]} [options]
 * @returns {(context: Context, runtime?: Handlebars.RuntimeOptions) => string}
 */
export const compile = (Handlebars, md, source, options = {}) => {
  if (typeof md?.finish !== "function" || typeof source !== "string") {
    throw new TypeError("compile takes Handlebars, an Escaper and the template's source");
  }
  const tokens = new Tokens();
  const knownHelpers = { ...options.knownHelpers, [VALUE]: true, [BLOCK]: true };
  /** @type {Map<string, Handlebars.TemplateDelegate>} */
  const templates = new Map();

  /** @type {(source: string) => Handlebars.TemplateDelegate} */
  const templateOf = (source) => (context, runtime) => {
    let template = templates.get(source);
    if (!template) {
      const tree = rewritten(Handlebars.parse(source, options), tokens);
      // Parsing has dropped the standalone lines, and the new blocks are to drop no more.
      const fixed = { knownHelpers, noEscape: true, ignoreStandalone: true };
      template = Handlebars.compile(tree, { ...options, ...fixed });
      templates.set(source, template);
    }
    return template(context, runtime);
  };

  /** @type {(context: Context, runtime?: Handlebars.RuntimeOptions) => string} */
  const page = (context, runtime = {}) =>
    tokens.during(() => {
      const known = Object.entries({ ...Handlebars.partials, ...runtime.partials });
      const partials = known.map(([name, partial]) => {
        const source = typeof partial === "string" ? partial : Object(partial)[SOURCE];
        return [name, source === undefined ? partial : templateOf(source)];
      });
      const text = templateOf(source)(context, {
        ...runtime,
        helpers: { ...runtime.helpers, ...helpers(md, tokens) },
        partials: Object.fromEntries(partials),
      });
      // Only a decorator can still have added text.
      return md.finish(tokens.expanded(checked(text, "a decorator", [], tokens))).source;
    });
  return Object.assign(page, { [SOURCE]: source });
};

/** Stand-ins for a template's text, and for the marks of one render's values. */
class Tokens {
  // The letters show that a helper has changed their case. No value can guess the number.
  #start = `\ufde0aZ${Math.random().toFixed(15).slice(2)}`;
  pattern = new RegExp(`${this.#start}([tv])(\\d+)\ufde1`, "g");
  /** @type {string[]} */
  #texts = [];
  /** @type {string[]} */
  #values = [];

  /** @param {string} text */
  forText(text) {
    return text.replace(
      /[^ \t\r\n]+(?:[ \t]+[^ \t\r\n]+)*/g,
      (words) => `${this.#start}t${this.#texts.push(words) - 1}\ufde1`,
    );
  }

  /** @param {string} marked */
  forValue(marked) {
    return `${this.#start}v${this.#values.push(marked) - 1}\ufde1`;
  }

  /** @param {string} text */
  expanded(text) {
    return text.replace(
      this.pattern,
      (_, kind, at) => (kind === "t" ? this.#texts : this.#values)[at],
    );
  }

  /** @param {() => string} render A helper may render the same template again. */
  during(render) {
    const count = this.#values.length;
    try {
      return render();
    } finally {
      this.#values.length = count;
    }
  }
}

/** @type {(md: Escaper, tokens: Tokens) => Record<string, (...args: any[]) => string>} */
const helpers = (md, tokens) => ({
  [VALUE]: (/** @type {unknown} */ context, /** @type {string} */ name, { fn }) => {
    // A program of one statement gives that statement's value as it is.
    const value = fn(context);
    if (typeof value?.toHTML === "function") refuse(name, "it gives a SafeString, which is HTML");
    return tokens.forValue(md.mark(value));
  },
  [BLOCK]: (/** @type {unknown} */ context, /** @type {string} */ name, ...literals) => {
    const result = literals.pop().fn(context);
    if (!isMarkdown(result)) return checked(String(result), name, literals, tokens);
    // Its values may hold the text of the helper's block.
    let text = "";
    forEachPart(result, (kind, content) => {
      const part = fragment(stateOf(result).target ?? "any", [{ kind, content }]);
      if (content.search(tokens.pattern) < 0) text += tokens.forValue(md.mark(part));
      else text += checked(content, name, literals, tokens);
    });
    return text;
  },
});

/**
 * `text`, if it holds only tokens, white space, and `literals` that the template gave the helper.
 * @type {(text: string, name: string, literals: string[], tokens: Tokens) => string}
 */
const checked = (text, name, literals, tokens) => {
  /** @type {(text: string) => boolean} */
  const isClean = (text) => !/[^ \t\r\n]/.test(text.replace(tokens.pattern, ""));
  if (isClean(text)) return text;
  const quoted = literals.map((it) => it.replace(/[^\w\s]/g, "\\$&"));
  const known = new RegExp([tokens.pattern.source, ...quoted].join("|"), "g");
  const rest = text.replace(known, (it, isToken) => (isToken ? it : tokens.forValue(it)));
  if (!isClean(rest)) refuse(name, "it adds text of its own, or rewrites its block");
  return rest;
};

/** @type {(name: string, why: string) => never} */
const refuse = (name, why) => {
  const fix = name.startsWith("the partial")
    ? "Register the partial as source, and compile it only with md-safe"
    : "A helper can return md.format`…` instead";
  throw new TypeError(`md-safe cannot make ${name} safe: ${why}. ${fix}.`);
};

/** @type {(program: Node, tokens: Tokens) => Node} */
const rewritten = (program, tokens) => ({
  ...program,
  body: program.body.map((/** @type {Node} */ node) => {
    if (node.type === "ContentStatement") return { ...node, value: tokens.forText(node.value) };
    if (node.type === "MustacheStatement")
      return wrapped(VALUE, node, [`\`${nameOf(node.path)}\``]);
    const inner = { ...node };
    for (const key of ["program", "inverse"]) inner[key] &&= rewritten(node[key], tokens);
    if (node.type.startsWith("Partial")) {
      return wrapped(BLOCK, inner, [`the partial \`${nameOf(node.name)}\``]);
    }
    if (node.type !== "BlockStatement") return inner;
    const given = [
      ...node.params,
      ...(node.hash?.pairs ?? []).map((/** @type {Node} */ it) => it.value),
    ];
    const literals = given.filter((it) => it.type === "StringLiteral" && it.value.trim());
    const longestFirst = literals.map((it) => it.value).sort((a, b) => b.length - a.length);
    return wrapped(BLOCK, inner, [`the helper \`${nameOf(node.path)}\``, ...longestFirst]);
  }),
});

/** @type {(path: Node) => string} */
const nameOf = (path) => path.original ?? nameOf(path.path);

/**
 * `{{#helper this "string" …}}node{{/helper}}`
 * @type {(helper: string, node: Node, strings: string[]) => Node}
 */
const wrapped = (helper, node, strings) => {
  const { loc } = node;
  /** @type {(original: string, parts: string[]) => Node} */
  const path = (original, parts) => ({ type: "PathExpression", depth: 0, original, parts, loc });
  const literals = strings.map((value) => ({ type: "StringLiteral", value, original: value, loc }));
  return {
    type: "BlockStatement",
    path: path(helper, [helper]),
    params: [path("this", []), ...literals],
    program: { type: "Program", body: [node], loc },
    openStrip: {},
    closeStrip: {},
    loc,
  };
};
