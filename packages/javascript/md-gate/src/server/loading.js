// Passes each of the server's scripts through a function, once any transpiler is done with it.
import Module, { syncBuiltinESMExports } from "node:module";
import { pathToFileURL } from "node:url";
import { MessageChannel } from "node:worker_threads";
import { filesOf } from "./own.js";

/** @type {(server: import("./own.js").Server, rewrite: (url: string, source: string) => string) => void} */
export const rewriteOnLoad = (server, rewrite) => {
  const isOwn = filesOf(server);
  const loader = /** @type {any} */ (Module);
  const compile = loader.prototype._compile;
  /** @type {(source: string, file: string, ...rest: unknown[]) => unknown} */
  loader.prototype._compile = function (source, file, ...rest) {
    const code = isOwn(file) ? rewrite(pathToFileURL(file).href, source) : source;
    return compile.call(this, code, file, ...rest);
  };

  const { register } = loader;
  let count = 0;
  const registerOwn = () => {
    const { port1, port2: port } = new MessageChannel();
    port1.on("message", ({ id, url, source }) => {
      port1.postMessage({ id, source: rewrite(url, source) });
    });
    port1.unref();
    const hooks = new URL(`hooks.js?${count++}`, import.meta.url);
    register(hooks, { data: { port, server }, transferList: [port] });
  };
  registerOwn();
  // The hooks that are registered last see what the others have made, such as tsx's JavaScript.
  loader.register = (/** @type {unknown[]} */ ...args) => {
    register(...args);
    registerOwn();
  };
  syncBuiltinESMExports();
};
