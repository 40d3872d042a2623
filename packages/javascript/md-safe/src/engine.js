// Calls the Rust crate. A call and its answer are lists of strings, as `wasm.rs` describes.

/** @typedef {{ memory: WebAssembly.Memory, reserve(size: number): number, call(size: number): number }} Exports */

// WebAssembly never gives memory back, so an instance that has grown past this is dropped.
const MOST_BYTES_KEPT = 32 << 20;
// Below this length, a loop is faster than a call into the runtime.
const SHORT = 40;

/** @type {() => WebAssembly.Module} */
let compile;
/** @type {WebAssembly.Module | undefined} */
let compiled;
/** @type {Exports | undefined} */
let wasm;
let bytes = new Uint8Array();
let numbers = new DataView(bytes.buffer);

/**
 * Says where the module comes from. Nothing is compiled before the first call.
 * @type {(source: () => WebAssembly.Module) => void}
 */
export const provide = (source) => {
  compile = source;
};

/** @type {(value: unknown) => string} */
export const asText = (value) => String(value ?? "");

/** @type {(value: number, name: string) => string} */
export const asCount = (value, name) => {
  if (Number.isNaN(Number(value))) throw new TypeError(`${name} has to be a number`);
  return String(Math.min(Math.max(Math.floor(value), 0), 2 ** 32 - 1));
};

/**
 * A lone surrogate cannot be written as UTF-8, so it becomes U+FFFD.
 * @type {(strings: readonly string[]) => string[]}
 */
export const call = (strings) => {
  const size = strings.reduce((sum, it) => sum + 4 + 3 * it.length, 0);
  try {
    compiled ??= compile();
    wasm ??= /** @type {Exports} */ (new WebAssembly.Instance(compiled).exports);
    const start = address(wasm, wasm.reserve(size));
    return read(address(wasm, wasm.call(strings.reduce(write, start) - start)));
  } catch (cause) {
    if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
    drop();
    throw new RangeError("md-safe ran out of memory, or met a bug of its own", { cause });
  } finally {
    if (bytes.length > MOST_BYTES_KEPT) drop();
  }
};

const drop = () => {
  wasm = undefined;
  bytes = new Uint8Array();
  numbers = new DataView(bytes.buffer);
};

/**
 * Any call may grow the memory, which empties the views of it.
 * @type {(wasm: Exports, signed: number) => number}
 */
const address = (wasm, signed) => {
  if (bytes.length === 0) {
    bytes = new Uint8Array(wasm.memory.buffer);
    numbers = new DataView(bytes.buffer);
  }
  return signed >>> 0;
};

/** @type {(at: number, text: string) => number} */
const write = (at, text) => {
  const start = at + 4;
  let length = 0;
  if (text.length < SHORT) {
    for (; length < text.length && text.charCodeAt(length) < 0x80; length++) {
      bytes[start + length] = text.charCodeAt(length);
    }
  }
  if (length < text.length) length = encode(text, bytes.subarray(start, start + 3 * text.length));
  numbers.setUint32(at, length, true);
  return start + length;
};

/** @type {(start: number) => string[]} */
const read = (start) => {
  const strings = [];
  for (let left = numbers.getUint32(start + 1, true), at = start + 5; left > 0; left--) {
    const end = at + 5 + numbers.getUint32(at + 1, true);
    strings.push(decode(bytes.subarray(at + 5, end), bytes[at] ? "ascii" : "utf-16le"));
    at = end;
  }
  if (bytes[start]) throw new RangeError(strings[0]);
  return strings;
};

// Jest's jsdom has `Buffer` and no `TextEncoder`. A browser has it the other way round.
const { Buffer, TextEncoder, TextDecoder } = globalThis;
const encoder = TextEncoder && new TextEncoder();
/** @type {Record<string, InstanceType<typeof TextDecoder>>} */
const decoders = {};

/** @type {(view: Uint8Array) => Buffer} */
const asBuffer = (view) => Buffer.from(view.buffer, view.byteOffset, view.length);

/** @type {(text: string, room: Uint8Array) => number} */
const encode = (text, room) =>
  encoder?.encodeInto(text, room).written ?? asBuffer(room).write(text);

/** @type {(view: Uint8Array, encoding: "ascii" | "utf-16le") => string} */
const decode = (view, encoding) => {
  if (Buffer) return asBuffer(view).toString(encoding);
  decoders[encoding] ??= new TextDecoder(encoding === "ascii" ? "utf-8" : encoding, {
    ignoreBOM: true,
  });
  return decoders[encoding].decode(view);
};
