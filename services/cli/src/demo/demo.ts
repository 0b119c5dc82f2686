import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type GatewaySettings, startGateway } from "@onbook/gateway";
import { lessonsModeFor, type MemorySettings } from "@onbook/memory";
import { LESSONS_TOPIC, LIVE, type OnbookEvent } from "@onbook/schemas";
import type { AccessSettings, Context } from "@onbook/service";
import { readBank, readProgress } from "@onbook/store";
import { Registry } from "prom-client";
import { fetch } from "undici";
import { bankText } from "../bank-text.ts";
import { narrate } from "../narrate.ts";
import { print } from "../output.ts";
import type { LogAndDatabase } from "../serve/remote.ts";
import { withTeardown } from "../serve/teardown.ts";
import { runAgent } from "./agent.ts";
import { approveLessonOf } from "./lesson.ts";
import { EARLIER_RELEASES, LATER_RELEASE, SCENES, type Scene } from "./scenes.ts";
import { startScriptedModel } from "./scripted-model.ts";

const LABELS = { team: "onbook-demo" };
const SETTLE_POLLS = 100;

/** A key in the environment must not make the demo cost money, so its runs use rules unless a model is named. */
export function withFreeDemo<Settings extends MemorySettings>(settings: Settings): Settings {
  if (settings.memoryModel) return settings;
  return {
    ...settings,
    byLabel: [...(settings.byLabel ?? []), { labels: LABELS, settings: { memoryModel: "rules" } }],
  };
}

function isNews(event: OnbookEvent): boolean {
  if (event.type === "StepObserved") return event.observation.some((part) => part.failed);
  return event.type !== "ReviewCompleted" || (event.verdict !== "silent" && event.verdict !== "skipped");
}

/** The agents go through a gateway of their own, so that the usual one keeps the real providers as its upstreams. */
export function playDemo(
  settings: GatewaySettings & AccessSettings & MemorySettings & { data: string },
  { log, database }: LogAndDatabase,
  context: Context,
  signal: AbortSignal,
): Promise<void> {
  return withTeardown(context.logger, async (defer) => {
    // Loading the SDK takes a fifth of the time in which `up` starts, and only the demo needs it.
    const { Anthropic } = await import("@anthropic-ai/sdk");
    print(`\nDemo: agents on the Anthropic SDK run real shell commands in temporary folders.`);
    print(
      `Their model is scripted, and no provider is called for it. Their memory agent is ${settings.memoryModel ?? "rules"}.\n`,
    );
    const model = await startScriptedModel();
    defer(() => model.stop());
    const own = {
      host: "127.0.0.1",
      gatewayPort: 0,
      data: join(settings.data, "demo"),
      wait: "always",
    } as const;
    const gateway = await startGateway(
      {
        ...settings,
        ...own,
        anthropicUpstream: model.url,
        openaiUpstream: model.url,
        geminiUpstream: model.url,
        upstream: [],
        awsSign: [],
      },
      { log: Promise.resolve(log), database: Promise.resolve(database) },
      { ...context, metrics: new Registry() },
    );
    defer(() => gateway.stop());

    const suffix = randomBytes(2).toString("hex");
    const runIdOf = ({ name }: Scene): string => `${name}-${suffix}`;
    // A kind of agent of its own, so that the lessons of an earlier demo do not reach it.
    const releasing = { ...LABELS, "agent-kind": `release-${suffix}` };
    const runIds = new Set<string>();
    const ended = new Set<string>();
    const lessonIds = new Set<string>();
    const isOfDemo = (event: OnbookEvent): boolean => {
      if (event.type === "LessonProposed" && event.agentKind === releasing["agent-kind"])
        lessonIds.add(event.lessonId);
      return runIds.has(event.runId) || lessonIds.has(event.runId);
    };
    const watching = await log.consume({
      topics: ["agent.steps", "memory.mutations", "memory.reviews", "agent.deliveries", LESSONS_TOPIC],
      from: "latest",
      onBatch({ records }) {
        for (const { event } of records.filter((record) => isOfDemo(record.event))) {
          const line = isNews(event) && narrate(event);
          if (line) print(line);
          if (event.type === "RunEnded") ended.add(event.runId);
        }
      },
    });
    defer(() => watching.stop());

    const access: Record<string, string> = settings.token[0] ? { "x-onbook-token": settings.token[0] } : {};
    const playOne = async (scene: Scene, given: Record<string, string>): Promise<void> => {
      const runId = runIdOf(scene);
      runIds.add(runId);
      const labels = Object.entries({ ...given, agent: scene.name }).map((label) => label.join("="));
      const defaultHeaders = { ...access, "x-onbook-run": runId, "x-onbook-labels": labels.join(",") };
      const client = new Anthropic({ baseURL: gateway.url, apiKey: "demo", authToken: null, defaultHeaders });
      await runAgent(client, scene, signal);
      await fetch(`${gateway.url}/onbook/v1/runs/${runId}/end`, { method: "POST", headers: access, signal });
    };
    const play = async (scenes: Scene[], labels: Record<string, string>): Promise<void> => {
      await Promise.all(scenes.map((scene) => playOne(scene, labels)));
      for (let poll = 0; poll < SETTLE_POLLS; poll++) {
        await sleep(100, undefined, { signal });
        const settled = (await readProgress(database, [...ended], LIVE)).filter((run) => run.settled);
        if (settled.length === runIds.size) break;
      }
    };

    await play(SCENES, LABELS);
    for (const runId of runIds)
      print(`\n── The bank of ${runId}\n${bankText(await readBank(database, runId, LIVE))}`);

    if (log.lessonsFault || lessonsModeFor(settings, { id: "", labels: releasing }) === "off") return;
    print("\n── Lessons: three agents meet the same failure, each in its own task. No lesson is built in.");
    await play(EARLIER_RELEASES, releasing);
    if (!(await approveLessonOf(EARLIER_RELEASES.map(runIdOf), { log, database }, context, signal))) return;
    print("\nA later agent has the same script, which takes its other way if a call is withheld.");
    await play([LATER_RELEASE], releasing);
  });
}
