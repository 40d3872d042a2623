import { asText, trimEnd } from "./chars.js";

// Combining accents, the zero-width joiner, variation selectors, skin tones and emoji tags.
const EXTENDER =
  /[\u0300-\u036f]|[\u20d0-\u20ff]|\u3099|\u309a|[\ufe00-\ufe0f]|\u200d|\p{Emoji_Modifier}|[\u{e0020}-\u{e007f}]/u;

/**
 * The value, or its start and `…` within `maxChars` code points. Clip first, then escape.
 * The cut never falls inside a surrogate pair, an escape or an emoji, nor before a combining accent.
 * @type {(value: unknown, maxChars: number) => string}
 */
export const clip = (value, maxChars) => {
  const characters = [...asText(value)];
  if (maxChars < 1) return "";
  if (characters.length <= maxChars) return characters.join("");
  let cut = Math.floor(maxChars) - 1;
  while (cut > 0 && (characters[cut - 1] === "\u200d" || EXTENDER.test(characters[cut]))) cut--;
  const whole = inPairs(characters.slice(0, cut), /\p{Regional_Indicator}/u);
  const kept = inPairs([...whole.replace(/&[A-Za-z0-9#]{0,5}$/, "")], /\\/);
  return `${trimEnd(kept, /\p{White_Space}/u)}…`;
};

/** @type {(characters: string[], half: RegExp) => string} */
const inPairs = (characters, half) => {
  const halves = characters.length - 1 - characters.findLastIndex((c) => !half.test(c));
  return characters.slice(0, characters.length - (halves % 2)).join("");
};
