import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "unit", include: ["{schemas,packages,services,infra}/**/*.test.ts"] } },
      {
        extends: true,
        test: { name: "system", include: ["test/**/*.test.ts"], globalSetup: "test/support/global-setup.ts" },
      },
    ],
  },
});
