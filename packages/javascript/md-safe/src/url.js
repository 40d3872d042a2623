// Addresses: bare ones, destinations and the titles beside them.
import { ALPHANUMERIC, entity } from "./chars.js";
import { Spot, spots } from "./spot.js";

// Readers disagree on whether an entity is decoded in an autolink.
const BARE_URL =
  /:\/\/(?=[\p{Alphabetic}\p{N}])([\p{Alphabetic}\p{N}\-._~:/?#@!$'()*+,;=%]|&(?!#?[A-Za-z0-9]*;))*/uy;
// Any colon in the first segment counts: browsers skip some characters when they read a scheme.
const UNSAFE_SCHEME = /^(?!(https?|mailto):)[^/?#]*:/i;

/**
 * The URL whose scheme ends at `colon`, if `<` and `>` can go around it.
 * @type {(colon: Spot, end: number) => [number, number] | undefined}
 */
export const closableUrl = (colon, end) => {
  const scheme = colon.match(/(?<=(https?|ftp))/iy)?.[1];
  const start = new Spot(colon.value, colon.at - (scheme?.length ?? 0));
  if (!scheme || start.is(/(?<=[\p{Alphabetic}\p{N}\\])/uy)) return undefined;
  const url = new Spot(colon.value.slice(0, end), colon.at).match(BARE_URL)?.[0];
  if (!url) return undefined;
  let [length, unopened] = [url.length, url.split(")").length - url.split("(").length];
  while (".,:;!?'*_~(".includes(url[length - 1]) || (url[length - 1] === ")" && unopened-- > 0)) {
    length--;
  }
  return [start.at, colon.at + length];
};

/** @type {(url: string) => boolean} */
export const hasUnsafeScheme = (url) => UNSAFE_SCHEME.test(url);

/** @type {(url: string, isOldMarked: boolean) => string} */
export const destination = (url, isOldMarked) => {
  const schemeEnd = UNSAFE_SCHEME.exec(url)?.[0].length ?? 0;
  const spelled = Array.from(spots(url), (spot) => {
    const mayCloseEmphasis = isOldMarked && spot.is(/[*$]|(?<=~)~|_(?![A-Za-z0-9])/y);
    if (spot.c === "'" || spot.mayBeEntity() || mayCloseEmphasis) return entity(spot.c);
    const isPlain = ALPHANUMERIC.test(spot.c) || spot.is(/[-._~:/?#@!$&*+,;=]|%[0-9a-f]{2}/iy);
    if (isPlain && !(spot.c === ":" && spot.at < schemeEnd)) return spot.c;
    return { "(": "%28", ")": "%29" }[spot.c] ?? encodeURIComponent(spot.c);
  });
  return spelled.join("") || "#";
};

/** @type {(value: string, isOldMarked: boolean) => string} */
export const linkTitle = (value, isOldMarked) => {
  const asEntity = isOldMarked ? "\"|\\'()[]<>`*_~$\u2424" : '"|';
  const spelled = Array.from(spots(value), (spot) => {
    if (asEntity.includes(spot.c) || spot.mayBeEntity()) return entity(spot.c);
    return spot.folded() ?? (spot.c === "\\" ? "\\\\" : spot.c);
  });
  // cmark-gfm can take even an escaped backslash for an escape of the closing quote.
  return spelled.join("") + (value.endsWith("\\") ? " " : "");
};
