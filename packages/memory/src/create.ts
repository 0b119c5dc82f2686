import { messageOf, OnbookError, oneLine } from "@onbook/service";
import { z } from "zod";
import type { Check, MemoryAgent, MemoryContext, Plan, Review, View } from "./agent.ts";
import { conclude } from "./arms.ts";
import type { Entry } from "./bank.ts";
import { checkByRules } from "./checks/by-rules.ts";
import { outcomeOf, refusalBy } from "./checks/outcome.ts";
import { checkRuleOf, type Proposal, writesIn } from "./checks/proposal.ts";
import { describe } from "./describe.ts";
import type { SectionPlan } from "./digest/sections.ts";
import { type Digested, writeSection } from "./digest/write.ts";
import { type Finding, unread } from "./finding.ts";
import { configuredMethods, endpointOf, withDefaultModel } from "./fleet.ts";
import { objectionFromLessons, withLessonReminder } from "./lessons/by-rules.ts";
import { type ChosenLesson, hasLessonCue, lessonsForAction, lessonsForReview } from "./lessons/choose.ts";
import { createDrawer } from "./lessons/draw.ts";
import { Meter, type Priced } from "./limits/meter.ts";
import { isServed, keepsDigest, type Method, methodFor, methodOf, recordOf } from "./method.ts";
import { faultOf, withReviewDeadline } from "./models/call.ts";
import { nearestBy } from "./models/embeddings.ts";
import type { Endpoint } from "./models/model.ts";
import { readRecording, reviewByRecording } from "./models/recorded.ts";
import { promptVersion } from "./prompt/instructions.ts";
import { reviewByRules } from "./rules/rules.ts";
import { type MemorySettings, type Overrides, overrides } from "./settings.ts";
import { plan } from "./steps/cues.ts";
import { shrink } from "./steps/window.ts";

const EMBEDDING_DEADLINE_MS = 10_000;

function parseOverrides(given: unknown): Overrides {
  const parsed = overrides.safeParse(given);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) =>
    `${z.core.toDotPath(issue.path)} ${issue.message}`.trim(),
  );
  throw new OnbookError(`The replay's settings cannot be used: ${oneLine(faults.join("; "), 400)}`);
}

/** A gateway proposes each call that a learned warning matches, and only a coach knows what the run has shown. */
const NO_WARNING_DUE: Priced = {
  ...unread("skipped", {
    reason: "no lesson that matches the call is due in this run",
    reasonCode: "no-cue",
  }),
  costUsd: 0,
};

type ViewWithLessons = View & { lessons: ChosenLesson[] };

/** A review or a check that was skipped has been shown nothing. */
function lessonsSeenBy({ decision }: Finding, lessons: ChosenLesson[]): string[] {
  return decision.verdict === "skipped" ? [] : lessons.map(({ id }) => id);
}

function crashed(error: unknown): Priced {
  return { ...unread("failed", { reason: oneLine(messageOf(error), 400), reasonCode: "other" }), costUsd: 0 };
}

