import { existsSync } from "node:fs";
import type { TestProject } from "vitest/node";
import { build } from "../../infra/build.ts";
import { provision } from "./provision.ts";

export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  if (existsSync("services/cli/src/main.ts")) await build();
  const { addresses, stop } = await provision();
  project.provide("services", addresses);
  return stop;
}
