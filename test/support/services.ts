import { randomBytes } from "node:crypto";
import { inject } from "vitest";

export interface Services {
  kafka: string;
  registry: string;
  database: string;
}

declare module "vitest" {
  interface ProvidedContext {
    services: Services | null;
    emptyTables: string;
  }
}

/** Real Kafka, a registry and Postgres, shared by every test in `test/`. Null where they cannot be had. */
export const services: Services | null = inject("services");

if (services === undefined) throw new Error("Only tests under test/ are given the real services.");

/** A `--prefix` that keeps one test's topics, groups and SQL schema apart from every other's. */
export function freshPrefix(): string {
  return `t${randomBytes(6).toString("hex")}`;
}
