// Passes each of the server's scripts through a function, once any transpiler is done with it.
import Module, { syncBuiltinESMExports } from "node:module";
import { pathToFileURL } from "node:url";
import { MessageChannel } from "node:worker_threads";
import { pathOf } from "../source.js";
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

  const { register, registerHooks } = loader;
  let count = 0;
  const hookInOtherThread = () => {
    const { port1, port2: port } = new MessageChannel();
    port1.on("message", ({ id, url, source }) => {
      port1.postMessage({ id, source: rewrite(url, source) });
    });
    port1.unref();
    const hooks = new URL(`hooks.js?${count++}`, import.meta.url);
    register(hooks, { data: { port, server }, transferList: [port] });
  };
  const hookInThisThread = () => {
    const own = ++count;
    /** @type {(url: string, context: object, next: Function) => object} */
    const load = (url, context, next) => {
      const loaded = next(url, context);
      const isModule = loaded.format?.startsWith("module") && url.startsWith("file:");
      if (own < count || !isModule || !isOwn(pathOf(url))) return loaded;
      const text = Buffer.from(loaded.source).toString();
      const source = loaded.format === "module" ? text : loader.stripTypeScriptTypes(text);
      return { ...loaded, format: "module", source: rewrite(url, source) };
    };
    registerHooks({ load });
  };
  // Where Node.js has hooks in this thread, it may block it while the other loads a module.
  const hook = registerHooks ? hookInThisThread : hookInOtherThread;
  hook();
  // The hooks that are registered last see what the others have made, such as tsx's JavaScript.
  for (const [name, add] of Object.entries({ register, registerHooks }))
    if (add)
      loader[name] = (/** @type {unknown[]} */ ...args) => {
        const result = add(...args);
        hook();
        return result;
      };
  syncBuiltinESMExports();
};
