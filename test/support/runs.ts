import { existsSync } from "node:fs";
import { resolve } from "node:path";

const folder = resolve(import.meta.dirname, "../..", process.env.ONBOOK_TEST_RUNS || "../shared/runs");

/** The folder of public agent runs. They are not in the repository, so tests that read them skip on null. */
export const runs: string | null = existsSync(folder) ? folder : null;
