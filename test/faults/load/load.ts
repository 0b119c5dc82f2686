import { makeEvent } from "@onbook/schemas";
import { isOrdinary } from "../history.ts";
import { Random } from "../random.ts";
import { importRun } from "./imports.ts";
import { Run } from "./run.ts";
import { enforceAndRetire, forgetRun, pry, shareName, stopAndResume, teachAndWithdraw } from "./scenes.ts";
import type { Stage } from "./stage.ts";

const IMPORT_EVERY_MS = 3000;

export interface Load {
  agents: number;
  /** The mean pause between an agent's calls. */
  paceMs: number;
}

/** Ordinary agents, and an operator who imports runs and edits banks. Resolves when all have stopped. */
export async function work(stage: Stage, { agents, paceMs }: Load): Promise<void> {
  const seats = Array.from({ length: agents }, async (_, seat) => {
    await stage.rest((seat / agents) * paceMs);
    for (let number = seat + 1; !stage.stopped.aborted; number += agents) {
      const [name, random] = [`job${number}`, new Random(`${stage.seed} run ${number}`)];
      const options = { team: random.pick(stage.teams), runId: random.chance(75) ? name : null, paceMs };
      await new Run(stage, name, options).steps(random.between(5, 14));
    }
  });
  await Promise.all([importAndEdit(stage), ...seats]);
}

async function importAndEdit(stage: Stage): Promise<void> {
  const { history, operator } = stage;
  for (let number = 1; await stage.rest(IMPORT_EVERY_MS); number++) {
    const [imported, commandId] = [`job0${number}`, `command${number}`];
    if (!(await importRun(stage, imported, null, [null, { command: "git push" }, null]))) return;
    const live = history.calls.findLast((call) => call.named && call.replyId && isOrdinary(call.agent));
    const edit = { runId: live?.agent ?? imported, at: Date.now(), commandId, content: `Rule ${number}.` };
    const events = [makeEvent("EntryAddRequested", edit)];
    if (await operator.persist(async () => (await operator.ask(null, "POST", "/events", { events })).body))
      history.commands.push(commandId);
  }
}

/** Stops, forgetting, lessons and teams. Resolves when the load has ended, and the last orders are confirmed. */
export async function operate(stage: Stage): Promise<void> {
  const { teams } = stage;
  const scenes = [stopAndResume, forgetRun, enforceAndRetire, teachAndWithdraw];
  let names = 0;
  const nextName = (): string => `job00${++names}`;
  await Promise.all(
    [...scenes, ...(teams.length > 1 ? [shareName, pry] : [])].map(async (play) => {
      for (let number = 1; !stage.stopped.aborted; number++) {
        const [team = null, otherTeam = null] = [number, number + 1].map((it) => teams[it % teams.length]);
        await play({ ...stage, number, team, otherTeam, nextName });
      }
    }),
  );
}
