import { spawnSync } from "node:child_process";
import { launch, missingPrograms } from "@onbook/infra";
import type { Services } from "./services.ts";

export interface Machine {
  env: NodeJS.ProcessEnv;
  dockerAnswers(): boolean;
  missingPrograms(): string[];
}

export type Source =
  | { kind: "variables"; addresses: Services }
  | { kind: "containers" | "launcher" }
  | { kind: "none"; reason: string };

const VARIABLES = ["ONBOOK_TEST_KAFKA", "ONBOOK_TEST_REGISTRY", "ONBOOK_TEST_DATABASE"];

export const thisMachine: Machine = {
  env: process.env,
  // The client alone is often installed. This form of the command fails unless an engine replies.
  dockerAnswers: () =>
    spawnSync("docker", ["version", "--format", "{{.Server.Version}}"], { timeout: 15_000 }).status === 0,
  missingPrograms,
};

export function isCi(env: NodeJS.ProcessEnv): boolean {
  return !["", "0", "false"].includes(env.CI ?? "");
}

/** Where the tests' Kafka, registry and Postgres come from. */
export function chooseSource(machine: Machine): Source {
  const [kafka, registry, database] = VARIABLES.map((name) => machine.env[name]);
  if (kafka && registry && database) return { kind: "variables", addresses: { kafka, registry, database } };
  if (kafka || registry || database) {
    const unset = VARIABLES.filter((name) => !machine.env[name]);
    throw new Error(
      `Set ${unset.join(" and ")} too: the tests take all three services from variables, or none.`,
    );
  }
  if (machine.dockerAnswers()) return { kind: "containers" };
  const missing = machine.missingPrograms();
  if (missing.length === 0) return { kind: "launcher" };
  const reason = `Docker does not answer, and the launcher needs ${missing.join(", ")}.`;
  if (isCi(machine.env)) throw new Error(`Under CI the tests on real services must run. ${reason}`);
  return { kind: "none", reason };
}

/** Starts the services, if that is needed and possible, and says which it was. */
export async function provision(): Promise<{ addresses: Services | null; stop(): Promise<void> }> {
  const source = chooseSource(thisMachine);
  switch (source.kind) {
    case "variables":
      console.log("Kafka, the registry and Postgres: those that ONBOOK_TEST_* name.");
      return { addresses: source.addresses, stop: async () => {} };
    case "containers":
      console.log("Kafka, the registry and Postgres: in containers.");
      return (await import("./containers.ts")).startContainers();
    case "launcher":
      console.log("Kafka, the registry and Postgres: as local processes, since Docker does not answer.");
      return launch({ report: console.log, quickStart: true });
    case "none":
      console.log(
        `Kafka, the registry and Postgres: none, so only unit and embedded tests run. ${source.reason}`,
      );
      return { addresses: null, stop: async () => {} };
  }
}
