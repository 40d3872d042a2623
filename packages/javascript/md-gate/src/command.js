#!/usr/bin/env node
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { binary } from "./binary.js";

/** @type {NodeJS.Signals[]} */
const PASSED_ON = ["SIGTERM", "SIGINT", "SIGHUP"];

// The binary ends the commands that it started, so it has to hear of a signal.
for (const signal of PASSED_ON) process.on(signal, () => gate.kill(signal));
const gate = spawn(binary(), process.argv.slice(2), { stdio: "inherit" });
gate.on("exit", (code, signal) => {
  process.exit(
    signal && PASSED_ON.includes(signal) ? 128 + constants.signals[signal] : (code ?? 2),
  );
});
