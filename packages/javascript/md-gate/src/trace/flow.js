// Whether a value can come from the input, by the source and by the calls that were traced.
//
// The source says where a variable gets its values, and a traced call which arguments a parameter
// took. Whatever neither accounts for may be input.
import {
  above,
  calleeOf,
  hasOwnThis,
  isCall,
  isFunction,
  isInline,
  isInside,
  isSourceOf,
  isTarget,
  LOOPS,
  methodOf,
  nameOf,
  nameOfFunction,
  rootOf,
  within,
  withinFunction,
} from "./syntax.js";
import { follow, kindsOf, Words } from "./values.js";
import { assignedTo, boundBy, functionOf, usesOf, variableOf } from "./variables.js";
import {
  ADDS,
  APPENDS,
  givesNoText,
  isDropped,
  isLogging,
  isOwn,
  ONLY_GIVES,
  selectedFrom,
} from "./writes.js";

/**
 * @typedef {import("./syntax.js").Node} Node
 * @typedef {[value: Node | undefined, steps: string[]]} Read The part of a value that is asked
 *   about. With no value, nothing is known of it.
 */

/** @type {Read} */
const UNKNOWN = [undefined, []];
/** Stands for any member of `this`. */
const ANY_MEMBER = ".";
const MOST_VALUES = 64;
const MOST_STEPS = 4;

export class Flow {
  /** The call that traced code is making. @type {Node | undefined} */
  site;
  /** The function that it calls, if that is known. @type {Function | undefined} */
  callee;
  /** By function, the calls that entered it. `undefined` is untraced code.
   * @type {Map<Node, Set<Node | undefined>>} */
  callers = new Map();
  /** What was put into a variable, or into a member such as `.title` of any object.
   * @type {Map<Node | string, Node[]>} */
  #filled = new Map();
  /** What has left the variables that are followed, so that any call may fetch it. @type {Node[]} */
  #escaped = [];
  #isServer = false;
  /** The calls that have entered something which is not traced. @type {Set<Node>} */
  librarySites = new Set();
  /** By function, the calls during which it was entered, though they seem to call another.
   * @type {Map<Node, Set<Node | undefined>>} */
  indirectCallers = new Map();
  /** What this call has added to those, and the functions that they entered. @type {Node[]} */
  #newForLibrary = [];
  /** What each name has taken in this call, by the place where it took it. @type {Map<Node, unknown[]>} */
  #values = new Map();
  /** @type {Map<Node, Map<string, Set<string>>>} */
  #kinds = new Map();
  #words = new Words();
  /** The last search, if it found nothing and no caller is new since: how many writes it was for,
   * and whether each thing that it read from values still holds.
   * @type {{ count?: number, premises: (() => boolean)[] }} */
  #last = { premises: [] };
  /** @type {Node | undefined} */
  gated;
  /** The most arguments that the gated function has had. */
  #given = 0;
  #fixed;
  #source;

  /**
   * @param {Function} render
   * @param {readonly string[]} fixed The parameters of `render` that take no input.
   */
  constructor(render, fixed) {
    this.#fixed = fixed;
    this.#source = Function.prototype.toString.call(render);
  }

  /** For a server. What it awaits may be input, but what it is handed only if it was seen to be. */
  fetchesInput() {
    this.#isServer = true;
  }

  /** @param {unknown} input */
  begin(input) {
    this.#words.take(input);
    this.#values.clear();
    this.#newForLibrary = [];
  }

