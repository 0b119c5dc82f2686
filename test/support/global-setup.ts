import { existsSync } from "node:fs";
import type { TestProject } from "vitest/node";
import { build } from "../../infra/build.ts";

export default async function setup(project: TestProject): Promise<void> {
  const {
    ONBOOK_TEST_KAFKA: kafka,
    ONBOOK_TEST_REGISTRY: registry,
    ONBOOK_TEST_DATABASE: database,
  } = process.env;
  project.provide("services", kafka && registry && database ? { kafka, registry, database } : null);
  if (existsSync("services/cli/src/main.ts")) await build();
}
