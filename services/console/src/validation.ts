import type { FastifySchemaCompiler } from "fastify";
import type { z } from "zod";
import { ApiError } from "./api.ts";

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a JSON object",
  record: "a JSON object",
};
const UNITS: Record<string, string> = { string: " characters", array: " items" };
const WHOLES: Record<string, string> = { body: "The body", querystring: "The query", params: "The path" };

/** What a value must be, to follow its name. A schema's own message comes first, and Zod's is the last resort. */
function requirementOf(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined ? "is missing" : `must be ${TYPES[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "invalid_format":
      return issue.format === "datetime"
        ? "must be a time such as 2026-01-31T09:00:00Z"
        : "has the wrong form";
    case "invalid_union":
      return "has the wrong form";
    case "too_small":
      if (issue.origin in UNITS && issue.minimum === 1) return "must not be empty";
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}${UNITS[issue.origin] ?? ""}`;
    case "too_big":
      return `must be ${issue.inclusive ? "at most" : "less than"} ${issue.maximum}${UNITS[issue.origin] ?? ""}`;
    case "unrecognized_keys":
      return `has no field ${issue.keys.map((key) => `"${key}"`).join(" or ")}`;
    default:
      return undefined;
  }
}

const MOST_ISSUES = 3;

/** Checks a part of a request against its Zod schema, and says in sentences what is wrong with it. */
export const validator: FastifySchemaCompiler<z.ZodType> =
  ({ schema, httpPart = "body" }) =>
  (data) => {
    const result = schema.safeParse(data, { error: requirementOf });
    if (result.success) return { value: result.data };
    const sentences = result.error.issues
      .slice(0, MOST_ISSUES)
      .map(
        ({ path, message }) => `${path.length > 0 ? `"${path.join(".")}"` : WHOLES[httpPart]} ${message}.`,
      );
    return { error: new ApiError(400, sentences.join(" ")) };
  };
