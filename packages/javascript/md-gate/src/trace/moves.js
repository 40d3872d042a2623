// Whether a line that never ran only moves data, to a write that did run.
//
// It does if the place that it fills held data, and never finished text, on the arms that ran.
import {
  above,
  calleeOf,
  isFunction,
  isTarget,
  methodOf,
  nameOf,
  resultOf,
  rootOf,
  sourceOf,
  within,
  withinFunction,
} from "./syntax.js";
import { follow, hasMethods, isRecord, itemsOf, stringsIn } from "./values.js";
import { assignedTo, usesOf, variableOf } from "./variables.js";
import { buildsText, mayChangeText, selectedFrom } from "./writes.js";

/**
 * @typedef {import("./syntax.js").Node} Node
 * @typedef {object} Move An expression that fills a variable, a member, a list or a result.
 * @property {Node[]} arms All that fill the same place.
 * @property {Node} own
 * @property {Node} [variable]
 * @property {boolean} [isChoice] Each arm picks from one object, so its records were there before,
 *   whatever was escaped since.
 * @property {[Node, string[]][]} parts It, or each member of the record that it spells out.
 */

const MOST_VALUES = 8;
const MOST_MADE = 2000;

export class Moves {
  /** What a traced function last returned. @type {unknown} */
  lastResult;
  /** Each text that was built, or that a call gave, and whether that call took any. @type {[text: string, isCall: boolean][]} */
  #made = [];
  /** With how many of those there were by then. @type {Map<Node, [unknown, number][]>} */
  #taken = new Map();
  /** @type {Map<Node, Map<string, Set<string>>>} */
  #held = new Map();
  #words;

  /** @param {import("./values.js").Words} words */
  constructor(words) {
    this.#words = words;
  }

  begin() {
    this.#made = [];
    this.#taken.clear();
  }

  /** @type {(arm: Node, value: unknown) => void} */
  took(arm, value) {
    const seen = this.#taken.get(arm) ?? [];
    if (seen.length < MOST_VALUES) this.#taken.set(arm, [...seen, [value, this.#made.length]]);
  }

