import { test } from "node:test";
import { check } from "md-gate";
import { changelog } from "./changelog.mjs";

test("the Markdown holds", async () => {
  await check(changelog, {
    samples: [{ version: "1.2.0", changes: [{ subject: "Fix a crash", sha: "3f2a9c1" }] }],
    profile: "github-file",
    inline: { "changes[].subject": "a subject keeps its code spans" },
  });
});
