// Whether code would write a value into text: the value may be text, and may reach the result.
import {
  above,
  calleeOf,
  isCall,
  isCondition,
  isFunction,
  isInline,
  isInside,
  isNullish,
  isTarget,
  LOOPS,
  methodOf,
  nameOf,
  resultOf,
  rootOf,
  within,
  withinFunction,
} from "./syntax.js";
import { assignedTo, boundBy, callsOf, functionOf, usesOf, variableOf } from "./variables.js";

/** @typedef {import("./syntax.js").Node} Node */

/** @type {(names: string) => RegExp} */
const oneOf = (names) => new RegExp(`^(${names.trim().split(/\s+/).join("|")})$`);

const GIVES_NO_TEXT = oneOf(`Number Boolean BigInt parseInt parseFloat isNaN isArray isInteger
  isFinite includes has hasOwn hasOwnProperty startsWith endsWith test some every indexOf
  lastIndexOf findIndex search localeCompare charCodeAt codePointAt byteLength toFixed toPrecision
  toISOString toUTCString toDateString toLocaleDateString toLocaleTimeString getTime delete`);
/** These change nothing, so what goes in can only come out in the result. */
export const ONLY_GIVES = oneOf(`String stringify join concat slice substring substr trim trimStart
  trimEnd padStart padEnd repeat split replace replaceAll toLowerCase toUpperCase toString at get
  match exec keys values entries from flat filter find sort reverse`);
