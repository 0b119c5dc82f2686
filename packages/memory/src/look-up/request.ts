import type { LookUp } from "@onbook/schemas";
import { oneLine } from "@onbook/service";
import { z } from "zod";
import type { Call } from "../models/model.ts";
import { LOOK_UP } from "../prompt/tools.ts";
import { looseJson } from "../reply/written.ts";

/** How many look-ups one review may make. */
export const MOST_LOOK_UPS = 3;
const QUERY_LIMIT = 300;

export type LookUpRequest = Pick<LookUp, "query" | "step">;

const fields = z
  .object({
    query: z
      .union([z.string(), z.number(), z.array(z.string()).transform((words) => words.join(" "))])
      .transform((given) => oneLine(String(given), QUERY_LIMIT))
      .catch(""),
    // Models that must fill in every field give 0 or an empty text for a step that they do not mean.
    step: z.coerce.number().pipe(z.int32().min(1)).nullable().catch(null),
  })
  .catch({ query: "", step: null });

/** Some models put a namespace before a tool's name. */
export const isLookUp = (call: Call): boolean => call.name.split(".").at(-1) === LOOK_UP;

/** The look-ups that a reply asks for. Arguments that cannot be read give one with neither a query nor a step. */
export function requestsIn(calls: Call[]): LookUpRequest[] {
  return calls
    .filter(isLookUp)
    .map(({ arguments: given }) => fields.parse(typeof given === "string" ? looseJson(given) : given));
}
