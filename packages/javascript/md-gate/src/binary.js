import { createRequire } from "node:module";

/** The binary is in a package of its own for each platform, of which npm installs one. */
export const binary = () => {
  if (process.env.MD_GATE_BINARY) return process.env.MD_GATE_BINARY;
  const name = `md-gate-${process.platform}-${process.arch}`;
  const file = process.platform === "win32" ? "md-gate.exe" : "md-gate";
  try {
    return createRequire(import.meta.url).resolve(`${name}/${file}`);
  } catch (cause) {
    const remedy = "Install with optional dependencies, or set MD_GATE_BINARY.";
    throw new Error(`md-gate's binary is in ${name}, which is not installed. ${remedy}`, { cause });
  }
};
