// Imports runs into an embedded Onbook with its default settings, whose memory model is scripted.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Step } from "@onbook/memory";
import { type LookUp, makeEvent, type OnbookEvent } from "@onbook/schemas";
import { command } from "../../../infra/build.ts";
import { type MemoryModel, type Script, SILENT, startMemoryModel } from "../../support/memory-model.ts";
import { sum } from "../speed/report.ts";
import { Child, until } from "../speed/rig.ts";
import { isDigest, scriptFor } from "./model.ts";

const [CACHE_WRITE, CACHE_READ] = [1.25, 0.1];
const UNBOUND = "1000000000000";
const STEPS_AT_ONCE = 100;

/** Characters of input, with cache writes and reads at their weights. */
export interface Billed {
  reviews: number;
  lookUps: number;
  digest: number;
}

function eventsOf(runId: string, { number, observation, compaction, action }: Step): OnbookEvent[] {
  const here = { runId, at: Date.now(), stepId: `s${number}` };
  const previousStepId = number > 1 ? `s${number - 1}` : null;
  return [
    makeEvent("StepObserved", { ...here, previousStepId, observation, compaction, imported: true }),
    makeEvent("StepActed", { ...here, ...action, actionId: `a${number}` }),
  ];
}

export class Player {
  readonly #data = mkdtempSync(join(tmpdir(), "onbook-recall-"));
  #script: Script = () => SILENT;
  #model!: MemoryModel;
  #onbook?: Child;

  async start(): Promise<void> {
    this.#model = await startMemoryModel((request) => this.#script(request));
    this.#onbook = new Child([
      ...[command, "up", "--data", this.#data, "--console-port", "0", "--log-level", "warn"],
      ...["--memory-model", "anthropic:scripted", "--memory-url", this.#model.url, "--lessons", "off"],
      ...["--daily-tokens", UNBOUND, "--tokens-per-minute", UNBOUND],
    ]);
    await this.#onbook.announces(/^console +(http:\/\/\S+)\s/m);
  }

  /** Has every step reviewed. `queries` are by the step whose review looks them up. */
  async play(runId: string, task: string, steps: Step[], queries: Map<number, string[]>): Promise<Billed> {
    this.#script = scriptFor(queries);
    await this.#api("/events", {
      events: [makeEvent("RunStarted", { runId, at: Date.now(), task, origin: "api" })],
    });
    for (let first = 0; first < steps.length; first += STEPS_AT_ONCE) {
      const some = steps.slice(first, first + STEPS_AT_ONCE);
      await this.#api("/events", { events: some.flatMap((step) => eventsOf(runId, step)) });
      await until(`the reviews of ${runId}`, async () => {
        const [run] = (await this.#api<{ runs: Record<string, number>[] }>("/progress", { runs: [runId] }))
          .runs;
        assert(!run?.failed && !run?.missed, "no review failed or was given up");
        return run?.covered === first + some.length;
      });
    }
    assert.deepEqual(this.#model.violations, []);
    const calls = this.#model.requests.splice(0).map((request) => {
      const { plain = 0, written = 0, read = 0 } = request.bill ?? {};
      const kind = isDigest(request)
        ? "digest"
        : request.prompt.includes("\nYou looked up ")
          ? "lookUps"
          : "reviews";
      return { kind, billed: plain + written * CACHE_WRITE + read * CACHE_READ };
    });
    const of = (kind: keyof Billed): number =>
      sum(calls.map((call) => (call.kind === kind ? call.billed : 0)));
    return { reviews: of("reviews"), lookUps: of("lookUps"), digest: of("digest") };
  }

  /** What the review of a step looked up, as its record has it. */
  async lookUpsAt(runId: string, step: number): Promise<LookUp[]> {
    const path = `/runs/${runId}/reviews?from=${step}&limit=1`;
    return (await this.#api<{ reviews: { lookUps: LookUp[] }[] }>(path)).reviews[0].lookUps;
  }

  async digestOf(runId: string): Promise<{ lastStep: number; content: string }[]> {
    return (await this.#api<{ sections: [] }>(`/runs/${runId}/digest`)).sections;
  }

  async stop(): Promise<void> {
    await this.#onbook?.stop();
    await this.#model.close();
    rmSync(this.#data, { recursive: true, force: true });
  }

  async #api<T>(path: string, body?: object): Promise<T> {
    const post = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    const response = await fetch(`${this.#onbook?.url}/api${path}`, body && post);
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response.json() as Promise<T>;
  }
}
