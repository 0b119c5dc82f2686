// Ends a test run by saying what it skipped, and what to install or set to run that too.
import { relative } from "node:path";
import { missingPrograms } from "@onbook/infra";
import type { Reporter, TestModule, Vitest } from "vitest/node";
import { findChromium, hasUvAndPython, onPath } from "./programs.ts";
import { chooseSource, thisMachine } from "./provision.ts";
import { runs } from "./runs.ts";

/** What keeps tests from running on this machine, a line each. */
function unmetNeeds(): string[] {
  const launcher = missingPrograms().join(", ");
  return [
    launcher &&
      chooseSource(thisMachine).kind === "none" &&
      `every test on real Kafka, a registry and Postgres: start Docker, or install ${launcher}`,
    launcher && `tests that kill and restart those services: install ${launcher}`,
    !findChromium() && "the console's pages: put `chromium` or `chromium-headless-shell` on PATH",
    !hasUvAndPython() && "the Python examples: install uv, and Python 3.10 or later",
    !onPath("promtool") && "the alert rules: install Prometheus's promtool",
    !runs && "tests on published agent runs: set ONBOOK_TEST_RUNS to their folder",
    !process.env.ONBOOK_TEST_MOUNT && "tests on a small file system: set ONBOOK_TEST_MOUNT=1, as root",
  ].filter((line) => typeof line === "string" && line !== "") as string[];
}

export function describeSkipped(skippedByFile: [string, number][], needs: string[]): string {
  const files = skippedByFile.filter(([, count]) => count > 0).sort();
  const total = files.reduce((sum, [, count]) => sum + count, 0);
  const lines = [
    total === 0 ? "No test was skipped." : `Skipped ${total} ${total === 1 ? "test" : "tests"}:`,
    ...files.map(([file, count]) => `  ${file} (${count})`),
  ];
  // Without the services, some tests are never declared for Kafka, so a need is named even if nothing counts as skipped.
  if (needs.length > 0) lines.push("This machine does not run:", ...needs.map((need) => `  ${need}`));
  return lines.join("\n");
}

export default class SkippedReporter implements Reporter {
  #vitest: Vitest | undefined;

  onInit(vitest: Vitest): void {
    this.#vitest = vitest;
  }

  onTestRunEnd(modules: readonly TestModule[]): void {
    // A filter by name skips tests on purpose.
    if (!this.#vitest || this.#vitest.config.testNamePattern) return;
    const { root } = this.#vitest.config;
    const skipped = modules.map((module): [string, number] => [
      relative(root, module.moduleId),
      [...module.children.allTests("skipped")].length,
    ]);
    this.#vitest.logger.log(`${describeSkipped(skipped, unmetNeeds())}\n`);
  }
}
