// The routes that text can take through some functions, as far as their source can tell.
//
// A member and a name of a module are each known by their name alone.
import {
  above,
  calleeOf,
  hasOwnThis,
  isFunction,
  methodOf,
  nameOf,
  nameOfFunction,
  within,
} from "./syntax.js";
import { variableOf } from "./variables.js";
import { ADDS, givesNoText, isDropped, isLogging, ONLY_GIVES, resultsOf } from "./writes.js";

/**
 * @typedef {import("./syntax.js").Node} Node
 * @typedef {Node | string} Stop An expression, a variable's declaration, or a name.
 */

const THROWN = "throw";
const CHANGES = /^(sort|reverse|pop|shift|delete|clear|assign|freeze)$/;
const TEMPLATES = /^(format|join|title|lines|markdown|table)$/;
const SENDS = /print|write|emit|send/i;
const ESCAPER = /([\w$]+)(?:\.format\s*`|\s*=[^;=]*\bEscaper\b)/g;

/** Lists of stops, by a stop. */
export class Links {
  /** @type {Map<Stop, Stop[]>} */
  all = new Map();

  /** @param {Links} [start] It is copied. */
  constructor(start) {
    for (const [stop, others] of start?.all ?? []) this.all.set(stop, [...others]);
  }

  /** @type {(stop: Stop) => Stop[]} */
  of(stop) {
    return this.all.get(stop) ?? [];
  }

  /** What has no name, or is not there, is left out.
   * @type {(stop: Stop | undefined, ...others: (Stop | undefined)[]) => void} */
  add(stop, ...others) {
    if (!stop) return;
    const known = this.of(stop);
    this.all.set(stop, known);
    for (const it of others) if (it) known.push(it);
  }
}

export class Routes {
  sources = new Links();
  /** What is put into a list or an object. */
  fills = new Links();
  /** What becomes Markdown as it is. @type {Stop[]} */
  ends = [];
  /** All but those of md-safe. @type {Node[]} */
  calls = [];
  /** @type {Set<Node>} */
  nodes = new Set();
  /** The calls of md-safe. @type {Node[]} */
  escaped = [];
  /** The members that a constructor stores. @type {Set<string>} */
  #constructed = new Set();

  /** @param {Node} callable */
  add(callable) {
    for (const node of within(callable)) {
      if (this.nodes.has(node)) continue;
      this.nodes.add(node);
      if (node.callee) this.#addCall(node);
      else this.sources.add(node, ...partsOf(node));
      if (nameOf(node.tag) === "format") this.escaped.push(node);
      this.#addStores(node);
    }
  }

  /** By itself, and not through its parts. An escaper may be the wrong one for its place.
   * @type {(node: Node) => boolean} */
  mayBringText(node) {
    if (!node.callee) return /^(Identifier|(Member|This)Expression)$/.test(node.type);
    return !(this.escaped.includes(node) ? TEMPLATES : ONLY_GIVES).test(nameOf(calleeOf(node)));
  }

  /** What a constructor has stored under a name comes from no other member.
   * @type {(stop: Stop) => boolean} */
  isOwnMember(stop) {
    if (typeof stop === "string" || stop.object?.type !== "ThisExpression") return false;
    return this.#constructed.has(nameOf(stop));
  }

  /** @type {(target: Node | null, values: Stop[], into?: Links) => void} */
  store(target, values, into = this.sources) {
    if (!target) return;
    const { type, object, computed, property, left, value, children } = target;
    if (type === "Identifier") into.add(stopOf(target), ...values);
    else if (object) {
      into.add(nameOf(target), ...values);
      this.fills.add(object, ...values, ...(computed ? [property] : []));
    } else if (type === "Property") this.store(value, [...values, nameOf(target.key)], into);
    else for (const it of left ? [left] : children) this.store(it, values, into);
  }

  /** @param {Node} call */
  #addCall(call) {
    const callee = calleeOf(call);
    const [name, receiver] = [nameOf(callee), callee.object];
    const script = /** @type {Node} */ (above(call, (it) => !it.parent));
    script.escapers ??= new Set([...script.source.matchAll(ESCAPER)].map((it) => it[1]));
    if (script.escapers.has(nameOf(receiver)) || nameOf(receiver?.callee) === "Escaper") {
      this.escaped.push(call);
      if (/^(format|join|finish)$/.test(name)) this.ends.push(...call.arguments.slice(0, 1));
    } else if (name === "Markdown") this.ends.push(...call.arguments);
    // A test may take what `console.log` prints as the page.
    else if (!givesNoText(call) && (name === "log" || !isLogging(call))) this.calls.push(call);
  }

  /** @param {Node} node */
  #addStores(node) {
    const { type, id, init, left, right, key, value, parent } = node;
    if (type === "VariableDeclarator") {
      this.store(id, [init ?? parent.parent.right]);
    } else if (/^(Assignment|ForIn|ForOf)/.test(type) && left.type !== "VariableDeclaration") {
      this.store(left, [right]);
      if (left.object?.type === "ThisExpression")
        if (above(node, hasOwnThis)?.parent.kind === "constructor")
          this.#constructed.add(nameOf(left));
    } else if (type === "ThrowStatement") this.sources.add(THROWN, node.argument);
    else if (type === "CatchClause") this.store(node.param, [THROWN]);
    else if (isFunction(node)) {
      this.sources.add(nameOfFunction(node), node);
      if (type === "FunctionDeclaration") this.store(id, [node]);
    } else if (key && value && parent.type !== "ObjectPattern")
      this.sources.add(nameOf(key) || String(key.value), value);
  }
}

/** For a function that is not followed: what its result may hold, what it may put into its
 * receiver, and whether it may send its operands anywhere.
 * @type {(call: Node) => { operands: Node[], kept: Node[], isSent: boolean }} */
export const ofLibrary = (call) => {
  const callee = calleeOf(call);
  const name = nameOf(callee);
  // The key only chooses.
  const given = methodOf(call) === "get" ? [] : call.arguments;
  const isBuiltIn = !callee.object && !variableOf(callee) && name in globalThis;
  return {
    operands: [...given, ...(isBuiltIn ? [] : [callee.object ?? callee])],
    kept: callee.object && !ONLY_GIVES.test(name) && name !== "forEach" ? given : [],
    isSent: SENDS.test(name) || (isDropped(call) && !CHANGES.test(name) && !ADDS.test(name)),
  };
};

/** Other modules know the outermost variables by their names. @type {(name: Node) => Stop} */
const stopOf = (name) => {
  const variable = variableOf(name);
  return variable?.scope.parent ? variable.id : name.name;
};

/** The body of a function stands for its `this` and its `arguments`.
 * @type {(node: Node) => (Stop | undefined)[]} */
const partsOf = (node) => {
  switch (node.type) {
    case "Identifier":
      return [node.name === "arguments" ? above(node, hasOwnThis)?.body : stopOf(node)];
    case "ThisExpression":
    case "Super":
      return [above(node, hasOwnThis)?.body];
    case "MemberExpression":
      if (nameOf(node) === "length") return [];
      return [nameOf(node), node.object];
    case "BlockStatement":
    case "UnaryExpression":
    case "UpdateExpression":
      return [];
    case "BinaryExpression":
      return node.operator === "+" ? node.children : [];
    case "LogicalExpression":
      return node.operator === "&&" ? [node.right] : node.children;
    case "ConditionalExpression":
      return [node.consequent, node.alternate];
    case "TaggedTemplateExpression":
      return nameOf(node.tag) === "format" ? [] : node.children;
    case "Property":
      return node.computed ? node.children : [node.value];
    default:
      return isFunction(node) ? resultsOf(node) : node.children;
  }
};
