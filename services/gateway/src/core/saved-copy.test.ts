import { randomUUID } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { SavedCopy } from "./saved-copy.ts";

test("a write removes the draft of a gateway that was killed, and leaves a live one's and the operator's files", async () => {
  const data = mkdtempSync(join(tmpdir(), "onbook-copy-"));
  onTestFinished(() => rmSync(data, { recursive: true }));
  const [abandoned, live, backup] = [
    `stops.json.${randomUUID()}`,
    `stops.json.${randomUUID()}`,
    "stops.json.bak",
  ];
  const later = new Date(Date.now() + 3_600_000);
  for (const name of [abandoned, live, backup]) {
    writeFileSync(join(data, name), "{}");
    utimesSync(join(data, name), 0, name === live ? later : 0);
  }

  const copy = new SavedCopy({ data, prefix: undefined }, "stops");
  copy.write({ rows: [] });
  await copy.written;

  expect(copy.read()).toEqual({ rows: [] });
  expect(readdirSync(data).sort()).toEqual(["stops.json", live, backup].sort());
});
