// As render.mjs, for MDX. The page is compiled and never run: its JavaScript shows as `<script>`,
// and a page that does not build is `<refused>`.
import { json } from "node:stream/consumers";
import { createProcessor } from "@mdx-js/mdx";
import remarkGfm from "remark-gfm";

/** @typedef {import("hast").Nodes} Node */

/** @type {(text: unknown) => string} */
const escaped = (text) => String(text).replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** @type {(name: string, attributes: [string, unknown][], inside: Node[]) => string} */
const element = (name, attributes, inside) => {
  const written = attributes.map(([key, value]) => ` ${key}="${escaped(value)}"`);
  const end = ["br", "hr", "img", "input"].includes(name) ? "" : `</${name}>`;
  return `<${name}${written.join("")}>${inside.map(html).join("")}${end}`;
};

/** @type {(node: Node) => string} */
const html = (node) => {
  switch (node.type) {
    case "root":
      return node.children.map(html).join("");
    case "text":
      return escaped(node.value);
    case "element":
      return element(node.tagName, Object.entries(node.properties), node.children);
    case "mdxJsxFlowElement":
    case "mdxJsxTextElement":
      return element(
        node.name ?? "fragment",
        node.attributes.map((it) => ("name" in it ? [it.name, it.value] : ["onerror", it.value])),
        node.children,
      );
    default:
      return "<script></script>";
  }
};

let page = "";
const keepPage = () => (/** @type {Node} */ tree) => {
  page = html(tree);
};
const processor = createProcessor({ remarkPlugins: [remarkGfm], rehypePlugins: [keepPage] });

const documents = /** @type {string[]} */ (await json(process.stdin));
const pages = documents.map((text) => {
  try {
    processor.processSync(text);
    return page.toWellFormed();
  } catch {
    return "<refused>";
  }
});
process.stdout.write(JSON.stringify({ mdx: pages }));
