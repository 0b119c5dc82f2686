import { FLEET, makeEvent } from "@onbook/schemas";
import { splitLabel } from "@onbook/service";
import { countModeMatches, readModes, type Sql } from "@onbook/store";
import { z } from "zod";
import { type Api, ApiError, id, type Parts } from "../api.ts";
import { act, acted } from "../publish.ts";
import { mode, modeMatches, modes } from "../shapes/index.ts";

export function modeRoutes(api: Api, parts: Parts): void {
  const { database, now } = parts;

  api.get(
    "/modes",
    { schema: { summary: "The fleet's mode, and the labels that have their own", response: { 200: modes } } },
    async () => {
      const switches = await readModes(database);
      const labels = [...switches]
        .filter(([label]) => label !== "")
        .map(([label, mode]) => ({ label, mode }));
      return {
        fleet: switches.get("") ?? "on",
        labels: labels.sort((a, b) => a.label.localeCompare(b.label)),
      };
    },
  );

  api.get(
    "/modes/matches",
    {
      schema: {
        summary: "How many runs a switch for a label, or for the fleet, would match",
        querystring: z.object({ label: id.optional() }),
        response: { 200: modeMatches },
      },
    },
    ({ query }) => matchesOf(database, query.label === undefined ? null : checkedLabel(query.label)),
  );

  api.post(
    "/modes",
    {
      schema: {
        summary: "Switch the fleet, or the runs with a label, to on, shadow or off",
        body: z.strictObject({
          mode: mode.nullable().describe("Null removes the switch"),
          label: id.nullable().default(null).describe("KEY=VALUE; null for the fleet"),
        }),
        response: { 200: acted.extend(modeMatches.partial({ runs: true, liveRuns: true }).shape) },
      },
    },
    async ({ body: { mode, label: given } }) => {
      // 0.1.0 stored labels unchecked, and those must stay removable.
      const removesStored = mode === null && given !== null && (await readModes(database)).has(given);
      const label = given === null || removesStored ? given : checkedLabel(given);
      const result = await act(parts, makeEvent("ModeSwitched", { runId: FLEET, at: now(), label, mode }));
      // The switch is in the log even if the tables are out of reach, and the answer must say so.
      return { ...result, ...(await matchesOf(database, label).catch(() => ({ label }))) };
    },
  );
}

/** The label as a gateway compares it. */
function checkedLabel(text: string): string {
  const [key, value] = text.includes("=") ? splitLabel(text) : [];
  if (key && value) return `${key}=${value}`;
  throw new ApiError(400, `"${text}" is not a label. Write KEY=VALUE, such as team=payments.`);
}

async function matchesOf(sql: Sql, label: string | null): Promise<z.output<typeof modeMatches>> {
  const labels = Object.fromEntries(label === null ? [] : [splitLabel(label)]);
  return { label, ...(await countModeMatches(sql, labels)) };
}
