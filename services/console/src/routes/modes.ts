import { FLEET, type Mode, makeEvent } from "@onbook/schemas";
import { splitLabel, teamName } from "@onbook/service";
import {
  countModeMatches,
  readModes,
  readPastSwitches,
  readTeamModes,
  type Sql,
  type TeamMode,
  teamDatabase,
} from "@onbook/store";
import { z } from "zod";
import { type Api, ApiError, type ConsoleContext, id, pageSize } from "../api.ts";
import { act, acted } from "../publish.ts";
import { mode, modeMatches, modes, pastSwitch } from "../shapes/index.ts";

export function modeRoutes(api: Api, context: ConsoleContext): void {
  const { database, now } = context;

  api.get(
    "/modes",
    { schema: { summary: "The fleet's mode, and the labels that have their own", response: { 200: modes } } },
    async () => {
      const [fleets, owns] = await Promise.all([readModes(database), readTeamModes(database)]);
      const switches = context.team === null ? fleets : inForceForTeam(fleets, owns);
      const labels = [...switches]
        .filter(([label]) => label !== "")
        .map(([label, mode]) => ({ label, mode }));
      const teams = owns.map((own) => ({ ...own, label: own.label || null }));
      return {
        ...(context.team === null && teams.length > 0 && { teams }),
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

  api.get(
    "/modes/history",
    {
      schema: {
        summary: "The latest switches of modes, and who made them",
        querystring: z.object({ limit: pageSize }),
        response: { 200: z.object({ switches: z.array(pastSwitch) }) },
      },
    },
    async ({ query }) => ({ switches: await readPastSwitches(database, query.limit) }),
  );

  api.post(
    "/modes",
    {
      schema: {
        summary: "Switch the fleet, or the runs with a label, to on, shadow or off",
        body: z.strictObject({
          mode: mode.nullable().describe("Null removes the switch"),
          label: id.nullable().default(null).describe("KEY=VALUE; null for the fleet"),
          team: teamName
            .nullable()
            .default(null)
            .describe("Only this team's runs. A team's token always means its own"),
        }),
        response: { 200: acted.extend(modeMatches.partial({ runs: true, liveRuns: true }).shape) },
      },
    },
    async ({ operator, body: { mode, label: given, team: named } }) => {
      if (context.team !== null && named !== null && named !== context.team) {
        throw new ApiError(403, `This token switches only the runs of team "${context.team}".`);
      }
      const team = context.team ?? named;
      // 0.1.0 stored labels unchecked, and those must stay removable.
      const removesStored = mode === null && given !== null && (await readModes(database)).has(given);
      const label = given === null || removesStored ? given : checkedLabel(given);
      const result = await act(
        context,
        makeEvent("ModeSwitched", { runId: FLEET, at: now(), label, mode, team }),
        { operator },
      );
      // The switch is in the log even if the tables are out of reach, and the answer must say so.
      const scope = team === context.team || team === null ? database : teamDatabase(database, team);
      return { ...result, ...(await matchesOf(scope, label).catch(() => ({ label }))) };
    },
  );
}

/** For the whole team and for each label with a switch, the quieter of the fleet's mode and the team's own. */
function inForceForTeam(fleets: Map<string, Mode>, teams: TeamMode[]): Map<string, Mode> {
  const owns = new Map(teams.map(({ label, mode }) => [label, mode]));
  return new Map(
    [...fleets.keys(), ...owns.keys()].map((label) => {
      const both = [fleets, owns].map((switches) => switches.get(label) ?? switches.get(""));
      return [label, (["off", "shadow"] as const).find((quiet) => both.includes(quiet)) ?? "on"];
    }),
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
