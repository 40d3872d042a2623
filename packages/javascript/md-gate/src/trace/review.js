// Which writes need not run, by what their values and their neighbours' were seen to hold.
import { isTarget, methodOf, nameOf, resultOf, within } from "./syntax.js";
import { assignedTo, functionOf, usesOf, variableOf } from "./variables.js";
import { isDropped } from "./writes.js";

/**
 * @typedef {import("./syntax.js").Node} Node
 * @typedef {import("./sightings.js").Kind} Kind
 * @typedef {import("./sightings.js").Sightings} Sightings
 * @typedef {(store: Node, steps: string[]) => "input" | "none" | undefined} Verdict It is
 *   undefined if the source has to tell.
 */

/** Beside these, a value may need another escaper than it has had. */
const SYNTAX = /[`([<|"]/;
const ADDS_ITEM = /^(push|unshift|add)$/;
const PASSES_ON = /^(Conditional|Logical|Binary|Assignment)Expression$|^TemplateLiteral$/;

/** @type {(value: Node, seen: Sightings, flow: import("./flow.js").Flow) => boolean} */
export const isSpared = (value, seen, flow) => {
  if (isEscapedLater(value, seen)) return true;
  const isPlaced = within(value).some((it) => SYNTAX.test(textIn(it)));
  return !flow.holdsInput(value, (store, steps) => verdictOn(store, steps, seen, isPlaced));
};

/** Whether it goes where raw input has gone, and was then escaped. @type {(value: Node, seen: Sightings) => boolean} */
const isEscapedLater = (value, seen) => {
  const destination = destinationOf(value);
  const kinds = seen.kindsAt(...destination);
  if (!(kinds.has("raw") || kinds.has("whole")) || kinds.has("escaped")) return false;
  // Other texts there may be written in another way, or may be the lines of a fence.
  const isAlone = !kinds.has("own") && !kinds.has("markdown");
  return (isAlone || seen.areRecords(...destination)) && !within(value).some(isWrittenOtherwise);
};

/** Each member of a record may be written in a way of its own, and a `Markdown` as it is.
 * @type {(node: Node) => boolean} */
const isWrittenOtherwise = (node) => /^(Object|Array|New)Expression$/.test(node.type);

/** The results of its function, or the variable that takes it. @type {(value: Node) => [Node[], string[]]} */
const destinationOf = (value) => {
  const { parent } = value;
  if (value.type === "AssignmentExpression") return storesOf(value.left);
  if (isDropped(value))
    return ADDS_ITEM.test(methodOf(value)) ? storesOf(value.callee.object) : [[], []];
  const giver = resultOf(value);
  if (giver) return [[giver.body], []];
  if (parent.init === value) return storesOf(parent.id);
  const isPassedOn = PASSES_ON.test(parent.type) || ADDS_ITEM.test(methodOf(parent));
  return isPassedOn ? destinationOf(parent) : [[], []];
};

/** @type {(target: Node, steps?: string[]) => [Node[], string[]]} */
const storesOf = (target, steps = []) => {
  if (target.object && nameOf(target)) return storesOf(target.object, [nameOf(target), ...steps]);
  const variable = target.type === "Identifier" ? variableOf(target) : undefined;
  return [variable ? [variable.id, ...usesOf(variable).filter(isTarget)] : [], steps];
};

/** @type {(store: Node, steps: string[], seen: Sightings, isPlaced: boolean) => ReturnType<Verdict>} */
const verdictOn = (store, steps, seen, isPlaced) => {
  const kinds = seen.kindsAt([store], steps);
  const isEscaped = kinds.has("escaped") || kinds.has("markdown");
  if (kinds.has("raw") || kinds.has("whole") || kinds.has("input") || (isEscaped && isPlaced))
    return "input";
  if (kinds.has("hidden")) return undefined;
  if (isEscaped) return "none";
  if (isComputed(store)) return undefined;
  if (kinds.has("own")) return "none";
  // What is empty may be a list that a filter has emptied, but not among settings.
  for (let count = steps.length - 1; count >= 0; count--) {
    const around = seen.kindsAt([store], steps.slice(0, count));
    around.delete("empty");
    around.delete("number");
    if (around.size > 0) return around.size === 1 && around.has("own") ? "none" : undefined;
  }
};

/** Whether its text may be only a frame or a default, around input that no call had.
 * @type {(store: Node) => boolean} */
const isComputed = (store) => {
  const value = store.type === "Identifier" && assignedTo(store);
  /** @type {(node: Node) => boolean} */
  const computes = (node) =>
    node.callee ? !functionOf(node) : /^(Template|Binary|Logical)/.test(node.type);
  return Boolean(value && within(value).some(computes));
};

/** @type {(node: Node) => string} */
const textIn = ({ type, value }) =>
  type === "TemplateElement" ? value.raw : typeof value === "string" ? value : "";
