// What acts on some sites only, and where it has to be broken.
import { SHORTCODES } from "./shortcodes.js";

/**
 * @typedef {import("./spot.js").Spot} Spot
 * @typedef {(spot: Spot) => boolean} Test
 * @typedef {object} Pattern
 * @property {Test} breaksAfter
 * @property {Test} [breaksBefore]
 * @property {Test} [mayGoOn] Given the end of the value: whether more text could finish it.
 */

/** @type {(...patterns: RegExp[]) => Test} */
const any =
  (...patterns) =>
  (spot) =>
    patterns.some((pattern) => spot.is(pattern));

// A value may also start with the end of a word that its neighbour began.
const WWW_DOT = /\.(?<=(www\d*|^ww?)\.)/iy;
const WEB_COLON = /:(?=\/\/|\/?$)(?<=(https?|ftp|^(t?t?ps?|s)?):)/iy;
const AFTER_WWW = /(?<=www\d*)/iy;
// Times such as `12:30` and `2024-05-01T12:30` are not schemes.
const SCHEME_COLON = /:(?<=((?<![A-Za-z0-9.+-])[A-Z]|[a-z])[A-Za-z0-9.+-]*:)/y;
const DOMAIN_SLASH =
  /\/(?<=(?<![\p{Alphabetic}\p{N}./-])[\p{Alphabetic}\p{N}.-]+\.\p{Alphabetic}{2,4}\/)/uy;

export const startsWebUrl = any(WWW_DOT, WEB_COLON, /w$(?<=www)/iy);

const startsPlainUrl = any(
  /:\//y,
  /:$(?<=(?<![a-z0-9])(https?|ftp|mailto|xmpp|tel):)/iy,
  /(?<![\p{Alphabetic}\p{N}:/])\/$/uy,
  /(?<![:/])\/\/(?!\/* )/y,
);

/** @satisfies {Record<string, Pattern>} */
export const patterns = {
  webUrl: { breaksAfter: any(WEB_COLON), breaksBefore: any(WWW_DOT), mayGoOn: any(AFTER_WWW) },
  anyUrl: {
    breaksAfter: (it) =>
      startsPlainUrl(it) || (it.is(/:[\p{Alphabetic}\p{N}%]/uy) && it.is(SCHEME_COLON)),
    breaksBefore: any(WWW_DOT, DOMAIN_SLASH),
    mayGoOn: any(AFTER_WWW),
  },
  openScheme: { breaksAfter: (it) => it.isLast && it.is(SCHEME_COLON) },
  anyScheme: { breaksAfter: any(/:\/\/|(?!^):\/$/y) },
  mention: { breaksAfter: any(/@(?! )/y) },
  issueNumber: {
    breaksAfter: any(/(#|-(?<=((?<![a-z0-9])gh|^h)-))(\d|$)/iy),
    mayGoOn: any(/(?<=(?<![a-z0-9])gh)/iy),
  },
  mergeRequest: { breaksAfter: any(/!(\d|$)/y) },
  gitlabReference: { breaksAfter: any(/[%&$](\d|$)|~(?! )/y) },
  shortcode: { breaksAfter: (it) => SHORTCODES.has(it.match(/:([^:]*):/y)?.[1] ?? "") },
  formula: { breaksAfter: any(/(?<=\P{White_Space})\$(?!\d)/uy) },
  inlineDiff: { breaksAfter: any(/[{[][+-]/y) },
  bracket: { breaksAfter: any(/[[\]]/y) },
  quickAction: { breaksAfter: any(/^\//y) },
  script: { breaksAfter: any(/\{|<(?! )|^(import|export)(\p{White_Space}|$)/uy) },
};
