// What acts on each target, as data.
import { ON_GITHUB, ON_GITLAB } from "./closing.js";
import { patterns } from "./patterns.js";

/**
 * @typedef {"github" | "github-file" | "gitlab" | "mdx" | "commonmark" | "mattermost" | "model"} Target
 * @typedef {import("./patterns.js").Pattern} Pattern
 * @typedef {object} Site
 * @property {boolean} isOldMarked marked 0.3 finds the end of a construct without minding backslashes.
 * @property {string} marks The characters that style the text between them.
 * @property {Pattern[]} joined What a word joiner keeps inert.
 * @property {Pattern[]} escaped What a backslash keeps inert.
 * @property {Pattern[]} wrapped What a `<span>` keeps inert.
 * @property {import("./closing.js").Closing} [closing]
 * @property {boolean} closesUrls
 * @property {boolean} readsHiddenText
 * @property {boolean} readsTags
 * @property {string[]} liveFences
 */

/** @type {Site} */
const PLAIN = {
  isOldMarked: false,
  marks: "*_~",
  joined: [],
  escaped: [],
  wrapped: [],
  closesUrls: true,
  readsHiddenText: false,
  readsTags: true,
  liveFences: [],
};
const DRAWN_ON_GITHUB = ["mermaid", "math", "geojson", "topojson", "stl"];

/** @type {Record<Target, Site>} */
export const SITES = {
  github: {
    ...PLAIN,
    marks: "*_~$",
    joined: [patterns.webUrl, patterns.mention, patterns.issueNumber, patterns.shortcode],
    wrapped: [patterns.formula],
    closing: ON_GITHUB,
    liveFences: [...DRAWN_ON_GITHUB, "suggestion"],
  },
  "github-file": {
    ...PLAIN,
    marks: "*_~$",
    wrapped: [patterns.formula, patterns.shortcode],
    liveFences: DRAWN_ON_GITHUB,
  },
  gitlab: {
    ...PLAIN,
    marks: "*_~$",
    joined: [patterns.inlineDiff],
    escaped: [
      patterns.webUrl,
      patterns.anyScheme,
      patterns.mention,
      patterns.issueNumber,
      patterns.mergeRequest,
      patterns.gitlabReference,
      patterns.shortcode,
      patterns.bracket,
      patterns.quickAction,
    ],
    closing: ON_GITLAB,
    liveFences: ["mermaid", "plantuml", "math", "suggestion", "glql"],
  },
  mdx: {
    ...PLAIN,
    escaped: [patterns.script],
    closesUrls: false,
    liveFences: ["mermaid", "math", "mdx-code-block"],
  },
  commonmark: PLAIN,
  mattermost: {
    ...PLAIN,
    isOldMarked: true,
    joined: [patterns.anyUrl, patterns.openScheme, patterns.mention, patterns.shortcode],
    readsTags: false,
    liveFences: ["latex", "tex"],
  },
  model: { ...PLAIN, marks: "", readsHiddenText: true },
};
