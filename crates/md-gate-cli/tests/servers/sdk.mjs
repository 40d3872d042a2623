// A server on the official TypeScript SDK.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "tracker", version: "1.0.0" });
const config = { inputSchema: { id: z.number().int() }, annotations: { readOnlyHint: true } };
const tool = (name, write) =>
  server.registerTool(name, config, async ({ id }) => {
    const issue = await (await fetch(`${process.env.TRACKER_URL}/issues/${id}`)).json();
    return { content: [{ type: "text", text: write(issue.title) }] };
  });

tool("raw", (title) => `| Title | Id |\n|---|---|\n| ${title} | one |\n`);
// It cuts a character of two units in half, and keeps what cannot act.
tool("clipped", (title) => `Title: ${title.slice(0, 20).replace(/[^a-z\ud800-\udfff]/g, "")}.`);
await server.connect(new StdioServerTransport());
