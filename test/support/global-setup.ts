import type { TestProject } from "vitest/node";
import { build } from "../../infra/build.ts";
import { prepareEmptyTables } from "./empty-tables.ts";
import { provision } from "./provision.ts";

export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  await build();
  project.provide("emptyTables", await prepareEmptyTables());
  const { addresses, stop } = await provision();
  project.provide("services", addresses);
  return stop;
}
