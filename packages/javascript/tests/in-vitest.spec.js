import { check } from "md-gate";
import { expect, test, vi } from "vitest";

test("mocks and fake timers are in force", { timeout: 60_000 }, async () => {
  vi.useFakeTimers({ now: 0 });
  const user = vi.fn().mockResolvedValue("mocked");
  const note = async ({ title }) => `By ${await user()} at ${Date.now()}: ${title}`;
  await expect(check(note, { samples: [{ title: "Crash" }] })).rejects.toThrow(
    /in-vitest\.spec\.js:7\n.*By mocked at 0: a/s,
  );
});
