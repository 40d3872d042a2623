// The two searches through the routes: back from the page, and on from what is not escaped.

/** An expression, a function for its result, a variable's declaration, or a name.
 * @typedef {import("./syntax.js").Node | string} Stop */

/** The source of an argument that a library has passed. */
export const UNTOLD = "?";

/** Lists of stops, by a stop. */
export class Links {
  /** @type {Map<Stop, Stop[]>} */
  all = new Map();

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

  reversed() {
    const back = new Links();
    for (const [stop, others] of this.all) for (const it of others) back.add(it, stop);
    return back;
  }

  /** All that they lead to from `starts`, and that is new to `met`.
   * @type {(starts: Stop[], met: Set<Stop>) => Stop[]} */
  walk(starts, met) {
    const found = new Set(starts.filter((it) => !met.has(it)));
    for (const stop of found) {
      met.add(stop);
      for (const it of this.of(stop)) if (!met.has(it)) found.add(it);
    }
    return [...found];
  }
}

export class Graph {
  sources = new Links();
  /** By a list or an object, what is put into it. */
  fills = new Links();
  /** What becomes Markdown as it is, or leaves the code that is followed. @type {Stop[]} */
  ends = [];
  /** What may give any text. So may every name. @type {Stop[]} */
  starts = [];

  /** @type {Links | undefined} */
  #reversedSources;

  /** No route is added once a search has run. */
  get #takers() {
    this.#reversedSources ??= this.sources.reversed();
    return this.#reversedSources;
  }

  copy() {
    const copy = new Graph();
    for (const [stop, others] of this.sources.all) copy.sources.add(stop, ...others);
    for (const [stop, others] of this.fills.all) copy.fills.add(stop, ...others);
    [copy.ends, copy.starts] = [[...this.ends], [...this.starts]];
    return copy;
  }

  /** What has a way to an end. Code that is `unrun` is reported itself, so its sources can wait.
   * @type {(unrun: Set<Stop>, isNumber: (stop: Stop) => boolean) => Set<Stop>} */
  exposed(unrun, isNumber) {
    const { sources, fills } = this;
    const [takers, exposed] = [this.#takers, new Set(this.ends)];
    /** What may be another name for something exposed, so that to fill it is to fill that. */
    const aliases = new Set();
    for (const stop of exposed) {
      let next = sources.of(stop);
      if (unrun.has(stop)) next = next.filter((it) => unrun.has(it));
      else {
        // Text can come there under that name, but from no other member.
        if (isNumber(stop)) next = next.filter((it) => typeof it === "string");
        next = [...next, ...takers.walk([stop], aliases).flatMap((it) => fills.of(it))];
      }
      for (const it of next) exposed.add(it);
    }
    // To give it such a name is to write as well.
    const filled = [...aliases].filter((it) => fills.of(it).length > 0);
    for (const it of sources.walk(filled, new Set()))
      if (unrun.has(it) && aliases.has(it)) exposed.add(it);
    return exposed;
  }

  /** What may hold text that no template has written. */
  raw() {
    const [takers, containers] = [this.#takers, this.fills.reversed()];
    /** @type {Set<Stop>[]} */
    const [raw, filled] = [new Set(), new Set()];
    let waiting = [
      ...this.starts,
      ...[...takers.all.keys()].filter((it) => typeof it === "string"),
    ];
    while (waiting.length > 0) {
      const found = takers.walk(waiting, raw).flatMap((it) => containers.of(it));
      waiting = this.sources.walk(found, filled);
    }
    return raw;
  }
}
