import { AssertionError } from "node:assert";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { binary } from "./binary.js";
import { answer, read } from "./call.js";
import { callerOf } from "./places.js";
import { requestFor } from "./request.js";
import { Tracer } from "./trace/tracer.js";

/**
 * @template Input
 * @typedef {import("./request.js").Options<Input>} Options
 */

/** @typedef {string | null | { toString(): string }} Page Text, or what a template of md-safe gives. */

/**
 * Calls `render` with hostile values, and rejects with an `AssertionError` if its Markdown breaks.
 * A result of `null` rejects the input. Warnings are printed, and do not fail the test.
 *
 * @template Input
 * @param {(input: Input, ...others: any[]) => Page | PromiseLike<Page>} render
 * @param {Options<Input>} options
 * @returns {Promise<void>}
 */
export const check = async (render, options) => {
  const { request, inputs } = requestFor(render, options ?? {}, callerOf(check));
  const gate = spawn(binary(), ["client"], { stdio: ["pipe", "pipe", "inherit"] });
  await once(gate, "spawn");
  // A broken pipe also ends the lines, and is reported below.
  gate.stdin.on("error", () => {});
  /** @type {Tracer | undefined} */
  let tracer;
  try {
    gate.stdin.write(`${request}\n`);
    for await (const line of createInterface({ input: gate.stdout })) {
      const message = JSON.parse(line);
      const { input, limit_ms: limit, trace, passed, report, gaps } = message;
      if (passed === true) return console.error(`${gaps}${report}`.trimEnd());
      if (passed === false) throw new AssertionError({ message: report, stackStartFn: check });
      if ("read" in message && typeof options.reader === "function") {
        gate.stdin.write(`${JSON.stringify(await read(options.reader, message.read, limit))}\n`);
        continue;
      }
      /** A traced call may be made again. @param {Function} callee */
      const call = (callee) =>
        answer(callee, trace ? JSON.parse(line).input : input, inputs, limit);
      tracer ??= new Tracer(render, JSON.parse(request).sources, Object.keys(options.fixed ?? {}));
      const result = await (trace ? tracer.trace(trace, call, input) : tracer.pass(call));
      gate.stdin.write(`${JSON.stringify(result)}\n`);
    }
    throw new Error("md-gate ended with no report");
  } finally {
    tracer?.close();
    // SIGTERM would only ask it for a report.
    gate.kill("SIGKILL");
  }
};