  /** A traced function has already told what it did to its result.
   * @type {(value: unknown, isCall: boolean) => void} */
  made(value, isCall) {
    if (value !== this.lastResult && this.#made.length < MOST_MADE)
      for (const it of itemsOf(value)) if (typeof it === "string") this.#made.push([it, isCall]);
    this.lastResult = undefined;
  }

  /** @type {(move: Move, part: Node, steps: string[]) => boolean} */
  isData({ arms, own, variable, isChoice = false }, part, steps) {
    const each = arms.map((it) => this.#heldBy(it, steps, isChoice));
    const held = new Set(each.flatMap((it) => [...it]));
    const [inner, reads] = [within(part), readBy(part)];
    if (held.has("finished") || inner.some(buildsText)) return false;
    if (held.has("fixed record") && [...held].every((it) => it.startsWith("fixed"))) {
      // Another arm was given all that this one is, and no input came of it.
      const ran = arms.filter((it, at) => it !== own && each[at].size > 0);
      const given = ran.map((it) => readBy(assignedTo(it) ?? it));
      if (given.some((all) => reads.every((it) => it === variable?.name || all.includes(it))))
        return true;
    }
    if (inner.some((it) => it.callee && mayChangeText(nameOf(calleeOf(it))) && !onlyTidies(it)))
      return held.has("record") && [...held].every((it) => it.endsWith("record"));
    if (reads.length > 0 && reads.every((it) => it === variable?.name)) return held.size > 0;
    // Text that no escaper takes may be safe only for the field that it came from.
    const isBare = each.some((it) => it.has("raw") && !it.has("escaped later"));
    return !isBare && ["raw", "record", "object"].some((it) => held.has(it));
  }

  /** In each call since this was first asked. @type {(arm: Node, steps: string[], isChoice: boolean) => Set<string>} */
  #heldBy(arm, steps, isChoice) {
    const known = this.#held.get(arm) ?? new Map();
    const kinds = known.get(`${steps}`) ?? new Set();
    this.#held.set(arm, known.set(`${steps}`, kinds));
    // A text that comes again may have been escaped in between, on its first way to the page.
    const met = new Set();
    for (const [value, time] of this.#taken.get(arm) ?? [])
      for (const item of itemsOf(follow(value, steps)).slice(0, MOST_VALUES)) {
        const texts = stringsIn(item);
        const raw = texts.filter((it) => this.#words.hasPiece(it));
        if (
          (!(isChoice && isRecord(item)) &&
            raw.some((it) => !met.has(it) && this.#wasMade(it, time))) ||
          this.#words.areIn(texts.filter((it) => !raw.includes(it)))
        )
          kinds.add("finished");
        for (const it of raw) met.add(it);
        // An object may write itself, from members that cannot be seen.
        if (hasMethods(item)) kinds.add(raw.length > 0 ? "object" : "finished");
        else if (isRecord(item)) kinds.add(raw.length > 0 ? "record" : "fixed record");
        else if (item !== null && item !== undefined) {
          kinds.add(raw.length > 0 ? "raw" : "fixed");
          // A call takes it before any text is built around it.
          const later = this.#made.slice(time);
          if (raw.some((it) => later.find(([text]) => text.includes(it))?.[1]))
            kinds.add("escaped later");
        }
      }
    return kinds;
  }

  /** A harmless value comes out of an escaper unchanged, so only its history tells.
   * @type {(text: string, time: number) => boolean} */
  #wasMade(text, time) {
    const earlier = this.#made.slice(0, time);
    return (
      time >= MOST_MADE ||
      earlier.some(([it, isCall]) => (isCall ? it.includes(text) : it === text))
    );
  }
}

/** The result, member or list that an expression fills, if it fills one. @type {(node: Node) => string | undefined} */
export const placeOf = (node) => {
  const { parent } = node;
  if (/Function|^Spread|^Block/.test(node.type)) return undefined;
  if (resultOf(node)) return "return";
  if (parent.operator === "=" && parent.right === node && parent.left.object)
    return sourceOf(parent.left);
  if (isPush(parent) && parent.callee !== node) return `${sourceOf(parent.callee.object)}[]`;
};

/** @type {(write: Node) => Move | undefined} */
export const moveOf = (write) => {
  const value = isPush(write) ? write.arguments[0] : write.operator === "=" ? write.right : write;
  let own = value;
  while (/^(Conditional|Logical)/.test(own.parent.type)) own = own.parent;
  const { type, id, left, operator } = own.parent;
  const target = id?.parent.init === own ? id : (operator === "=" || /Pattern$/.test(type)) && left;
  if (target && sourceOf(target) === sourceOf(value)) return { arms: [], own, parts: [] };
  const parts = membersOf(value, []);
  const variable = target?.type === "Identifier" ? variableOf(target) : undefined;
  if (variable) {
    const arms = [variable.id, ...usesOf(variable).filter(isTarget)];
    const options = arms.flatMap((it) => optionsOf(assignedTo(it)));
    const owners = new Set(options.map((it) => rootOf(selectedFrom(it)).name));
    owners.delete(target.name);
    const isChoice = owners.size === 1 && !owners.has(undefined) && !variable.id.parent.params;
    return { arms, own: target, variable: variable.id, isChoice, parts };
  }
  const [place, callable] = [placeOf(own), above(own, isFunction)];
  if (!place || !callable) return undefined;
  const arms = withinFunction(callable).filter((it) => it !== callable && placeOf(it) === place);
  return { arms, own, parts };
};

/** But for an empty list. @type {(node: Node | undefined) => Node[]} */
const optionsOf = (node) => {
  if (!node || node.elements?.length === 0) return [];
  return node.test ? [node.consequent, node.alternate].flatMap(optionsOf) : [node];
};

/** @type {(node: Node, steps: string[]) => [Node, string[]][]} */
const membersOf = (node, steps) => {
  const isSpelt = node.properties?.every((/** @type {Node} */ it) => it.key && !it.computed);
  if (!isSpelt) return [[node, steps]];
  return node.children.flatMap(({ key, value }) =>
    membersOf(value, [...steps, `${key.name ?? key.value}`]),
  );
};

/** The variables of functions that it reads, each with its members. @type {(node: Node) => string[]} */
const readBy = (node) =>
  within(node).flatMap((it) => {
    const id = it.type === "Identifier" ? variableOf(it)?.id : undefined;
    const isLocal =
      id && above(id, isFunction) && (it.parent.property !== it || it.parent.computed);
    if (!isLocal && it.type !== "ThisExpression") return [];
    let path = it;
    while (path.parent.object === path && path.parent.parent.callee !== path.parent)
      path = path.parent;
    return sourceOf(path);
  });

/** @type {(node: Node) => boolean} */
const isPush = (node) => methodOf(node) === "push" && node.arguments.length === 1;

/** @type {(call: Node) => boolean} */
const onlyTidies = (call) =>
  /^replace(All)?$/.test(methodOf(call)) && call.arguments[1]?.value?.length <= 1;
