// Rewrites a function so that it does the same, and tells `Hooks` what it does.
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { TESTS } from "./hooks.js";
import {
  above,
  calleeOf,
  isCall,
  isCondition,
  isFunction,
  isInline,
  isNullish,
  isTarget,
  LOOPS,
  leaves,
  methodOf,
  nameOf,
  nameOfFunction,
  resultOf,
  within,
} from "./syntax.js";
import { boundBy, variableOf } from "./variables.js";
import { isDropped, isLogging, isWrite, ONLY_GIVES } from "./writes.js";

/**
 * @typedef {import("./syntax.js").Node} Node
 * @typedef {import("./facts.js").Point} Point
 */

/** What rewritten code calls its `Hooks`. */
export const HOOKS = "$mdGate";
// The space keeps it apart from a keyword, as in `return"a"+b`.
const $ = ` ${HOOKS}`;
const COMPARES = /^([=!]==?|[<>]=?|in|instanceof)$/;
const LONGEST_TEXT = 100;
const LONGEST_CHAIN = 60;

export class Rewriter {
  #script;
  #root;
  #points;
  #nodes;
  #defaults;
  /** The function or arm that is being rewritten. @type {Point | undefined} */
  #parent;
  #isInPlace = false;

  /**
   * @param {import("./script.js").Script} script
   * @param {Node} root A function.
   * @param {{ points: Point[], nodes: Node[] }} numbered New ones are added to it.
   * @param {Map<string, unknown>} defaults The defaults of keys are added to it.
   */
  constructor(script, root, { points, nodes }, defaults) {
    this.#script = script;
    this.#root = root;
    this.#points = points;
    this.#nodes = nodes;
    this.#defaults = defaults;
  }

