import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/clients/*.cli.ts"],
    globalSetup: "test/support/global-setup.ts",
    testTimeout: 600_000,
    hookTimeout: 600_000,
    fileParallelism: false,
    reporters: ["verbose"],
  },
});
