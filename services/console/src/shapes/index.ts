/** The answers of the API. They type-check the routes and the pages, and make up the OpenAPI document. */

export * from "./checks.ts";
export * from "./digest.ts";
export * from "./evaluation.ts";
export * from "./fields.ts";
export * from "./fleet.ts";
export * from "./generations.ts";
export * from "./health.ts";
export * from "./lessons.ts";
export * from "./operators.ts";
export * from "./runs.ts";
export * from "./spending.ts";
export * from "./transfer.ts";
