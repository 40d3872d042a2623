// An MCP server on no SDK, whose one tool asks a fixed host with Node's own `fetch`.

import { createInterface } from "node:readline";

const results = {
  initialize: () => ({
    protocolVersion: "2024-11-05",
    capabilities: { tools: {} },
    serverInfo: { name: "fetching", version: "1" },
  }),
  "tools/list": () => ({
    tools: [{ name: "raw", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }],
  }),
  "tools/call": async () => {
    const answer = await fetch(`${process.argv[2]}/issues/7`);
    const text = answer.ok ? `Title ${(await answer.json()).title}` : "No such issue";
    return { content: [{ type: "text", text }], isError: !answer.ok };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  if (id === undefined) continue;
  console.log(JSON.stringify({ jsonrpc: "2.0", id, result: await results[method]() }));
}
