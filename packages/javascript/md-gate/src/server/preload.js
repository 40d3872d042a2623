// The binary has Node.js load this before an MCP server, in a process whose calls are only watched.
import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { isMainThread } from "node:worker_threads";
import { rewriteOnLoad } from "./loading.js";
import { ServerTracer } from "./tracer.js";

if (isMainThread) {
  const { socket, sources } = JSON.parse(process.env.MD_GATE_TRACE ?? "");
  const tracer = new ServerTracer();
  rewriteOnLoad([process.argv[1] ?? "", sources], (url, source) => tracer.rewritten(url, source));
  const gate = connect(socket);
  await once(gate, "connect");
  // The gate hangs up on a launcher, such as npx.
  const lines = createInterface({ input: gate.unref() }).on("error", () => {});
  lines.on("line", (line) => {
    const { input, texts } = JSON.parse(line);
    if (!input) tracer.begin();
    gate.write(`${JSON.stringify(input ? tracer.end(input, texts) : "javascript")}\n`);
  });
}
