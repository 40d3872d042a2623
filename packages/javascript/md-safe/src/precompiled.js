// The entry for a runtime that compiles a `.wasm` import ahead of time, as Cloudflare Workers does.

// @ts-expect-error: TypeScript knows no such import.
import module from "../wasm/md_safe.wasm";
import { provide } from "./engine.js";

export * from "./api.js";

provide(() => module);
