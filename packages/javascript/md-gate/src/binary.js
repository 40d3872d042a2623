import { existsSync } from "node:fs";
import { join } from "node:path";
import { folder } from "./folder.cjs";

/** The package holds the binary of each platform, so that one lock file serves them all. */
export const binary = () => {
  if (process.env.MD_GATE_BINARY) return process.env.MD_GATE_BINARY;
  const platform = `${process.platform}-${process.arch}`;
  const name = process.platform === "win32" ? "md-gate.exe" : "md-gate";
  const file = join(folder, "..", "bin", platform, name);
  if (existsSync(file)) return file;
  const remedy = "Add one with `cargo xtask dist --join`, or set MD_GATE_BINARY.";
  throw new Error(`this md-gate package has no binary for ${platform}. ${remedy}`);
};
