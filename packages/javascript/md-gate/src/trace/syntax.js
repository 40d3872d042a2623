// The tree of a script as V8 runs it, without what test runners added.
import { parse } from "acorn";

/**
 * An ESTree node. It also has `parent`, its `children` in the order of the source, and `from` and `to`,
 * which are `start` and `end` with what a test runner put around it.
 * @typedef {{ type: string, start: number, end: number, children: Node[], [key: string]: any }} Node
 */

/** @type {(source: string, isModule: boolean) => Node} */
export const treeOf = (source, isModule) => {
  const sourceType = isModule ? "module" : "script";
  const tree = parse(source, {
    ecmaVersion: "latest",
    sourceType,
    allowReturnOutsideFunction: true,
    locations: true,
  });
  return Object.assign(linked(/** @type {any} */ (tree), undefined), { source });
};

/** @type {(node: Node, parent: Node | undefined) => Node} */
const linked = (node, parent) => {
  const { start: from, end: to } = node;
  for (let inner = unwrapped(node); inner; inner = unwrapped(node)) {
    for (const key of Object.keys(node)) delete node[key];
    Object.assign(node, inner);
  }
  /** One node is both names of `import { a }`. @type {Set<Node>} */
  const found = new Set();
  for (const [key, value] of Object.entries(node)) {
    if (typeof value !== "object" || (key === "key" && node.shorthand)) continue;
    for (const it of Array.isArray(value) ? value : [value]) if (it?.type) found.add(it);
  }
  const children = [...found].sort((a, b) => a.start - b.start);
  for (const child of children) linked(child, node);
  return Object.assign(node, { parent, children, from, to });
};

/** What is left without istanbul's counter or esbuild's `__name`. @type {(node: Node) => object | undefined} */
const unwrapped = (node) => {
  const { type, start, end, loc, expression, expressions } = node;
  if (type === "ExpressionStatement" && isCounter(expression))
    return { type: "EmptyStatement", start, end, loc };
  if (type === "SequenceExpression" && expressions.slice(0, -1).every(isCounter))
    return expressions.at(-1);
  if (type === "CallExpression" && node.callee.name === "__name") return node.arguments[0];
};

/** @type {(node: Node) => boolean} */
const isCounter = (node) =>
  node.type === "UpdateExpression" && /^cov_/.test(rootOf(node.argument).callee?.name ?? "");

/** `a` of `a.b.c`. @type {(node: Node) => Node} */
export const rootOf = (node) => (node.type === "MemberExpression" ? rootOf(node.object) : node);

/** @type {(node: Node) => boolean} */
export const isFunction = (node) => node.type.includes("Function");

/** @type {(node: Node) => boolean} */
export const hasOwnThis = (node) => isFunction(node) && !node.type.startsWith("Arrow");

/** @type {(node: Node) => boolean} */
export const isCall = (node) => node.type === "CallExpression";

/** A callback, or a function that is called where it stands. @type {(node: Node) => boolean} */
export const isInline = (node) => isFunction(node) && Boolean(node.parent.callee);

/** @type {(node: Node, test: (it: Node) => unknown) => Node | undefined} */
export const above = ({ parent }, test) => (!parent || test(parent) ? parent : above(parent, test));

/** The node and all in it, but for what is inside a node that `enters` refuses.
 * @type {(node: Node, enters?: (it: Node) => boolean, all?: Node[]) => Node[]} */
export const within = (node, enters = () => true, all = []) => {
  all.push(node);
  for (const child of node.children) {
    if (enters(child)) within(child, enters, all);
    else all.push(child);
  }
  return all;
};

/** @type {(node: Node) => Node[]} */
export const withinFunction = (node) => within(node, (it) => !isFunction(it));

/** The last name in `a.b.name`, or a plain name. @type {(node: Node | undefined) => string} */
export const nameOf = (node) => {
  if (node?.type !== "MemberExpression") return node?.name ?? "";
  return node.computed ? String(node.property.value ?? "") : node.property.name;
};

/** What a call of it is likely to call it. For a constructor, that is its class. @type {(callable: Node) => string} */
export const nameOfFunction = ({ id, parent }) =>
  parent.kind === "constructor"
    ? nameOfFunction(parent.parent.parent)
    : nameOf(id ?? parent.id ?? parent.key ?? parent.left);

/** @type {(text: string, node: Node) => boolean} */
export const isSourceOf = (text, node) => {
  const source = above(node, (it) => !it.parent)?.source.slice(node.start, node.end);
  // A method's text starts with its name, and a class's with `class`.
  return node.type.startsWith("Arrow") ? text === source : text.endsWith(source);
};

/** @type {(node: Node, outer: Node) => boolean} */
export const isInside = (node, outer) => outer.start < node.start && node.end <= outer.end;

/** Transpilers write an imported `f(x)` as `(0, module.f)(x)`. @type {(call: Node) => Node} */
export const calleeOf = ({ callee }) => callee.expressions?.at(-1) ?? callee;

/** The name of the method that a call calls. @type {(node: Node) => string} */
export const methodOf = (node) =>
  isCall(node) && node.callee.type === "MemberExpression" ? nameOf(node.callee) : "";

/** @type {(node: Node) => boolean} */
export const isNullish = (node) =>
  node.raw === "null" || node.name === "undefined" || node.operator === "void";

/** Whether no statement after this one runs. @type {(node: Node | null | undefined) => boolean} */
export const leaves = (node) => {
  if (node?.type === "BlockStatement") return leaves(node.body.at(-1));
  if (node?.type === "IfStatement") return leaves(node.consequent) && leaves(node.alternate);
  return /^(Return|Throw|Break|Continue)Statement$/.test(node?.type ?? "");
};

/** Whether it is assigned to, and not read. @type {(node: Node) => boolean} */
export const isTarget = (node) => {
  const { parent } = node;
  if (parent.type === "Property") return parent.value === node && isTarget(parent);
  if (/^(Assignment|ForIn|ForOf)/.test(parent.type)) return parent.left === node;
  return /Pattern$|^Rest|^Update/.test(parent.type) || parent.operator === "delete";
};

/** The built-in methods that call a function for each item. */
export const LOOPS =
  /^(map|flatMap|forEach|filter|some|every|find(Last)?(Index)?|reduce(Right)?|sort|toSorted)$/;
const PREDICATE_TAKERS = /^(filter|some|every|find(Last)?(Index)?)$/;

/** The function whose result this expression is. @type {(node: Node) => Node | undefined} */
export const resultOf = (node) => {
  if (node.parent.type === "ReturnStatement") return above(node, isFunction);
  if (isFunction(node.parent) && node.parent.body === node) return node.parent;
};

/** Whether only the truth of this expression counts. @type {(node: Node) => boolean} */
export const isCondition = (node) => {
  const { parent } = node;
  if (parent.operator === "!" || (parent.test === node && parent.type !== "SwitchCase"))
    return true;
  if (parent.type === "LogicalExpression") return isCondition(parent);
  const giver = resultOf(node);
  return Boolean(giver && PREDICATE_TAKERS.test(methodOf(giver.parent)));
};