/** Reads any recordings, and throws if a model lacks its key. */
export function createMemoryAgent(given: MemorySettings, context: MemoryContext): MemoryAgent {
  const { env } = context;
  const settings = withDefaultModel(given, env);
  const configured = configuredMethods(settings);
  for (const method of configured) endpointOf(method, configured, env);
  const recordings = new Map(
    configured
      .filter(({ provider }) => provider === "recorded")
      .map(({ model }) => [model, readRecording(model)]),
  );
  const meter = new Meter(settings, context);
  const embeddings: Endpoint = {
    provider: "openai",
    model: settings.embeddingsModel,
    url: settings.embeddingsUrl,
    key: env.OPENAI_API_KEY?.trim() || undefined,
  };
  const nearest = nearestBy(embeddings);

  /** With a proposal, this is the check of it. */
  async function consult(
    method: Method,
    view: ViewWithLessons,
    signal: AbortSignal,
    proposal?: Proposal,
  ): Promise<Priced> {
    if (method.arm === "off")
      return { ...unread("skipped", { reason: "the arm is off", reasonCode: "arm-off" }), costUsd: 0 };
    const endpoint = endpointOf(method, [...configured, methodFor(settings, view.run)], env);
    if (endpoint) return meter.review(method, view, endpoint, signal, proposal);
    // A recording holds no checks, so the rules make them.
    if (proposal) {
      const decision =
        objectionFromLessons(method, view, view.lessons) ??
        checkByRules(view, proposal, writesIn(proposal, proposal.tools, method));
      return { edits: [], rejectedEdits: [], decision, read: false, calls: [], costUsd: 0 };
    }
    const recording = method.provider === "recorded" && recordings.get(method.model);
    return {
      ...(recording
        ? reviewByRecording(method, view, recording)
        : withLessonReminder(method, view, view.lessons, reviewByRules(method, view))),
      costUsd: 0,
    };
  }

  function planWithLessons(method: Method, view: View): Plan {
    const planned = plan(method, view);
    const isCued =
      "skip" in planned && method.trigger === "cue" && hasLessonCue(context.lessons, method, view);
    return isCued ? { trigger: "lesson" } : planned;
  }

  async function review(method: Method, plain: View, stopping: AbortSignal): Promise<Review> {
    const view = { ...plain, lessons: lessonsForReview(context.lessons, method, plain) };
    const byMeaning = (entries: Entry[], query: string): Promise<Entry[]> =>
      withReviewDeadline(Math.min(EMBEDDING_DEADLINE_MS, settings.reviewDeadline), stopping, (signal) =>
        nearest(entries, query, signal).catch((error: unknown) => {
          throw new Error(faultOf(error, embeddings, signal));
        }),
      );
    const finding = await consult(method, view, stopping).catch(crashed);
    const { decision: _, ...work } = finding;
    const outcome = await conclude(method, view, finding, embeddings.url ? byMeaning : undefined);
    return { ...work, ...outcome, lessonsSeen: lessonsSeenBy(finding, view.lessons) };
  }

  async function check(method: Method, plain: View, proposal: Proposal, signal: AbortSignal): Promise<Check> {
    const { shown, matched } = lessonsForAction(context.lessons, method, plain, proposal);
    const view = { ...plain, lessons: shown };
    const enforced = shown.find(({ enforce }) => enforce);
    if (enforced)
      return { ...refusalBy(enforced, proposal), lessonsSeen: [enforced.id], calls: [], costUsd: 0 };
    const isNeedless =
      matched &&
      proposal.kind === "write" &&
      !shown.some(({ by }) => by === "call") &&
      writesIn(proposal, proposal.tools, method).length === 0;
    const finding = isNeedless
      ? NO_WARNING_DUE
      : await consult(method, view, signal, proposal).catch(crashed);
    const { decision, calls, costUsd } = finding;
    const lessonsSeen = lessonsSeenBy(finding, shown);
    return { ...outcomeOf(method, view, proposal, decision), lessonsSeen, calls, costUsd };
  }

  const digest = async (
    method: Method,
    { run, spent }: Pick<View, "run" | "spent">,
    plan: SectionPlan,
    signal: AbortSignal,
  ): Promise<Digested> => {
    const endpoint = endpointOf(method, [...configured, methodFor(settings, run)], env);
    if (!endpoint || !context.archive) throw new Error("a digest needs a model and the run's old steps");
    return writeSection(context.archive, method, run, plan, (prompt) =>
      meter.single(method, { run, spent, backlog: true }, endpoint, prompt, signal),
    );
  };

  const agent = (replay: Overrides): MemoryAgent => ({
    plan: (view) => planWithLessons(methodFor(settings, view.run, replay), view),
    shrink: (view) => shrink(methodFor(settings, view.run, replay), view),
    review: (view, signal) => review(methodFor(settings, view.run, replay), view, signal),
    check: (view, proposal, signal) => check(methodFor(settings, view.run, replay), view, proposal, signal),
    keepsDigest: (run) => Boolean(context.archive) && keepsDigest(methodFor(settings, run, replay)),
    digest: (of, section, signal) => digest(methodFor(settings, of.run, replay), of, section, signal),
    checkRuleFor: (run) => checkRuleOf(methodFor(settings, run, replay), true),
    hasLessonFor: (view, action) =>
      lessonsForAction(context.lessons, methodFor(settings, view.run, replay), view, action).shown.some(
        ({ by }) => by === "call",
      ),
    settingsFor(run) {
      const method = methodFor(settings, run, replay);
      return { ...recordOf(method), promptVersion: isServed(method) ? promptVersion(method) : "none" };
    },
    with(changes) {
      // Lessons that came after a step would tell its review the future.
      const next = { lessonsAsOf: "step" as const, ...replay, ...parseOverrides(changes) };
      const method = methodOf(settings, next);
      // The settings come from the log, so they may open no file.
      if (method.provider === "recorded" && !recordings.has(method.model)) {
        throw new OnbookError("A replay can only play back a recording that the coach was started with.");
      }
      endpointOf(method, configured, env);
      return agent(next);
    },
    describe: () =>
      describe(settings, methodOf(settings, replay), Boolean(given.memoryModel ?? replay.memoryModel)),
  });
  return { ...agent({}), drawer: createDrawer(settings, context, meter) };
}
