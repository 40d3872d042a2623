// Runs in the thread where Node.js loads ES modules, and has the main thread rewrite them.
import { pathOf } from "../source.js";
import { filesOf } from "./own.js";

/** @typedef {{ format?: string, source?: string | Uint8Array }} Loaded */

/** @type {import("node:worker_threads").MessagePort} */
let main;
/** By the number of a request. @type {((source: string) => void)[]} */
const waiting = [];
/** @type {(file: string) => boolean} */
let isOwn;

/** @param {{ port: typeof main, server: import("./own.js").Server }} given */
export const initialize = ({ port, server }) => {
  isOwn = filesOf(server);
  main = port.on("message", ({ id, source }) => waiting[id](source));
};

/**
 * @param {string} url
 * @param {{ isTraced?: boolean }} context
 * @param {(url: string, context: object) => Promise<Loaded>} next
 * @returns {Promise<Loaded>}
 */
export const load = async (url, context, next) => {
  if (context.isTraced) return next(url, context);
  const loaded = await next(url, { ...context, isTraced: true });
  if (!loaded.source || loaded.format === "json" || !url.startsWith("file:")) return loaded;
  // The main thread cannot answer while it waits for a library's hooks to load.
  if (!isOwn(pathOf(url))) return loaded;
  const source = Buffer.from(loaded.source).toString();
  /** @type {Promise<string>} */
  const rewritten = new Promise((resolve) => {
    main.postMessage({ id: waiting.push(resolve) - 1, url, source });
  });
  return { ...loaded, source: await rewritten };
};