export const ADDS = oneOf("push unshift splice add set");
export const APPENDS = /^(push|unshift|add|append|write)/;
const SELECTS = oneOf("filter sort toSorted reverse toReversed");
const DROPS_RESULT = oneOf("forEach sort toSorted");
const LEVEL = oneOf("log trace debug verbose info notice warn warning error fatal setFailed");
const LOGGER = /^[_#]?(console|log|logging|core)(_?\d+)?$|logger(_?\d+)?$/i;
const NAMESPACE = /^(__vi|import_)/;
const LOADER = /^(require|__vite_ssr_import__|__toESM|__import|_interopRequire)/;
const ARITHMETIC = /^([-*/%]|\*\*)=?$|^(\+\+|--)$/;

/**
 * @param {Node} value An expression.
 * @param {Node} root The outermost function that is traced.
 * @param {(node: Node) => string} textOf
 */
export const isWrite = (value, root, textOf) => {
  if (raises(value) || fillsCache(value, root) || isSelection(value)) return false;
  const entered = new Set();
  /** @type {(node: Node) => boolean} */
  const writes = (node) => {
    if (isFunction(node)) return false;
    const trusted = withinFunction(node).filter(isMarkdown);
    if (trusted.some((it) => mayBeText(it, root, textOf))) return true;
    if (/^(Await|Chain|Sequence|Unary)Expression$/.test(node.type) && isDropped(node))
      return node.children.some(writes);
    if (node.type === "AssignmentExpression") return writes(node.right);
    if (node.type === "YieldExpression") return node.children.some(writes);
    // What a new variable holds is written where it is used.
    if (node.parent.init === node && node.parent.parent.kind !== "var")
      return isCall(node) && mayKeep(node) && node.arguments.some(writes);
    if (methodOf(node) === "forEach" && !isInline(node.arguments[0] ?? node))
      return mayBeText(node.callee.object, root, textOf);
    if (!isCall(node) || !isDropped(node))
      return mayBeText(node, root, textOf) && mayShow(node, new Set());
    if (node.arguments.some(writes) || chained(node)) return true;
    // A function can also write what it holds, whatever it is given.
    const callee = functionOf(node);
    if (!callee) return node.arguments.length === 0 && isOwn(node) && !isLogging(node);
    const isClosed = node.arguments.length === 0 || isInside(callee, root);
    if (!isClosed || entered.has(callee)) return false;
    entered.add(callee);
    const statements = within(callee).filter((it) => it.type === "ExpressionStatement");
    return (callee.expression ? [callee.body] : statements.map((it) => it.expression)).some(writes);
  };
  /** `a.add(x).end()` @type {(call: Node) => boolean} */
  const chained = ({ callee: { object } }) =>
    Boolean(object && isCall(object)) && (object.arguments.some(writes) || chained(object));
  return writes(value);
};

/** A choice of items, which other code writes. @type {(node: Node) => boolean} */
const isSelection = (node) => {
  const { parent, operator, left, right } = node;
  if (/^(Conditional|Logical)/.test(parent.type)) return /^For(Of|In)/.test(parent.parent.type);
  return operator === "=" && left.type === "Identifier" && left.name === selectedFrom(right).name;
};

/** The list that `node` only filters or sorts, or else itself. @type {(node: Node) => Node} */
export const selectedFrom = (node) =>
  SELECTS.test(methodOf(node)) ? selectedFrom(node.callee.object) : node;

/** @type {(call: Node) => boolean} */
export const givesNoText = (call) => {
  const callee = calleeOf(call);
  return GIVES_NO_TEXT.test(nameOf(callee)) || nameOf(callee.object) === "Math";
};

/** Whether it may keep what it is given, as a builder does. @type {(call: Node) => boolean} */
const mayKeep = (call) => {
  const callee = calleeOf(call);
  const name = nameOf(callee);
  if (isDropped(call) || APPENDS.test(name) || LOOPS.test(name)) return true;
  const owner = rootOf(callee);
  return Boolean(methodOf(call)) && !ONLY_GIVES.test(name) && !(owner.name && isImported(owner));
};

/** Not a method of a list or the like. @type {(call: Node) => boolean} */
export const isOwn = (call) => !methodOf(call) || call.callee.object.type === "ThisExpression";

/**
 * Whether it stores what its condition found missing, in a variable that outlives the call. If no
 * traced call runs it, an earlier call has.
 * @type {(node: Node, root: Node) => boolean}
 */
const fillsCache = (node, root) => {
  /** @type {(it: Node) => Node | undefined} */
  const cacheIn = (it) => {
    const name = rootOf(isCall(it) ? it.callee : it);
    const id = name.type === "Identifier" ? variableOf(name)?.id : undefined;
    if (!id || id.start < root.start || id.end > root.end) return id;
    const first = id === name || name !== it ? undefined : assignedTo(id);
    return first && first.type !== "Identifier" && !isFunction(first) ? cacheIn(first) : undefined;
  };
  /** @type {(branch: Node) => boolean} */
  const fills = ({ type, operator = "", test, left, right, consequent }) => {
    let missing = /^(\?\?|\|\|)=?$/.test(operator) ? left : undefined;
    if (test?.operator === "!") missing = test.argument;
    if (/^===?$/.test(test?.operator ?? "") && isNullish(test.right)) missing = test.left;
    const [cache, arm] = [missing && cacheIn(missing), consequent ?? right];
    if (!cache || !arm?.type || node.end > arm.end || node.end <= arm.start) return false;
    const stores = (/** @type {Node} */ it) =>
      methodOf(it) === "set" ? it.callee : it.operator === "=" && it.left;
    return (
      type === "AssignmentExpression" ||
      within(arm).some((it) => stores(it) && cacheIn(stores(it)) === cache)
    );
  };
  return fills(node) || Boolean(above(node, fills));
};

/** Whether nothing reads the result. @type {(node: Node) => boolean} */
export const isDropped = (node) => {
  const { parent } = node;
  if (parent.type === "ExpressionStatement" || parent.operator === "void") return true;
  if (/^(Await|Chain|Sequence|Logical|Conditional)Expression$/.test(parent.type))
    return parent.test !== node && parent.left !== node && isDropped(parent);
  const giver = resultOf(node);
  return Boolean(giver && DROPS_RESULT.test(methodOf(giver.parent)));
};

/** Whether a `throw` is sure to follow, or a promise is rejected with it. @type {(node: Node) => boolean} */
const raises = (node) => {
  if (
    [node, above(node, isCall)].some((it) => it && isCall(it) && nameOf(calleeOf(it)) === "reject")
  )
    return true;
  const block = above(node, (it) => isFunction(it) || /^(Block|SwitchCase|Throw)/.test(it.type));
  if (!block || isFunction(block)) return false;
  if (block.type === "ThrowStatement") return true;
  const rest = withinFunction(block).filter((it) => it.end >= node.end);
  if (rest.some((it) => /^(Return|Break|Continue|Yield)/.test(it.type))) return false;
  return block.children.at(-1)?.type === "ThrowStatement" || raises(block);
};

/** @type {(call: Node) => boolean} */
export const isLogging = (call) => {
  const callee = calleeOf(call);
  const owner = nameOf(callee.object);
  if (owner === "stderr" || owner === "console") return true;
  if (!LEVEL.test(nameOf(callee)) || !isDropped(call)) return false;
  if (!callee.object) return isImported(callee);
  return callee !== call.callee || LOGGER.test(owner) || NAMESPACE.test(owner);
};

/** A global counts too. @type {(name: Node) => boolean} */
const isImported = (name) => {
  const id = variableOf(name)?.id;
  if (!id || id.parent.type.startsWith("Import")) return true;
  const value = assignedTo(id);
  return LOADER.test(nameOf(value && rootOf(value.argument ?? value).callee));
};

/** A template takes its text as it is. @type {(node: Node) => boolean} */
const isMarkdown = (node) => node.type === "NewExpression" && nameOf(node.callee) === "Markdown";

/** `md.format`, which escapes each value. @type {(node: Node) => boolean} */
export const isSafeTemplate = (node) => nameOf(node.tag) === "format";

/**
 * Whether it may be, or hold, a string that is not constant. In doubt, it may.
 * @type {(value: Node, root: Node, textOf: (node: Node) => string) => boolean}
 */
const mayBeText = (value, root, textOf) => {
  const seen = new Set();
  /** @type {(node: Node | null | undefined) => boolean} */
  const may = (node) => {
    if (!node || seen.has(node)) return false;
    seen.add(node);
    switch (node.type) {
      case "Literal":
      case "TemplateElement":
      case "UnaryExpression":
      case "UpdateExpression":
        return false;
      case "Identifier":
        return !isNumber(node, textOf) && holds(node);
      case "MemberExpression":
        return !isCount(node) && !isNumber(node, textOf) && may(node.object);
      case "BinaryExpression":
        return node.operator === "+" && node.children.some(may);
      case "LogicalExpression":
        return may(node.right) || (node.operator !== "&&" && may(node.left));
      case "ConditionalExpression":
        return may(node.consequent) || may(node.alternate);
      case "Property":
        return may(node.value) || (node.computed && may(node.key));
      case "TaggedTemplateExpression":
        return !isSafeTemplate(node) && may(node.quasi);
      case "CallExpression":
        return gives(node);
      case "NewExpression":
        return node.arguments.length === 0 || node.arguments.some(may);
      case "ThisExpression":
      case "Super":
        return true;
      default:
        return (isFunction(node) ? resultsOf(node) : node.children).some(may);
    }
  };
  /** @type {(call: Node) => boolean} */
  const gives = (call) => {
    const callee = calleeOf(call);
    if (givesNoText(call) || LOADER.test(nameOf(callee))) return false;
    if (/^(map|flatMap)$/.test(methodOf(call)) && isInline(call.arguments[0] ?? call))
      return may(call.arguments[0]);
    const isGiven = call.arguments.some(may);
    const own = functionOf(call);
    if (own) return (isGiven || call.arguments.length === 0 || isInside(own, root)) && may(own);
    return (
      isGiven || may(callee) || (call.arguments.length === 0 && !ONLY_GIVES.test(nameOf(callee)))
    );
  };
  /** @type {(name: Node) => boolean} */
  const holds = (name) => {
    const variable = variableOf(name);
    if (!variable) return name.name === "arguments";
    const { id, scope } = variable;
    const usual = id.parent.type === "AssignmentPattern" ? id.parent.right : undefined;
    if (/number|boolean/.test(typeof usual?.value)) return false;
    const parameters = (scope.params ?? [scope.param ?? null]).flatMap(boundBy);
    if (parameters.includes(id)) return true;
    const first = assignedTo(id);
    // Another function can fill a list or a builder that it is handed.
    const isEmpty = /^(Array|Object)Expression$/.test(first?.type ?? "") && !first?.children.length;
    if (isEmpty || (isInside(id, root) && /^(Array|Object|New)Expression$/.test(first?.type ?? "")))
      return true;
    if (may(usual) || may(first) || (isFunction(id.parent) && may(id.parent))) return true;
    return usesOf(variable).some((use) => {
      if (use.parent.object !== use) return may(assignedTo(use));
      const call = use.parent.parent;
      return may(assignedTo(use.parent)) || (ADDS.test(methodOf(call)) && call.arguments.some(may));
    });
  };
  return may(value);
};

/** A `size` may as well be "XL". @type {(member: Node) => boolean} */
const isCount = (member) => {
  if (nameOf(member) !== "size") return nameOf(member) === "length";
  const id = member.object.type === "Identifier" ? variableOf(member.object)?.id : undefined;
  return (id ? assignedTo(id) : member.object)?.type === "NewExpression";
};

/** @type {(callable: Node) => Node[]} */
export const resultsOf = (callable) => {
  if (callable.expression) return [callable.body];
  const ends = withinFunction(callable).filter((it) => /^(Return|Yield)/.test(it.type));
  return ends.map((it) => it.argument);
};

/**
 * Whether its function computes with it, or orders it against a number.
 * @type {(node: Node, textOf: (node: Node) => string) => boolean}
 */
const isNumber = (node, textOf) => {
  const scope = above(node, isFunction);
  if (!scope) return false;
  scope.numbers ??= withinFunction(scope)
    .filter(
      ({ operator = "", left, right }) =>
        ARITHMETIC.test(operator) ||
        (/^[<>]=?$|^[=!]==$/.test(operator) &&
          [left, right].some((it) => typeof it.value === "number")),
    )
    .flatMap((it) => it.children.map(textOf));
  return scope.numbers.includes(textOf(node));
};

/** Whether a value that stands here may reach the result. @type {(node: Node, seen: Set<Node>) => boolean} */
const mayShow = (node, seen) => {
  if (seen.has(node) || isCondition(node) || isDropped(node) || raises(node)) return false;
  seen.add(node);
  const giver = resultOf(node);
  if (giver) return callsOf(giver)?.some((call) => mayShow(call, seen)) ?? true;
  const { parent } = node;
  if (isMarkdown(parent)) return true;
  /** @type {(target: Node) => boolean} */
  const showsFrom = (target) => {
    if (target.type === "MemberExpression") return true;
    return boundBy(target).some((name) => {
      const variable = variableOf(name);
      if (!variable?.scope.parent) return true;
      return usesOf(variable).some((use) => !isTarget(use) && mayShow(use, seen));
    });
  };
  switch (parent.type) {
    case "UnaryExpression":
    case "SwitchStatement":
    case "SwitchCase":
      return false;
    case "BinaryExpression":
      return parent.operator === "+" && mayShow(parent, seen);
    case "MemberExpression":
      if (parent.property === node) return isTarget(parent);
      return !isCount(parent) && !isTarget(parent) && mayShow(parent, seen);
    case "VariableDeclarator":
      return showsFrom(parent.id);
    case "AssignmentExpression":
      return showsFrom(parent.left) || mayShow(parent, seen);
    case "AssignmentPattern":
      return showsFrom(parent.left);
    case "TaggedTemplateExpression":
      return !isSafeTemplate(parent) && mayShow(parent, seen);
    case "CallExpression": {
      const name = nameOf(calleeOf(parent));
      if (isLogging(parent) || givesNoText(parent) || LOADER.test(name)) return false;
      if (ONLY_GIVES.test(name) || (parent.callee === node && ADDS.test(name)))
        return mayShow(parent, seen);
      const parameter = functionOf(parent)?.params[parent.arguments.indexOf(node)];
      const isSpread = parent.children.some(
        (/** @type {Node} */ it) => it.type === "SpreadElement",
      );
      if (parameter && !isSpread) return showsFrom(parameter);
      return (mayKeep(parent) && !isCondition(parent)) || mayShow(parent, seen);
    }
    case "YieldExpression":
      return true;
    default:
      return /Statement$|Definition$|^Export/.test(parent.type) || mayShow(parent, seen);
  }
};
