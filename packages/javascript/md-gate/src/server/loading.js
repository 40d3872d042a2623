// Passes each script that Node.js loads through a function, once any transpiler is done with it.
import Module, { syncBuiltinESMExports } from "node:module";
import { pathToFileURL } from "node:url";
import { MessageChannel } from "node:worker_threads";

/** @param {(url: string, source: string) => string} rewrite */
export const rewriteOnLoad = (rewrite) => {
  const loader = /** @type {any} */ (Module);
  const compile = loader.prototype._compile;
  /** @type {(source: string, file: string, ...rest: unknown[]) => unknown} */
  loader.prototype._compile = function (source, file, ...rest) {
    return compile.call(this, rewrite(pathToFileURL(file).href, source), file, ...rest);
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
    register(hooks, { data: port, transferList: [port] });
  };
  registerOwn();
  // The hooks that are registered last see what the others have made, such as tsx's JavaScript.
  loader.register = (/** @type {unknown[]} */ ...args) => {
    register(...args);
    registerOwn();
  };
  syncBuiltinESMExports();
};
