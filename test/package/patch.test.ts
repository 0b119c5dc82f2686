import { spawnSync } from "node:child_process";
import { cpSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { patchedKafkajs } from "../../infra/bundle/plugins.ts";
import { scratch } from "../log/support.ts";
import { root } from "./install.ts";

test("kafkajs as npm installs it bundles to the same code as the one that pnpm has patched", async () => {
  const folder = scratch();
  const kafkajs = join(folder, "node_modules/kafkajs");
  cpSync(realpathSync(join(root, "node_modules/kafkajs")), kafkajs, { recursive: true });
  const options = {
    entryPoints: [kafkajs],
    bundle: true,
    platform: "node",
    write: false,
    logLevel: "silent",
  };
  const bundled = async (...plugins) => (await build({ ...options, plugins })).outputFiles[0].hash;

  const patched = await bundled();
  expect(await bundled(patchedKafkajs(root))).toBe(patched);
  spawnSync("git", ["apply", "--reverse", join(root, "infra/patches/kafkajs@2.2.4.patch")], { cwd: kafkajs });
  expect(await bundled()).not.toBe(patched);
  expect(await bundled(patchedKafkajs(root))).toBe(patched);

  writeFileSync(join(kafkajs, "src/consumer/filterAbortedMessages.js"), "// Another version.\n");
  await expect(bundled(patchedKafkajs(root))).rejects.toThrow("The patch does not fit");
});