  /** @param {unknown[]} args Those of the gated function. */
  called(args) {
    const count = args.findLastIndex((it) => it !== undefined) + 1;
    if (count > this.#given) [this.#given, this.#last.count] = [count, undefined];
  }

  /** @param {Node} callable */
  entered(callable) {
    const { site, callee } = this;
    this.site = undefined;
    let callers = this.callers.get(callable);
    if (!callers) {
      callers = new Set();
      this.callers.set(callable, callers);
      if (isSourceOf(this.#source, callable)) this.gated ??= callable;
      for (const node of withinFunction(callable)) this.#noteFills(node);
    }
    if (site && callers.has(site)) return;
    const name = site && nameOf(calleeOf(site));
    const known = callers.size;
    // Otherwise a library may stand between them. `call` passes one more argument.
    const isDirect =
      callee && name !== "call" && isSourceOf(Function.prototype.toString.call(callee), callable);
    const isKnown = site && (isDirect || (name && name === nameOfFunction(callable)));
    callers.add(isKnown ? site : undefined);
    if (!isKnown)
      this.indirectCallers.set(
        callable,
        (this.indirectCallers.get(callable) ?? new Set()).add(site),
      );
    if (callers.size === known) return;
    this.#last.count = undefined;
    if (!isKnown) this.#newForLibrary.push(callable);
  }

  /** The call is made again, as some of its functions had no twin, and so seemed a library's. */
  repeat() {
    for (const it of this.#newForLibrary.splice(0)) {
      this.callers.get(it)?.delete(undefined);
      this.indirectCallers.delete(it);
      this.librarySites.delete(it);
    }
  }

  /** The call at `site` has entered no traced function. */
  left() {
    if (this.site && !this.librarySites.has(this.site)) {
      this.librarySites.add(this.site);
      this.#newForLibrary.push(this.site);
    }
    this.site = undefined;
  }

  /** @type {(name: Node, value: unknown) => void} */
  bound(name, value) {
    const seen = this.#values.get(name);
    if (!seen) this.#values.set(name, [value]);
    else if (seen.length < MOST_VALUES && seen.at(-1) !== value) seen.push(value);
  }

  /** @type {<T extends { value?: Node }>(writes: T[]) => T[]} */
  writingInput(writes) {
    if (this.#last.count === writes.length && this.#last.premises.every((it) => it())) return [];
    this.#last = { count: writes.length, premises: [] };
    /** @type {Map<Node, Set<string>>} */
    let met = new Map();
    const found = writes.filter(({ value }) => {
      if (!value) return true;
      if (this.#isChoice(value) || this.#isRepeat(value)) return false;
      // A builder holds the page so far, but only what it is given is new.
      const isNew = (/** @type {Node} */ it) =>
        APPENDS.test(methodOf(value)) || it.type === "TemplateLiteral" || it.operator === "+";
      const adds = !isOwn(value) && isDropped(value) && value.arguments.some(isNew);
      const holds = this.#holds(whole(adds ? givenTo(value) : [value]), met);
      if (holds) met = new Map();
      return holds;
    });
    if (found.length > 0) this.#last.count = undefined;
    return found;
  }

  /** Whether it is a member, or a name that a pattern gives to one, that was a number in every call.
   * @type {(node: Node, steps?: string[]) => boolean} */
  readsNumber(node, steps = []) {
    if (node.object && nameOf(node)) return this.readsNumber(node.object, [nameOf(node), ...steps]);
    const variable = node.type === "Identifier" ? variableOf(node) : undefined;
    const store = node.type === "ThisExpression" ? above(node, hasOwnThis) : variable?.id;
    const isMember =
      steps.length > 0 ||
      (store === node &&
        node.parent.type === "Property" &&
        !(variable && usesOf(variable).some(isTarget)));
    return Boolean(store && isMember && this.#heldOnly("number", [store], steps));
  }

  /** @type {(reads: Read[], met: Map<Node, Set<string>>) => boolean} */
  #holds(reads, met) {
    for (const [node, steps] of reads) {
      if (!node) return true;
      const asked = met.get(node) ?? new Set();
      if (asked.has(`${steps}`)) continue;
      met.set(node, asked.add(`${steps}`));
      reads.push(...this.#sources(node, steps));
    }
    return false;
  }

  /** @type {(node: Node, steps: string[]) => Read[]} */
  #sources(node, steps) {
    switch (node.type) {
      case "Identifier":
        return this.#ofVariable(node, steps);
      case "ThisExpression":
      case "Super":
        return this.#ofThis(node, steps);
      case "MemberExpression": {
        const step = node.computed ? node.property.value : nameOf(node);
        if (step === "length") return [];
        const owner = node.object.name === "arguments" && above(node, hasOwnThis);
        if (owner && typeof step === "number") return this.#passed(owner, step, [], steps);
        return [
          [node.object, step === undefined ? [] : [`${step}`, ...steps].slice(0, MOST_STEPS)],
        ];
      }
      case "ChainExpression":
        return [[node.expression, steps]];
      case "AwaitExpression":
        return this.#isServer ? [UNKNOWN] : whole(node.children);
      case "UnaryExpression":
      case "UpdateExpression":
        return [];
      case "BinaryExpression":
        return node.operator === "+" ? whole(node.children) : [];
      case "LogicalExpression":
        return whole(node.operator === "&&" ? [node.right] : node.children);
      case "ConditionalExpression":
        return whole([node.consequent, node.alternate]);
      case "AssignmentExpression":
        return whole([node.right]);
      case "Property":
        return whole(node.computed ? node.children : [node.value]);
      case "CallExpression":
      case "NewExpression": {
        if (givesNoText(node)) return [];
        const callee = calleeOf(node);
        const operands = whole([callee.object ?? callee, ...node.arguments]);
        // The key only chooses.
        if (nameOf(callee) === "get" && isTable(callee.object)) return whole([callee.object]);
        if (ONLY_GIVES.test(nameOf(callee)) && nameOf(callee) !== "get") return operands;
        // It may be a builder, which other code fills.
        return node.arguments.length === 0 && !methodOf(node) && !isLent(node) && !this.#isServer
          ? [UNKNOWN]
          : [...operands, ...whole(this.#escaped)];
      }
      default:
        return whole(isFunction(node) ? freeIn(node) : node.children);
    }
  }

  /** @type {(name: Node, steps: string[]) => Read[]} */
  #ofVariable(name, steps) {
    const variable = variableOf(name);
    if (!variable && name.name === "arguments") return [UNKNOWN];
    const all = variable ? [variable.id, ...usesOf(variable).filter(isTarget)] : [];
    const stores = all.filter((it) => !this.#heldOnly("number", [it], steps));
    if (all.length > 0 && stores.length === 0) return [];
    if (stores.some((it) => this.#heldInput(it, this.#isServer ? [] : steps))) return [UNKNOWN];
    return [
      ...stores.flatMap((it) => this.#takenBy(it, steps)),
      ...this.#putInto([variable?.id ?? name.name, name.name], steps),
    ];
  }

  /** @type {(node: Node, steps: string[]) => Read[]} */
  #ofThis(node, steps) {
    const method = above(node, hasOwnThis);
    // Its members are stored by their own names, so of itself nothing is known.
    const callers = method && steps.length > 0 && this.callers.get(method);
    if (!callers || this.#heldInput(method, steps)) return [UNKNOWN];
    if (this.#heldOnly("number", [method], steps)) return [];
    /** @type {(site: Node | undefined) => Read} */
    const receiver = (site) => [site && (isCall(site) ? site.callee.object : site), steps];
    const sites = [...callers].filter((it) => it || !this.#isServer);
    return [...sites.map(receiver), ...this.#putInto([ANY_MEMBER], steps)];
  }

  /** @type {(keys: (Node | string)[], steps: string[]) => Read[]} */
  #putInto(keys, steps) {
    const all = [...keys, ...steps.map((it) => `.${it}`)];
    return whole(all.flatMap((it) => this.#filled.get(it) ?? []));
  }

  /** What a name takes where it is declared or assigned to. @type {(name: Node, steps: string[]) => Read[]} */
  #takenBy(name, steps) {
    /** @type {Read[]} */
    const reads = [];
    let pattern = name;
    for (; /Pattern$|^Property$|^Rest/.test(pattern.parent.type); pattern = pattern.parent)
      if (pattern.parent.right) reads.push([pattern.parent.right, []]);
    const { parent } = pattern;
    const rest = pattern === name || pattern.left === name ? steps : [];
    const index = parent.params?.indexOf(pattern);
    if (index >= 0)
      return [...reads, ...this.#passed(parent, index, [name, pattern.left ?? pattern], rest)];
    if (parent.type === "CatchClause") return [UNKNOWN];
    if (parent.id === name && parent.type !== "VariableDeclarator") return whole(freeIn(parent));
    const value = assignedTo(pattern);
    if (!value) return reads;
    // Other code can fill it under another name.
    if (isFresh(value) && this.#isFollowed(name) && !isParameter(name) && !isPlainList(name))
      return [UNKNOWN];
    return [...reads, [value, value.parent === parent && !parent.body ? rest : []]];
  }

  /** The argument at `index`, whose parameter has `names`.
   * @type {(callable: Node, index: number, names: Node[], steps: string[]) => Read[]} */
  #passed(callable, index, names, steps) {
    const call = callable.parent;
    const loop = isInline(callable) ? methodOf(call) : "";
    // Its items come from the loop's other operands.
    if (LOOPS.test(loop) && !loop.startsWith("reduce")) {
      const others = call.arguments.filter((/** @type {Node} */ it) => it !== callable);
      return whole([call.callee.object, ...others, ...this.#escaped]);
    }
    const callers = this.callers.get(callable);
    // One that ran before the check, and made the formatter, took no input.
    if (!callers) return above(callable, (it) => this.callers.has(it)) ? [UNKNOWN] : [];
    const isFixed = index >= this.#given || names.some((it) => this.#fixed.includes(it.name));
    return [...callers].flatMap((site) => {
      if (!site) return this.#isServer || (callable === this.gated && isFixed) ? [] : [UNKNOWN];
      const isSpread = [callable.params[index], ...site.arguments].some((it) =>
        /^(Rest|Spread)/.test(it?.type),
      );
      const given = site.arguments[index];
      if (isSpread) return whole(site.arguments);
      return given ? [/** @type {Read} */ ([given, steps])] : [];
    });
  }

  /** @param {Node} node */
  #noteFills(node) {
    const { type, left, right, parent } = node;
    const isKept = type === "AssignmentExpression" || ADDS.test(methodOf(node));
    const isEffect = isCall(node) && (isDropped(node) || isUnused(parent)) && !isLogging(node);
    if (!isKept && !isEffect) return;
    /** @type {Node[]} */
    const given = node.arguments ?? (left.computed ? [right, left.property] : [right]);
    const receiver = left ? undefined : calleeOf(node).object;
    for (const it of left ? within(left).filter(isStored) : []) this.#fill(it, given);
    if (receiver && receiver.type !== "ThisExpression") this.#fill(receiver, given);
    // A call that is made for its effect may put what it is given into any of its operands.
    for (const it of isKept ? [] : given)
      if (it === given[0] || isLocal(it))
        this.#fill(it, [receiver ?? node.callee, ...given.filter((other) => other !== it)]);
    // The gated function may hand the input to a mock or to a file, and any other to its module.
    const owner = ownerOf(left ?? node);
    const id = owner.name ? variableOf(owner)?.id : undefined;
    const isHanded =
      this.gated && isInside(node, this.gated)
        ? !(id && (isLocal(owner) || owner === left) && isInside(id, this.gated))
        : isKept && owner.name && !this.#isFollowed(id);
    if (isHanded && !this.#isServer) this.#escaped.push(...given);
  }

  /** Whether a traced function declares it. @type {(id: Node | undefined) => boolean} */
  #isFollowed(id) {
    return Boolean(id && this.callers.has(above(id, isFunction) ?? id));
  }

  /** What goes into `a.b.c` is also in `a`, and in the `b` and the `c` of any other name.
   * @type {(target: Node, values: Node[]) => void} */
  #fill(target, values) {
    const { type, object, callee, name } = target;
    if (type === "ThisExpression") this.#put(ANY_MEMBER, values);
    else if (type === "Identifier") {
      const id = variableOf(target)?.id;
      this.#put(this.#isFollowed(id) ? id : name, values);
    } else if (object) {
      if (nameOf(target)) this.#put(`.${nameOf(target)}`, values);
      if (object.type !== "ThisExpression" || !nameOf(target)) this.#fill(object, values);
    } else if (callee?.object || target.expression?.type)
      this.#fill(callee?.object ?? target.expression, values);
  }

  /** @type {(key: Node | string, values: Node[]) => void} */
  #put(key, values) {
    this.#filled.set(key, [...(this.#filled.get(key) ?? []), ...values]);
  }

  /** A function that has run tells of its own writes, and with no argument it has no others.
   * @type {(value: Node) => boolean} */
  #isRepeat(value) {
    if (!isCall(value) || !isDropped(value)) return false;
    const isFlag = (/** @type {Node} */ it) => typeof it.value === "boolean";
    return this.callers.has(functionOf(value) ?? value) && value.arguments.every(isFlag);
  }

  /** Whether it is one of the parts of an object that a variable for records chooses among.
   * @type {(value: Node) => boolean} */
  #isChoice(value) {
    let choice = value;
    while (choice.parent.type === "ConditionalExpression") choice = choice.parent;
    const name = choice.operator === "=" ? choice.left : choice.parent.id;
    const variable = name?.type === "Identifier" ? variableOf(name) : undefined;
    if (!variable || isParameter(name)) return false;
    const stores = [variable.id, ...usesOf(variable).filter(isTarget)];
    const options = stores.flatMap((it) => optionsOf(assignedTo(it))).filter((it) => !isFresh(it));
    const owners = new Set(options.map((it) => rootOf(selectedFrom(it)).name));
    owners.delete(name.name);
    return owners.size === 1 && !owners.has(undefined) && this.#heldOnly("record", stores, []);
  }

  /** @type {(store: Node, steps: string[]) => boolean} */
  #heldInput(store, steps) {
    const showsInput = (/** @type {unknown} */ it) => this.#words.areIn(follow(it, steps));
    return this.#premise(() => Boolean(this.#values.get(store)?.some(showsInput)));
  }

  /** @type {(ask: () => boolean) => boolean} */
  #premise(ask) {
    const answer = ask();
    this.#last.premises.push(() => ask() === answer);
    return answer;
  }

  /** In each call since this was first asked. @type {(kind: string, stores: Node[], steps: string[]) => boolean} */
  #heldOnly(kind, stores, steps) {
    const all = stores.map((store) => {
      const known = this.#kinds.get(store) ?? new Map();
      this.#kinds.set(store, known.set(`${steps}`, known.get(`${steps}`) ?? new Set()));
      return { store, kinds: known.get(`${steps}`) };
    });
    return this.#premise(() => {
      for (const { store, kinds } of all)
        for (const value of kinds.has("other") ? [] : (this.#values.get(store) ?? []))
          for (const it of kindsOf(follow(value, steps))) kinds.add(it);
      const seen = all.filter(({ kinds }) => kinds.size > 0);
      return seen.length > 0 && seen.every(({ kinds }) => kinds.size === 1 && kinds.has(kind));
    });
  }
}

/** @type {(nodes: Node[]) => Read[]} */
const whole = (nodes) => nodes.map((it) => [it, []]);

/** @type {(node: Node) => boolean} */
const isStored = (node) => /^(Identifier|MemberExpression)$/.test(node.type) && isTarget(node);

/** A `Map` that is given its entries where it is made. @type {(node: Node | undefined) => boolean} */
const isTable = (node) => {
  const id = node?.type === "Identifier" ? variableOf(node)?.id : undefined;
  const made = id && assignedTo(id);
  return made?.callee?.name === "Map" && made.arguments.length > 0;
};

/** An object that is made for one call has no name here, by which it could be filled.
 * @type {(node: Node) => boolean} */
const isLent = (node) =>
  node.type === "NewExpression" &&
  Boolean(node.parent.arguments?.includes(node)) &&
  !ADDS.test(methodOf(node.parent));

/** `x` and `y` of `a.add(x).add(y)`. @type {(node: Node) => Node[]} */
const givenTo = (node) =>
  methodOf(node) ? [...node.arguments, ...givenTo(node.callee.object)] : [];

/** The names that a function takes from around it. @type {(callable: Node) => Node[]} */
const freeIn = (callable) =>
  within(callable).filter((it) => {
    const { key, property, computed } = it.parent;
    if (it.type !== "Identifier")
      return it.type === "ThisExpression" && callable.type.startsWith("Arrow");
    return (
      (computed || (key !== it && property !== it)) &&
      !isInside(variableOf(it)?.id ?? callable, callable)
    );
  });

/** `a` of `a.b(c).d`. @type {(node: Node) => Node} */
const ownerOf = (node) =>
  node.object || node.callee ? ownerOf(node.object ?? calleeOf(node)) : node;

/** @type {(name: Node) => boolean} */
const isParameter = (name) => {
  const variable = variableOf(name);
  return Boolean(variable?.scope.params?.flatMap(boundBy).includes(variable.id));
};

/** Declared in a function, and no parameter. @type {(node: Node) => boolean} */
const isLocal = (node) => {
  const id = node.type === "Identifier" ? variableOf(node)?.id : undefined;
  return Boolean(id && above(id, isFunction)) && !isParameter(node);
};

/** @type {(declarator: Node) => boolean} */
const isUnused = ({ type, id }) => {
  const variable = type === "VariableDeclarator" && id.name ? variableOf(id) : undefined;
  return Boolean(variable && usesOf(variable).length === 0);
};

/** A list of texts that has no other name. @type {(name: Node) => boolean} */
const isPlainList = (name) => {
  const variable = variableOf(name);
  /** @type {(use: Node) => boolean} */
  const isPlainUse = ({ parent }) =>
    nameOf(parent) === "length" ||
    (/^(push|pop|join)$/.test(methodOf(parent.parent)) &&
      parent.parent.callee === parent &&
      !within(parent.parent).some((it) => /^(Array|Object|New)Expression$/.test(it.type)));
  return Boolean(variable && usesOf(variable).every(isPlainUse));
};

/** @type {(node: Node) => boolean} */
const isFresh = ({ type, children, value }) => {
  if (type === "Property") return isFresh(value);
  return /^(Array|Object)Expression$/.test(type) && (!children.length || children.some(isFresh));
};

/** @type {(node: Node | undefined) => Node[]} */
const optionsOf = (node) => {
  if (node?.type !== "ConditionalExpression") return node ? [node] : [];
  return [node.consequent, node.alternate].flatMap(optionsOf);
};
