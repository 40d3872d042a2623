// Which files are the server's own.
import { existsSync, realpathSync } from "node:fs";
import { ownFiles } from "../trace/own.js";

/** @typedef {[main: string, listed: string[]]} Server The file that Node.js runs, and its `sources`. */

const LAUNCHER = /node_modules[\\/](npm|pnpm|yarn|corepack|tsx|ts-node)[\\/]|[\\/]yarn[^\\/]*js$/;

/** @type {(server: Server) => (file: string) => boolean} */
export const filesOf = ([main, listed]) => {
  const isOwn = ownFiles(existsSync(main) ? realpathSync(main) : main, listed);
  return (file) => isOwn(file) && !LAUNCHER.test(file);
};
