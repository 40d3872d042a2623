// Escapes text that a reader parses for inline syntax. A value's neighbours are unknown, so its
// ends are taken to touch whatever would make them act.
import { entity, PUNCTUATION, verbatim } from "./chars.js";
import { wordEnds } from "./closing.js";
import { keptMarkup } from "./kept.js";
import { forCommonmark, forOldMarked } from "./parsers.js";
import { patterns, startsWebUrl } from "./patterns.js";
import { Spot, spots } from "./spot.js";
import { closableUrl } from "./url.js";

/**
 * @typedef {import("./parsers.js").Context} Context
 * @typedef {import("./patterns.js").Pattern} Pattern
 */

const JOINER = "&#8288;";

/** @type {Partial<Record<Context, Pattern[]>>} */
const LEFT_ALONE = {
  inline: [patterns.issueNumber, patterns.mergeRequest],
  html: [patterns.formula],
};

/** @type {(list: Pattern[], left?: Pattern[]) => Pattern[]} */
const without = (list, left = []) => list.filter((pattern) => !left.includes(pattern));

export class Prose {
  #site;
  #context;
  #isInLink;
  #leavesUrls;
  #wrapped;
  #escaped;
  #joined;

  /**
   * @param {import("./sites.js").Site} site
   * @param {Context} context
   */
  constructor(site, context) {
    this.#site = site;
    this.#context = context;
    // Mattermost finds mentions even in a label.
    this.#isInLink = context === "label" && !site.isOldMarked;
    const stopped = [...site.joined, ...site.escaped];
    this.#leavesUrls = !stopped.includes(patterns.webUrl) && !stopped.includes(patterns.anyUrl);
    this.#wrapped = without(site.wrapped, LEFT_ALONE[context]);
    this.#escaped = without(site.escaped, LEFT_ALONE[context]);
    // In HTML an entity takes a backslash's place, and hides nothing from the site.
    const joined =
      context === "html" ? without(stopped, [patterns.script, patterns.bracket]) : site.joined;
    this.#joined = without(joined, LEFT_ALONE[context]).filter(
      (it) => !this.#isInLink || it === patterns.shortcode || it === patterns.inlineDiff,
    );
  }

  /** @param {string} value With no white space at either end. */
  write(value) {
    const { closing, isOldMarked } = this.#site;
    const isTitle = this.#context === "inline";
    const kept = isTitle ? keptMarkup(value, isOldMarked) : [];
    const words = closing ? wordEnds(value, closing, isTitle) : [];
    let [out, written, next] = ["", 0, 0];
    for (const [start, end] of [...kept, [value.length, value.length]]) {
      for (; words[next] <= start; written = words[next++]) {
        out += this.#part(value, written, words[next]) + JOINER;
      }
      out += this.#part(value, written, start);
      for (written = start; words[next] < end; written = words[next++]) {
        out += verbatim(value.slice(written, words[next])) + (closing?.readsSource ? "\u2060" : "");
      }
      out += verbatim(value.slice(written, end));
      written = end;
    }
    const mayGoOn = this.#joined.some((it) => it.mayGoOn?.(new Spot(value, value.length)));
    return out + (mayGoOn ? JOINER : "");
  }

  /** @type {(value: string, start: number, end: number) => string} */
  #part(value, start, end) {
    let [out, written, plainEnd, closedAt] = ["", start, start, -1];
    for (const spot of spots(value, start, end)) {
      if (spot.at < written || spot.is(/ |(?!^)[A-Za-z0-9](?!$)/y)) continue;
      // `>>` would not show where the URL ends.
      const endsUrl = spot.c === ">" && spot.at === closedAt;
      let spelled = endsUrl ? this.#escape(spot.c) : this.#spelled(spot);
      if (this.#leavesUrls && startsWebUrl(spot)) {
        if (plainEnd <= spot.at) plainEnd = this.#plainEnd(value, spot.at, end);
        // A reader takes everything up to the next space into a bare link.
        if (!(value[plainEnd] === " " || (plainEnd === value.length && this.#isInLink))) {
          const mayClose = this.#site.closesUrls && !["html", "label"].includes(this.#context);
          const url = mayClose && closableUrl(spot, end);
          if (url) {
            out += `${value.slice(written, url[0])}<${value.slice(...url)}>`;
            written = closedAt = url[1];
            continue;
          }
          spelled = this.#escape(spot.c);
        }
      }
      if (this.#joined.some((it) => it.breaksBefore?.(spot))) spelled = JOINER + spelled;
      if (this.#joined.some((it) => it.breaksAfter(spot))) spelled += JOINER;
      if (spelled !== spot.c) {
        out += value.slice(written, spot.at) + spelled;
        written = spot.end;
      }
    }
    return out + value.slice(written, end);
  }

  /** @type {(spot: Spot) => string} */
  #spelled(spot) {
    const folded = spot.folded();
    if (folded !== undefined) return folded;
    if (this.#context === "html" && "&<>\"'".includes(spot.c)) return entity(spot.c);
    if (this.#wrapped.some((it) => it.breaksAfter(spot))) return `<span>${spot.c}</span>`;
    if (this.#escaped.some((it) => it.breaksBefore?.(spot) || it.breaksAfter(spot))) {
      return this.#escape(spot.c);
    }
    const spelling = this.#site.isOldMarked
      ? forOldMarked(spot, this.#context)
      : forCommonmark(spot, this.#context, this.#site.marks);
    if (spelling === "literal") return spot.c;
    return spelling === "entity" ? entity(spot.c) : this.#escape(spot.c);
  }

  /**
   * A backslash shows before a letter, and inside an HTML block.
   * @type {(c: string) => string}
   */
  #escape(c) {
    return PUNCTUATION.test(c) && this.#context !== "html" ? `\\${c}` : entity(c);
  }

  /** @type {(value: string, start: number, end: number) => number} */
  #plainEnd(value, start, end) {
    for (const spot of spots(value, start, end)) {
      if (spot.c === " " || this.#spelled(spot) !== spot.c) return spot.at;
    }
    return end;
  }
}
