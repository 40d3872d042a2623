// The routes that text can take through some functions, as far as their source can tell.
//
// A member and a name of a module are each known by their name alone.
import { Graph } from "./graph.js";
import {
  above,
  calleeOf,
  hasOwnThis,
  isFunction,
  nameOf,
  nameOfFunction,
  within,
} from "./syntax.js";
import { variableOf } from "./variables.js";
import { givesNoText, isSafeTemplate, resultsOf } from "./writes.js";

/**
 * @typedef {import("./syntax.js").Node} Node
 * @typedef {import("./graph.js").Stop} Stop
 */

const THROWN = "throw";
const TEMPLATES = /^(format|join|title|lines|markdown|table)$/;

export class Routes {
  graph = new Graph();
  /** The calls of md-safe. @type {Node[]} */
  escaped = [];
  /** The others. @type {Node[]} */
  calls = [];
  /** @type {Set<Node>} */
  nodes = new Set();
  /** The members that a constructor stores. @type {Set<string>} */
  #constructed = new Set();

  /** @param {Node} callable */
  add(callable) {
    for (const node of within(callable)) {
      if (this.nodes.has(node)) continue;
      this.nodes.add(node);
      // It comes from no other member.
      const isOwn = node.object?.type === "ThisExpression" && this.#constructed.has(nameOf(node));
      if (node.callee) this.#addCall(node);
      else if (isSafeTemplate(node)) this.escaped.push(node);
      else this.graph.sources.add(node, ...(isOwn ? [nameOf(node)] : partsOf(node)));
      this.#addStores(node);
    }
  }

  /** @type {(target: Node | null, values: Stop[], graph?: Graph) => void} */
  store(target, values, graph = this.graph) {
    if (!target) return;
    const { type, object, computed, property, left, value, children } = target;
    if (type === "Identifier") graph.sources.add(stopOf(target), ...values);
    else if (object) {
      graph.sources.add(nameOf(target), ...values);
      graph.fills.add(object, ...values, computed ? property : undefined);
    } else if (type === "Property") this.store(value, [...values, nameOf(target.key)], graph);
    else for (const it of left ? [left] : children) this.store(it, values, graph);
  }

  /** @param {Node} call */
  #addCall(call) {
    const callee = calleeOf(call);
    const [name, receiver] = [nameOf(callee), callee.object];
    if (receiver && isEscaper(receiver)) {
      this.escaped.push(call);
      // An escaper may be the wrong one for its place.
      if (!TEMPLATES.test(name)) this.graph.starts.push(call);
      if (/^(format|join|finish)$/.test(name)) this.graph.ends.push(...call.arguments.slice(0, 1));
    } else if ((callee.name ? stopOf(callee) : name) === "Markdown")
      this.graph.ends.push(...call.arguments);
    else if (!givesNoText(call)) this.calls.push(call);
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
    } else if (type === "ThrowStatement") this.graph.sources.add(THROWN, node.argument);
    else if (type === "CatchClause") {
      // An error may quote what a call was given.
      this.store(node.param, [THROWN, ...within(parent.block).flatMap((it) => it.arguments ?? [])]);
    } else if (isFunction(node)) {
      this.graph.sources.add(nameOfFunction(node), node);
      if (type === "FunctionDeclaration") this.store(id, [node]);
    } else if (key && value && parent.type !== "ObjectPattern")
      this.graph.sources.add(nameOf(key) || String(key.value), value);
  }
}

/** Other modules know the outermost variables by their names. @type {(name: Node) => Stop} */
const stopOf = (name) => {
  const variable = variableOf(name);
  return variable?.scope.parent ? variable.id : (variable?.id.parent.imported ?? name).name;
};

/** Whether it is an `Escaper`, or a variable or a member that is given one, or tags a template.
 * @type {(node: Node) => boolean} */
const isEscaper = (node) => {
  if (node.type === "NewExpression") return nameOf(node.callee) === "Escaper";
  const variable = node.type === "Identifier" ? variableOf(node) : undefined;
  const home = variable?.scope ?? above(node, (it) => it.type === "ClassBody" || !it.parent);
  if (!home || !nameOf(node)) return false;
  home.escapers ??= within(home).flatMap((it) => {
    if (isSafeTemplate(it)) return it.tag.object ?? [];
    const { id, left, key, init, right, value } = it;
    const given = init ?? right ?? value;
    return given?.type === "NewExpression" && isEscaper(given) ? (id ?? left ?? key) : [];
  });
  /** @type {(it: Node) => boolean} */
  const isSame = (it) =>
    nameOf(it) === nameOf(node) && (!variable || variableOf(it)?.id === variable.id);
  return home.escapers.some(isSame);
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
    case "Property":
      return node.computed ? node.children : [node.value];
    default:
      return isFunction(node) ? resultsOf(node) : node.children;
  }
};
