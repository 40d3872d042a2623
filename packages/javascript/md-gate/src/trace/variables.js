// Which declaration a name refers to.
import { above, isFunction, isTarget, within, withinFunction } from "./syntax.js";

/** @typedef {import("./syntax.js").Node} Node */

/** The names that a pattern binds. @type {(pattern: Node | null) => Node[]} */
export const boundBy = (pattern) => {
  if (pattern?.type === "Identifier") return [pattern];
  if (!pattern || pattern.type === "MemberExpression") return [];
  const { elements, properties, left, argument, value } = pattern;
  return (elements ?? properties ?? [left ?? argument ?? value]).flatMap(boundBy);
};

/** @type {(node: Node) => Node[]} */
const declaredBy = (node) => {
  if (node.declaration) return declaredBy(node.declaration);
  if (node.type === "SwitchCase") return node.consequent.flatMap(declaredBy);
  if (node.type === "ImportDeclaration") return node.children.flatMap((it) => it.local ?? []);
  if (node.type === "VariableDeclaration") return node.children.flatMap((it) => boundBy(it.id));
  return node.type.endsWith("Declaration") && node.id ? [node.id] : [];
};

/** @type {(scope: Node) => Node[]} */
const declaredIn = (scope) => {
  const hasVars = isFunction(scope) || !scope.parent;
  scope.declared ??= [
    ...(scope.params ?? [scope.param ?? null]).flatMap(boundBy),
    ...scope.children.flatMap(declaredBy),
    ...(hasVars ? withinFunction(scope) : []).filter((it) => it.kind === "var").flatMap(declaredBy),
  ];
  return scope.declared;
};

/** The name where it is declared, and that scope. A global has neither.
 * @type {(name: Node) => { id: Node, scope: Node } | undefined} */
export const variableOf = (name) => {
  for (let scope = name.parent; scope && !name.variable; scope = scope.parent) {
    if (scope.type.startsWith("Export")) continue;
    const id = declaredIn(scope).find((it) => it.name === name.name);
    if (id) name.variable = { id, scope };
  }
  return name.variable;
};

/** A bundle's outermost scope has thousands of variables. @type {(scope: Node, name: string) => Node[]} */
const mentionsIn = (scope, name) => {
  if (!scope.mentions) {
    scope.mentions = new Map();
    for (const it of within(scope).filter(({ type }) => type === "Identifier")) {
      if (!scope.mentions.has(it.name)) scope.mentions.set(it.name, []);
      scope.mentions.get(it.name).push(it);
    }
  }
  return scope.mentions.get(name) ?? [];
};

/** Each other mention of a variable. @type {(variable: { id: Node, scope: Node }) => Node[]} */
export const usesOf = ({ id, scope }) => {
  id.uses ??= mentionsIn(scope, id.name).filter((it) => {
    if (it === id) return false;
    const { key, property, computed } = it.parent;
    return (computed || (key !== it && property !== it)) && variableOf(it)?.id === id;
  });
  return id.uses;
};

/** What is assigned to a name or a member that stands here. @type {(target: Node) => Node | undefined} */
export const assignedTo = (target) => {
  const { parent } = target;
  if (parent.type === "VariableDeclarator") return parent.init ?? parent.parent.parent.right;
  if (!isTarget(target) || parent.type === "UpdateExpression") return undefined;
  const whole = above(target, (it) => !/Pattern$|^Property$|^Rest/.test(it.type));
  return whole?.init ?? whole?.right ?? whole?.parent?.parent?.right;
};

/** The function of this script that a call names. @type {(call: Node) => Node | undefined} */
export const functionOf = ({ callee }) => {
  const variable = callee.type === "Identifier" ? variableOf(callee) : undefined;
  if (!variable || usesOf(variable).some(isTarget)) return undefined;
  const { parent } = variable.id;
  const value = parent.init ?? parent;
  return parent.id === variable.id && isFunction(value) ? value : undefined;
};

/** All calls of a function, if nothing else can reach it. @type {(callable: Node) => Node[] | undefined} */
export const callsOf = (callable) => {
  const declaration = callable.parent.init === callable ? callable.parent.parent : callable;
  const id = callable.parent.init === callable ? callable.parent.id : callable.id;
  if (id?.type !== "Identifier" || declaration.parent.type.startsWith("Export")) return undefined;
  const variable = declaration.type.endsWith("Declaration") ? variableOf(id) : undefined;
  const uses = variable ? usesOf(variable) : [];
  const isOnlyCalled = uses.length > 0 && uses.every((it) => it.parent.callee === it);
  return isOnlyCalled ? uses.map((it) => it.parent) : undefined;
};
