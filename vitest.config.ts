import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const report = process.env.ONBOOK_TEST_REPORT;

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // A system test often waits on the processes that it spawns, so two cores take three workers to stay busy.
    // More than four would only queue on the one broker that they share.
    maxWorkers: Math.min(4, availableParallelism() + 1),
    // Loading libraries anew for each file took a tenth of the run.
    isolate: false,
    setupFiles: "test/support/fresh-modules.ts",
    reporters: [
      "default",
      ...(report ? [["json", { outputFile: report }] as ["json", object]] : []),
      "./test/support/skipped.ts",
    ],
    projects: [
      { extends: true, test: { name: "unit", include: ["{schemas,packages,services,infra}/**/*.test.ts"] } },
      {
        extends: true,
        test: { name: "system", include: ["test/**/*.test.ts"], globalSetup: "test/support/global-setup.ts" },
      },
    ],
  },
});
