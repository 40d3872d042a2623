/** @typedef {import("./sites.js").Target} Target */

export { stripControls } from "./chars.js";
export { clip } from "./clip.js";
export { Escaper } from "./escaper.js";
export { Markdown } from "./table.js";
