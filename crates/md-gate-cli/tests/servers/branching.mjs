// An MCP server on no SDK, whose tools are the branches of one function. `headers` and `send`
// have branches that never run, and are no part of a formatter.

import { existsSync } from "node:fs";
import { createInterface } from "node:readline";

const letters = (text) => text.replace(/[^a-zA-Z]/g, "");

const headers = (name) => (existsSync("named") ? { "x-tool": `Tool ${name}` } : {});

const call = async (name) => {
  const answer = await fetch("https://tracker.example/issues/7", { headers: headers(name) });
  const issue = await answer.json();
  if (name === "status" && answer.status === 429) return `Wait: ${issue.message}`;
  if (!answer.ok) return "Failed";
  switch (name) {
    case "unsampled":
      return issue.source ? `From ${issue.source}` : "From nowhere";
    case "unreached":
      if (existsSync("verbose")) return `Verbose ${issue.title}`;
      return `Short ${letters(issue.title)}`;
    default:
      return `Title ${letters(issue.title)}`;
  }
};

const marks = { inputSchema: { type: "object" }, annotations: { readOnlyHint: true } };
const results = {
  initialize: () => ({
    protocolVersion: "2024-11-05",
    capabilities: { tools: {} },
    serverInfo: { name: "branching", version: "1" },
  }),
  "tools/list": () => ({ tools: process.argv.slice(2).map((name) => ({ name, ...marks })) }),
  "tools/call": async ({ name }) => ({ content: [{ type: "text", text: await call(name) }] }),
};

const send = (message) => {
  const prefix = existsSync("framed") ? `Id: ${message.id} ${message.result.content}\n` : "";
  process.stdout.write(`${prefix}${JSON.stringify(message)}\n`);
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  send({ jsonrpc: "2.0", id, result: await results[method](params) });
});
