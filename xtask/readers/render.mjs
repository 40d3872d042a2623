// A JSON array of Markdown on stdin; on stdout, each renderer's array of HTML.
// Raw HTML and autolinks are on, so that nothing live is hidden. A renderer that throws gives null.
import { json } from "node:stream/consumers";
import MarkdownIt from "markdown-it";
import { marked } from "marked";
// @ts-expect-error: that release has no types.
import legacyMarked from "marked-legacy";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";

const markdownIt = new MarkdownIt({ html: true, linkify: true });
markdownIt.linkify.set({ fuzzyLink: false });
markdownIt.validateLink = () => true;

const micromarkOptions = {
  allowDangerousHtml: true,
  allowDangerousProtocol: true,
  extensions: [gfm()],
  htmlExtensions: [gfmHtml()],
};

/** @type {Record<string, (text: string) => string>} */
const renderers = {
  "markdown-it": (text) => markdownIt.render(text),
  marked: (text) => marked.parse(text, { async: false }),
  "marked 0.3.6": (text) => legacyMarked(text, { mangle: false }),
  micromark: (text) => micromark(text, micromarkOptions),
};

const documents = /** @type {string[]} */ (await json(process.stdin));
/** @type {Record<string, (string | null)[]>} */
const pages = {};
for (const [name, render] of Object.entries(renderers)) {
  pages[name] = documents.map((text) => {
    try {
      return render(text).toWellFormed();
    } catch {
      return null;
    }
  });
}
process.stdout.write(JSON.stringify(pages));
