import { oneLine } from "@onbook/service";
import type { z } from "zod";

/** The first fault in a value, with its place. `whole` names the value itself. */
export function problemIn(
  issues: readonly z.core.$ZodIssue[],
  whole: string,
  above: PropertyKey[] = [],
): string {
  const [issue] = issues;
  const path = [...above, ...(issue?.path ?? [])];
  // Of a union's branches, the one of the right type knows what is wrong inside.
  const inner =
    issue?.code === "invalid_union"
      ? issue.errors.find(([first]) => first && (first.path.length > 0 || first.code !== "invalid_type"))
      : issue?.code === "invalid_key" && issue.issues;
  if (inner) return problemIn(inner, whole, path);
  return oneLine(`${path.join(".") || whole}: ${issue?.message}`, 500);
}
