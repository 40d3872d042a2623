// V8's inspector. A session in its own thread answers at once, and opens no port.
import { Session } from "node:inspector";
import { runInThisContext } from "node:vm";

/** @typedef {import("node:inspector").Debugger.ScriptParsedEventDataType} Loaded */

// Under Jest, `globalThis` is a sandbox's, where the inspector does not look.
const main = runInThisContext("globalThis");
const KEEPER = Symbol.for("md-gate.inspector");
const HELD = "__mdGateHeld";

export class Inspector {
  #session = new Session();

  /** @param {(script: Loaded) => void} onScript Hears of each script, from the first on. */
  constructor(onScript) {
    // When its last debugger leaves, V8 drops the block counters of c8, vitest and node itself.
    main[KEEPER] ??= debugging(new Session());
    this.#session.on("Debugger.scriptParsed", ({ params }) => onScript(params));
    // Only a `debugger` statement pauses, and nobody is there to go on.
    this.#session.on("Debugger.paused", () => this.ask("Debugger.resume"));
    debugging(this.#session);
  }

  /** @type {(method: string, params?: object) => any} */
  ask(method, params = {}) {
    let answer;
    this.#session.post(method, params, (_, result) => {
      answer = result;
    });
    return answer;
  }

  /** The inspector's handle on a value. @type {(value: unknown) => Handle} */
  handle(value) {
    main[HELD] = value;
    const handle = this.ask("Runtime.evaluate", { expression: HELD })?.result;
    delete main[HELD];
    return handle;
  }

  /** @type {(handle: Handle) => any} */
  #value({ objectId, value }) {
    if (!objectId) return value;
    const functionDeclaration = `function (it) { this.it = it; }`;
    const box = { it: undefined };
    const on = { objectId: this.handle(box).objectId, arguments: [{ objectId }] };
    this.ask("Runtime.callFunctionOn", { ...on, functionDeclaration });
    return box.it;
  }

  /** An internal slot, such as `BoundThis`. @type {(of: Handle | undefined, name: string) => any} */
  slot(of, name) {
    /** @type {{ name: string, value: unknown }[] | undefined} */
    const all = this.ask("Runtime.getProperties", { objectId: of?.objectId })?.internalProperties;
    return all?.find((it) => it.name === `[[${name}]]`)?.value;
  }

  /** What a bound function calls, with its `this` and arguments.
   * @type {(callee: Function) => [Function, unknown, unknown[]] | undefined} */
  unbound(callee) {
    if (typeof callee.name !== "string" || !callee.name.startsWith("bound ")) return undefined;
    const handle = this.handle(callee);
    const [target, self, args] = ["TargetFunction", "BoundThis", "BoundArgs"].map((name) =>
      this.#value(this.slot(handle, name) ?? {}),
    );
    return target && [target, self, args];
  }

  /** Its breakpoints go with it. */
  close() {
    this.#session.disconnect();
  }
}

/** @typedef {{ objectId?: string, value?: unknown }} Handle */

/** @type {(session: Session) => Session} */
const debugging = (session) => {
  session.connect();
  session.post("Debugger.enable");
  session.post("Debugger.setBreakpointsActive", { active: false });
  return session;
};
