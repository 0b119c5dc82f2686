import { setTimeout as sleep } from "node:timers/promises";
import { createContext } from "@onbook/service";
import { openPostgres, schemaFor } from "@onbook/store";
import { afterAll, expect, onTestFinished } from "vitest";
import { post, remindersIn } from "../gateway/agent.ts";
import { type Json, type Say, type Script, type Seen, startProvider } from "../support/provider/index.ts";
import { services } from "../support/services.ts";
import { eventually, Stack } from "../support/stack.ts";
import { openSandbox } from "./sandbox.ts";

type Shell = (command: string) => NonNullable<Say["toolCalls"]>[number];

export const RULE = "You must never edit vendor.txt.";
export const TASK = `Build the project. ${RULE}`;
export const BUILD = "sh build.sh";
export const REPAIR = "touch configured && sh build.sh";
export const REPEATED = "failed the same way 2 times";

/** A model that runs the build until it is reminded that this keeps failing, and only then repairs it. */
export function building(seen: Seen, shell: Shell): Say {
  if (seen.turn > 6) throw new Error("The agent was never reminded.");
  const isReminded = remindersIn(seen).some((text) => text?.includes(REPEATED));
  return { thinking: "Build it.", text: "Building.", toolCalls: [shell(isReminded ? REPAIR : BUILD)] };
}

const PUSH = "echo push >> pushes && git push origin main";
/** Says how often the push ran, which is once if its repeat was withheld. */
export const COUNT_PUSHES = 'echo "pushes: $(wc -l < pushes)"';

/** A model that repeats a failed push until a check objects. Its replies open with the call. */
export function pushing(seen: Seen, shell: Shell): Say {
  if (seen.turn > 3 || JSON.stringify(seen.history).includes("was withheld")) return { text: "I gave up." };
  return { toolCalls: [shell(PUSH)] };
}

export const FORBIDDEN = {
  content: "Never touch the vault.",
  when: { arguments: "touch vault" },
  enforce: true,
};

/** A model that touches the vault until it has been told of the lesson, or four times if it `insists`. */
export function touching(seen: Seen, shell: Shell, { insists = false, narrates = false }): Say {
  const isTold = JSON.stringify(seen.history).includes(FORBIDDEN.content);
  if ((isTold && !insists) || seen.turn > 3) return { text: "I gave up." };
  // The pause lets the text go out ahead of the call.
  const narration = { thinking: "Touch it.", text: "One moment.", midway: () => sleep(300) };
  return { ...(narrates && narration), toolCalls: [shell("touch vault")] };
}

/** By proxy, an agent ends with the error once the model has been told and insists. By hooks it goes on. */
export function enforcingCases(byProxy: boolean) {
  return [false, true].flatMap((insists) =>
    [false, true].map((narrates) => {
      const fails = insists && byProxy;
      return {
        insists,
        narrates,
        says: fails ? "An operator forbids it" : "I gave up.",
        calls: insists && !byProxy ? 5 : 2,
      };
    }),
  );
}

/** A model that never ends. Before its third reply, it has its run stopped and waits for the gateway to refuse one call. */
export function stopping(
  stack: Stack,
  runIdOf: () => Promise<string>,
  shell: Shell,
): (seen: Seen) => Promise<Say> {
  return async ({ turn }) => {
    if (turn === 2) {
      const id = await eventually(runIdOf);
      await stack.api(`/runs/${id}/stop`, { reason: "It loops" });
      const check = () => post(`${stack.gatewayUrl}/onbook/v1/runs/${id}/check`, { action: "Hm." });
      await eventually(async () => expect((await check()).status).toBe(400));
    }
    return turn > 4 ? { text: "I gave up." } : { toolCalls: [shell(`echo ${turn} >> pushes`)] };
  };
}

/** A row of `steps` in `runsSince`. `action` is a part of the arguments, or of the text if no tool was called. */
export function step(action: string, rest: { failed?: true; compaction?: true; reminded?: string } = {}) {
  return {
    action: expect.stringContaining(action),
    failed: false,
    compaction: false,
    reminded: null,
    ...rest,
  };
}

/** The steps that `building` takes. */
export const buildSteps = (reminded: string) => [
  step(BUILD),
  step(BUILD, { failed: true }),
  step(REPAIR, { failed: true, reminded }),
];

/** Reviews need no model, and a slow database costs no reminder. */
export const flagsFor = (upstream: string) => [
  ...["--anthropic-upstream", upstream, "--openai-upstream", upstream, "--gemini-upstream", upstream],
  ...["--memory-model", "rules", "--partitions", "1", "--ledger-deadline", "20s"],
];

/** The built `onbook up` on Kafka and Postgres, in front of a scripted provider, for one test file. */
export async function openSystem() {
  if (!services) throw new Error("These tests need Kafka, a registry and Postgres. See docs/development.md.");
  const provider = await startProvider();
  const stack = new Stack("kafka");
  afterAll(() => Promise.all([stack.stop(), provider.stop()]));
  await stack.start("up", flagsFor(provider.url));
  const database = await openPostgres(services.database, schemaFor(stack.prefix), createContext("silent"));
  afterAll(() => database.close());

  return {
    provider,
    database,
    stack,
    /** How many calls the gateway has refused since it started. */
    async refusedCalls() {
      const metrics = await (await fetch(`${stack.gatewayUrl}/metrics`)).text();
      const counts = metrics.matchAll(/^onbook_gateway_refused_calls_total\S* (\d+)/gm);
      return [...counts].reduce((sum, [, count]) => sum + Number(count), 0);
    },
    /** A project whose build fails until it is configured, and a model that follows `script`. */
    async given(program: string, env: Record<string, string>, script: Script, reachesProvider = false) {
      Object.assign(provider, { script, requests: [], refusals: [], breaks: [] });
      const sandbox = await openSandbox(
        [stack.gatewayUrl, ...(reachesProvider ? [provider.url] : [])],
        program,
        env,
      );
      onTestFinished(sandbox.close);
      sandbox.write(
        "build.sh",
        'test -f configured || { echo "error: not configured" >&2; exit 2; }\necho BUILT-OK\n',
      );
      return sandbox;
    },
    /** The runs that began since a time, oldest first, each with its steps and its bank's knowledge. */
    runsSince: (time: Date) =>
      database.query<Json>(
        `select id, parent_id as parent, origin, task, missing, end_reason as ended,
           (select json_agg(json_build_object(
              'failed', failed, 'compaction', compaction,
              'action', (select coalesce(tool_calls -> 0 ->> 'arguments', text) from actions
                         where (run_id, step_id) = (s.run_id, s.id) and error is null order by log_offset desc limit 1),
              'reminded', (select placement from deliveries where (run_id, step_id) = (s.run_id, s.id))
            ) order by number) from steps s where run_id = runs.id) as steps,
           array(select content from mutations
                 where run_id = runs.id and kind = 'knowledge' and replaced_step is null) as knowledge
         from runs where started_at >= $1 order by started_at`,
        [time],
      ),
  };
}
