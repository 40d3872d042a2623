/** @typedef {import("./escaper.js").Target} Target */
/** @typedef {import("./disarm.js").DisarmOptions} DisarmOptions */
/** @typedef {import("./disarm.js").Disarmed} Disarmed */

export { disarm, split } from "./disarm.js";
export { clip, Escaper, stripControls } from "./escaper.js";
export { Markdown } from "./markdown.js";
