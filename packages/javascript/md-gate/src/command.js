#!/usr/bin/env node
import { spawnSync } from "node:child_process";
import { binary } from "./binary.js";

const { error, status } = spawnSync(binary(), process.argv.slice(2), { stdio: "inherit" });
if (error) throw error;
process.exitCode = status ?? 2;
