// The entry for a runtime that can compile WebAssembly from bytes.

// The build writes this script. It exports nothing, so one copy serves `import` and `require`.
import "../wasm/hex.js";
import { provide } from "./engine.js";

export * from "./api.js";

/** @type {string} */
const hex = Reflect.get(globalThis, Symbol.for("md-safe 0.1.0"));

provide(() => {
  /** @type {(at: number) => number} */
  const digit = (at) => (hex.charCodeAt(at) & 15) + 9 * (hex.charCodeAt(at) >> 6);
  const bytes = new Uint8Array(hex.length / 2);
  for (let at = 0; at < bytes.length; at++) bytes[at] = digit(2 * at) * 16 + digit(2 * at + 1);
  return new WebAssembly.Module(bytes);
});