  /**
   * The root as an expression with no name.
   * @param {string[]} [names] Plain parameters in place of its own.
   * @param {Node[]} [statements] A part of its body in place of the whole.
   */
  rewritten(names, statements) {
    const { async, generator, type, params } = this.#root;
    return this.#entered(this.#root, (enter) => {
      const list = `(${names ?? params.map((/** @type {Node} */ it) => this.#code(it))})`;
      const head = type.startsWith("Arrow")
        ? `${list} =>`
        : `function${generator ? "*" : ""} ${list}`;
      return `(${async ? "async " : ""}${head} ${this.#body(this.#root, enter, statements)})`;
    });
  }

  /** The root, to stand in its own place in the source. */
  inPlace() {
    this.#isInPlace = true;
    return this.#changed(this.#root);
  }

  /** The root is a constructor: a class with it and the fields, whose parent is `$mdGateBase`. */
  rewrittenClass() {
    const { params, parent } = this.#root;
    return this.#entered(this.#root, (enter) => {
      const fields = /** @type {Node[]} */ (parent.parent.body)
        .filter((it) => it.type === "PropertyDefinition" && !it.static)
        .map((it) => `${this.#code(it)};`);
      const list = params.map((/** @type {Node} */ it) => this.#code(it));
      const base = parent.parent.parent.superClass ? `extends ${HOOKS}Base` : "";
      return `(class ${base} {${fields.join("")} constructor(${list}) ${this.#body(this.#root, enter)}})`;
    });
  }

  /** The number of a node's point. @type {(node: Node, kind: Point["kind"], text: string, role?: string) => number} */
  #point(node, kind, text, role = kind) {
    node.points ??= {};
    if (node.points[role] === undefined) {
      const short =
        text.length > LONGEST_TEXT && kind !== "write" ? `${text.slice(0, LONGEST_TEXT)}…` : text;
      const point = {
        ...this.#script.placeNear(node),
        kind,
        text: short.slice(0, 3 * LONGEST_TEXT),
        children: [],
        value: node,
      };
      if (kind !== "function") this.#parent?.children.push(point);
      node.points[role] = this.#points.push(point) - 1;
    }
    return node.points[role];
  }

  /** @type {(node: Node) => number} */
  #number(node) {
    node.number ??= this.#nodes.push(node) - 1;
    return node.number;
  }

  /** Tells what the names in `patterns` have just taken. @type {(...patterns: Node[]) => string} */
  #bound(...patterns) {
    const names = patterns.flatMap(boundBy).filter(variableOf);
    return names.map((it) => `${$}.bound(${this.#number(it)}, ${it.name});`).join("");
  }

  /** @type {(call: Node) => string} */
  #arguments(call) {
    const list = call.arguments.map((/** @type {Node} */ it) => this.#value(it));
    return `(${[...list, `...${$}.from(${this.#number(call)})`]})`;
  }

  /** @type {(node: Node) => number} */
  #test(node) {
    return this.#point(node, "test", this.#text(node));
  }

  /** @type {(node: Node) => string} */
  #text = (node) => this.#script.textOf(node);

  /** A long chain of calls is named by its start and its last method. @type {(callee: Node) => string} */
  #chainText(callee) {
    const text = this.#text(callee);
    if (text.length <= LONGEST_CHAIN || !callee.object) return text.slice(0, LONGEST_CHAIN);
    let first = callee;
    while (first.object ?? first.callee) first = first.object ?? first.callee;
    return `${this.#text(first).slice(0, LONGEST_CHAIN)} … .${nameOf(callee)}`;
  }

  /** @type {(node: Node) => string} */
  #not(node) {
    return node.operator === "!" ? this.#text(node.argument) : `!(${this.#text(node)})`;
  }

  /** @type {(at: number, rewrite: () => string) => string} */
  #under(at, rewrite) {
    const outer = this.#parent;
    this.#parent = this.#points[at];
    const code = rewrite();
    this.#parent = outer;
    return code;
  }

  /** @type {(node: Node, rewrite: (enter: string) => string) => string} */
  #entered(node, rewrite) {
    const { params, parent, type } = node;
    const at =
      isInline(node) && node !== this.#root
        ? this.#point(node, "arm", `${this.#chainText(parent.callee)}(…)`, "entry")
        : this.#point(node, "function", nameOfFunction(node) || "an unnamed function", "entry");
    const number = this.#number(node);
    const hasThis = !type.startsWith("Arrow") && parent.kind !== "constructor";
    const self = hasThis ? `${$}.bound(${number}, this);` : "";
    const enter = `${$}.enter(${at}, ${number});${self}${this.#bound(...params)}`;
    return this.#under(at, () => rewrite(enter));
  }

  /** @type {(callable: Node, enter: string, statements?: Node[]) => string} */
  #body({ body, expression }, enter, statements = body.body) {
    return `{${enter}${expression ? `return ${this.#written(body)}` : this.#statements(statements)}}`;
  }

  /** @type {(node: Node, condition: string, first?: string) => string} */
  #arm(node, condition, first = "") {
    const at = this.#point(node, "arm", condition);
    return this.#under(at, () =>
      /Statement$|Declaration$/.test(node.type)
        ? `{${$}.ran(${at});${first}${this.#code(node)}\n}`
        : `(${$}.ran(${at}), ${this.#written(node)})`,
    );
  }

  /** What follows an `if` that leaves is an arm of that `if`. @type {(list: Node[]) => string} */
  #statements(list) {
    const outer = this.#parent;
    let code = "";
    /** @type {string | undefined} */
    let condition;
    for (const node of list) {
      if (node.type === "EmptyStatement") continue;
      if (condition && node.type !== "FunctionDeclaration") {
        const at = this.#point(node, "arm", condition, "rest");
        code += `${$}.ran(${at});`;
        this.#parent = this.#points[at];
        condition = undefined;
      }
      code += `${this.#code(node)};\n${this.#bound(...boundIn(node))}`;
      if (node.type !== "IfStatement") continue;
      if (leaves(node.consequent)) condition = this.#not(node.test);
      else if (leaves(node.alternate)) condition = this.#text(node.test);
    }
    this.#parent = outer;
    return code;
  }

  /** An expression that is a write if it would write a value. @type {(node: Node) => string} */
  #written(node) {
    if (!isWrite(node, this.#root, this.#text) || this.#script.isIgnored(node))
      return this.#value(node);
    const at = this.#point(node, "write", this.#script.lineOf(node));
    return `${$}.same((${$}.ran(${at}), ${this.#value(node)}))`;
  }

  /** @type {(node: Node) => string} */
  #value(node) {
    return node.type === "SequenceExpression"
      ? `${$}.same((${this.#code(node)}))`
      : this.#code(node);
  }

  /** @type {(node: Node) => string} */
  #code(node) {
    let code = this.#changed(node) ?? this.#spliced(node);
    if (isBuilt(node))
      code = `${$}.wrote(${this.#point(node, "quiet", this.#script.lineOf(node))}, ${code})`;
    if (isTested(node))
      code = `${$}.truth(${this.#point(node, "test", this.#text(node), "truth")}, (${code}))`;
    // Where a test runner's wrapper is gone, so are its parentheses.
    return node.from < node.start && !isFunction(node) ? `${$}.same((${code}))` : code;
  }

  /** Its source, with its children rewritten. @type {(node: Node, rewrite?: (child: Node) => string | false) => string} */
  #spliced(node, rewrite) {
    const { source } = this.#script;
    let code = "";
    let at = node.start;
    for (const child of node.children) {
      code += source.slice(at, child.from) + (rewrite?.(child) || this.#code(child));
      at = child.to;
    }
    return code + source.slice(at, node.end);
  }

  /** @type {(node: Node) => string | undefined} */
  #changed(node) {
    const { test, left, right, body } = node;
    switch (node.type) {
      case "EmptyStatement":
        return ";";
      case "BlockStatement":
        return `{${this.#statements(body)}}`;
      case "FunctionDeclaration":
      case "FunctionExpression":
        return this.#entered(node, (enter) =>
          this.#spliced(node, (it) => it === body && this.#body(node, enter)),
        );
      case "ArrowFunctionExpression":
        return this.#entered(node, (enter) => {
          const list = node.params.map((/** @type {Node} */ it) => this.#code(it));
          return `${node.async ? " async " : ""}(${list}) => ${this.#body(node, enter)}`;
        });
      case "ExpressionStatement":
        return `${isFunction(node.expression) ? "void " : ""}(${this.#written(node.expression)});`;
      case "VariableDeclarator":
        return this.#spliced(node, (it) => it === node.init && this.#written(it));
      case "ReturnStatement":
        return node.argument ? `return (${this.#written(node.argument)});` : "return;";
      case "IfStatement":
      case "ConditionalExpression":
        return this.#spliced(node, (it) => {
          // istanbul adds an empty `else`.
          if (
            it === test ||
            it.body?.every?.((/** @type {Node} */ one) => one.type === "EmptyStatement")
          )
            return false;
          return this.#arm(it, it === node.consequent ? this.#text(test) : this.#not(test));
        });
      case "WhileStatement":
      case "ForStatement":
        return this.#spliced(node, (it) => it === body && test && this.#arm(it, this.#text(test)));
      case "ForOfStatement":
      case "ForInStatement":
        return this.#spliced(node, (it) => {
          if (it === right)
            return `${$}.items(${this.#point(it, "test", this.#text(it), "items")}, ${this.#value(it)})`;
          const word = node.type === "ForOfStatement" ? "of" : "in";
          const condition = `for (${this.#text(left)} ${word} ${this.#text(right)})`;
          return it === body && this.#arm(it, condition, this.#bound(...boundIn(left)));
        });
      case "CatchClause":
        return this.#spliced(node, (it) => it === body && this.#arm(it, "catch"));
      case "SwitchStatement":
        return this.#switch(node);
      case "LogicalExpression":
        return this.#logical(node);
      case "AssignmentPattern":
        this.#noteDefault(nameOf(node.parent.key), right);
        return this.#spliced(
          node,
          (it) => it === right && this.#arm(it, `${this.#text(left)} === undefined`),
        );
      case "AssignmentExpression":
        if (!/^(\?\?|\|\||&&)=$/.test(node.operator)) return undefined;
        return this.#spliced(
          node,
          (it) => it === right && this.#arm(it, `${this.#text(left)} ${node.operator}`),
        );
      case "BinaryExpression":
        return this.#comparison(node);
      case "ChainExpression":
        return node.parent.operator === "delete"
          ? this.#script.source.slice(node.start, node.end)
          : this.#chain(node.expression);
      case "MemberExpression":
        return isTarget(node) ? undefined : this.#chain(node);
      case "ObjectExpression":
        if (!node.children.some((it) => it.type === "SpreadElement")) return undefined;
        return `${$}.copied(${this.#spliced(node)})`;
      case "NewExpression":
        return `new (${$}.made(${this.#value(node.callee)}))${this.#arguments(node)}`;
      case "CallExpression":
        return node.callee.type === "Super" || node.callee.name === "eval"
          ? undefined
          : this.#chain(node);
      case "TaggedTemplateExpression":
        return this.#chain(node);
      case "MetaProperty": {
        const { file } = this.#script;
        const meta = { url: pathToFileURL(file), filename: file, dirname: dirname(file) };
        const isLost = node.meta.name === "import" && !this.#isInPlace;
        return isLost ? `${$}.same(${JSON.stringify(meta)})` : undefined;
      }
    }
  }

  /** @type {(node: Node) => string} */
  #switch({ discriminant, cases }) {
    const subject = this.#text(discriminant);
    /** @type {(it: Node) => string} */
    const condition = ({ test }) =>
      test ? `${subject} === ${this.#text(test)}` : `${subject} matches no case`;
    // All are told at once, as those after the one that matches never run.
    const plain = /** @type {Node[]} */ (cases).filter(
      ({ test }) => test && within(test).every(isPlainPart),
    );
    const told = plain.map(
      (it) => `, [${this.#point(it, "test", condition(it))}, ${this.#spliced(it.test)}]`,
    );
    const head = `switch (${$}.cases(${this.#value(discriminant)}${told.join("")}))`;
    const arms = /** @type {Node[]} */ (cases).map((it) => {
      const label = it.test ? `case ${this.#value(it.test)}:` : "default:";
      const at = this.#point(it, "arm", condition(it));
      return `${label}${$}.ran(${at});${this.#under(at, () => this.#statements(it.consequent))}`;
    });
    return `${head} {${arms.join("")}}`;
  }

  /** @type {(node: Node) => string | undefined} */
  #logical(node) {
    const { left, right, operator } = node;
    if (operator !== "&&") this.#noteDefault(nameOf(left.expression ?? left), right);
    if (operator === "??") {
      const isNull = `${$}.isNull(${this.#point(left, "test", this.#text(left), "null")}, ${this.#value(left)})`;
      return `${$}.same(${isNull} ? ${this.#arm(right, `${this.#text(left)} == null`)} : ${$}.held)`;
    }
    if (isCondition(node)) return undefined;
    const condition = operator === "&&" ? this.#text(left) : this.#not(left);
    return this.#spliced(node, (it) => it === right && this.#arm(it, condition));
  }

  /** @type {(key: string, value: Node) => void} */
  #noteDefault(key, { type, value, children }) {
    if (type === "Literal" && /string|number|boolean/.test(typeof value))
      this.#defaults.set(key, value);
    if (type === "ArrayExpression" && children.length === 0) this.#defaults.set(key, []);
    if (type === "ObjectExpression" && children.length === 0) this.#defaults.set(key, {});
  }

  /** @type {(node: Node) => string | undefined} */
  #comparison(node) {
    const { left, right, operator } = node;
    if (!COMPARES.test(operator) || left.type === "PrivateIdentifier") return undefined;
    // `s.indexOf(x) >= 0` is told as the search that it is.
    if (/^(indexOf|lastIndexOf|search)$/.test(methodOf(left))) return undefined;
    const isType = left.operator === "typeof";
    const subject = isType ? left.argument : left;
    if (isType && subject.type === "Identifier" && !variableOf(subject)) return undefined;
    let op = operator === "in" ? "in" : "compare";
    if (isNullish(right)) op = "null";
    if (isType || operator === "instanceof") op = "type";
    const test = `(a, b) => ${isType ? "typeof " : ""}a ${operator} b`;
    return `${$}.compare(${this.#test(node)}, "${op}", ${test}, ${this.#value(subject)}, ${this.#value(right)})`;
  }

  /** Members and calls, such as `a?.b.c(d)`. @type {(node: Node) => string} */
  #chain(node) {
    /** What each `?.` adds before the rest. @type {string[]} */
    const guards = [];
    /** @type {(link: Node, part: Node, code: string) => string} */
    const guarded = (link, part, code) => {
      if (!link.optional) return code;
      guards.push(
        `${$}.isNull(${this.#point(link, "test", this.#text(part), "null")}, ${code}) ? void 0 : `,
      );
      return `${$}.held`;
    };
    /** @type {(member: Node) => string} */
    const owner = (member) => {
      const { object } = member;
      const isOptional = (/** @type {Node} */ it) => it.optional;
      const isLinked =
        /^(Member|Call)Expression$/.test(object.type) && within(object).some(isOptional);
      return guarded(member, object, isLinked ? link(object) : this.#value(object));
    };
    /** @type {(member: Node) => string} */
    const key = ({ computed, property }) => {
      if (computed) return this.#value(property);
      return property.type === "PrivateIdentifier"
        ? `(it) => it.#${property.name}`
        : `"${property.name}"`;
    };
    /** @type {(it: Node) => string} */
    const link = (it) => {
      if (it.type === "MemberExpression") {
        if (it.object.type === "Super") return this.#inherited(it, key(it));
        if (it.property.type === "PrivateIdentifier")
          return `${$}.same(${owner(it)}).#${it.property.name}`;
        const isLookup = it.computed && it.property.type !== "Literal";
        return `${$}.get(${owner(it)}, ${key(it)}${isLookup ? `, ${this.#test(it)}` : ""})`;
      }
      const callee = it.callee ?? it.tag;
      const method = methodOf(it);
      const isTest =
        TESTS.has(method) ||
        LOOPS.test(method) ||
        isAsked(it.parent.type === "ChainExpression" ? it.parent : it);
      const at = isTest ? `, ${this.#test(it)}` : "";
      let head;
      if (callee.type !== "MemberExpression")
        head = `${$}.callee(${isCall(callee) ? link(callee) : this.#value(callee)}${at})`;
      else if (callee.object.type === "Super") head = link(callee);
      else if (callee.computed && callee.property.type !== "Literal")
        head = `${$}.chosen(${owner(callee)}, ${key(callee)}, ${this.#test(callee)})`;
      else head = `${$}.method(${owner(callee)}, ${key(callee)}${at})`;
      head = guarded(it, callee, head);
      if (it.quasi) return head + this.#spliced(it.quasi);
      return head + this.#arguments(it);
    };
    const code = link(node);
    return guards.length > 0 ? `${$}.same(${guards.join("")}${code})` : code;
  }

  /** Code that the inspector compiles cannot use the root's `super`. @type {(member: Node, key: string) => string} */
  #inherited(member, key) {
    if (this.#isInPlace) return `${$}.callee(super[${key}], undefined, this)`;
    const method = above(member, (it) => it.type === "FunctionExpression") ?? this.#root;
    const source = JSON.stringify(this.#script.source.slice(method.start, method.end));
    return `${$}.inherited(this, ${source}, ${key})`;
  }
}

/** The patterns that a statement gives values to. @type {(statement: Node) => Node[]} */
const boundIn = ({ declarations = [], expression }) =>
  expression?.type === "AssignmentExpression"
    ? [expression.left]
    : declarations.map((/** @type {Node} */ it) => it.id);

/** @type {(node: Node) => boolean} */
const isPlainPart = ({ type }) =>
  /^(Literal|Identifier|MemberExpression|UnaryExpression)$/.test(type);

/** Whether the code asks for its truth. @type {(node: Node) => boolean} */
const isAsked = (node) => {
  const { type, left, operator } = node.parent;
  if (type === "LogicalExpression" && left === node) return operator !== "??";
  return isCondition(node);
};

/** A condition that no other hook tells of. @type {(node: Node) => boolean} */
const isTested = (node) => {
  const inner = node.type === "ChainExpression" ? node.expression : node;
  if (!/Expression$|^Identifier$/.test(node.type) || !isAsked(node)) return false;
  if (node.type === "LogicalExpression") return node.operator === "??";
  return !isCall(inner) && node.operator !== "!" && !COMPARES.test(node.operator ?? "");
};

/** Whether it builds a string, or hands one to what collects them. @type {(node: Node) => boolean} */
const isBuilt = (node) => {
  const { type, parent, operator } = node;
  if (type === "TemplateLiteral") return node.expressions.length > 0;
  if (type === "BinaryExpression") return operator === "+" && parent.operator !== "+";
  if (type === "TaggedTemplateExpression" || /^(join|concat)$/.test(methodOf(node))) return true;
  if (isCall(node) && resultOf(node)) return !ONLY_GIVES.test(nameOf(calleeOf(node)));
  if (!/^(Identifier|(Member|Call|Array|Chain|Conditional|Logical)Expression)$/.test(type))
    return false;
  if (methodOf(parent) === "set" && parent.arguments[0] === node) return false;
  if (parent.operator === "+=") return parent.right === node;
  return (
    Boolean(methodOf(parent)) && parent.callee !== node && isDropped(parent) && !isLogging(parent)
  );
};
