// Generated from schemas/avro by `pnpm generate`. Do not edit.
import type * as shared from "./shared.ts";

/** A reminder went into a call. One is published for each reply to that call, so that the reminder can be put back in every history that continues from it. */
export interface ReminderDelivered {
  type: "ReminderDelivered";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The review that wrote the reminder. */
  reviewId: string;
  /** The step whose call carried it. */
  stepId: string;
  /** Exactly what was inserted, frame included. */
  text: string;
  /** A hash of the history before it; null where the client itself keeps the reminder. */
  historyHash: null | string;
  /** A hash of that history and the reply that followed. */
  replyHash: null | string;
  /** How it was inserted: stay, once, hook or api. */
  placement: string;
  /** Whether the reminder is a check's objection. Its reviewId is then a checkId. */
  objection: boolean;
}

/** A reminder will never be delivered. */
export interface ReminderExpired {
  type: "ReminderExpired";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The review that wrote the reminder. */
  reviewId: string;
  /** Why, such as superseded, stale, ended or shadow. */
  reason: string;
  /** Whether the reminder is a check's objection. Its reviewId is then a checkId. */
  objection: boolean;
}

/** What a gateway may act on: the live generation's answer to an ActionProposed. It never holds the status or suppressed text. */
export interface CheckAnswered {
  type: "CheckAnswered";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The proposal's checkId. */
  checkId: string;
  /** The step of the proposal. */
  stepId: string;
  /** How the check ended. */
  outcome: shared.CheckOutcome;
  /** The text for the agent, when the outcome is objected. It names the withheld call. */
  objection: null | string;
  /** The owner of the run; nobody else may read the objection. */
  owner: null | string;
}

/** What a gateway may act on: a verdict of the live generation on a live run. It never holds the status or suppressed text. */
export interface VerdictIssued {
  type: "VerdictIssued";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The review, and the id of its reminder. */
  reviewId: string;
  /** The steps that it covers, oldest first. */
  stepIds: string[];
  /** The outcome. */
  verdict: shared.Verdict;
  /** The text for the agent, when the verdict is reminded. */
  reminder: null | string;
  /** The owner of the run; nobody else may read the reminder. */
  owner: null | string;
}

/** A reply that is to be checked before the agent acts on it. It is not the step's action: a StepActed follows. */
export interface ActionProposed {
  type: "ActionProposed";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The step that it answers. */
  stepId: string;
  /** Unique across runs, and equal for repeats of this event. It also names the check and its objection. */
  checkId: string;
  /** Why it is checked. */
  kind: shared.ProposalKind;
  /** What the model said. */
  text: string;
  /** Its reasoning text, where the provider shows it. */
  reasoning: null | string;
  /** All the calls of the reply, in order, including those that only read. */
  toolCalls: shared.ToolCall[];
  /** The definitions of the tools that it calls, where they are known. */
  tools: shared.ToolDefinition[];
  /** When the reply is released if no answer has come; null if it is not held, as in shadow mode. */
  heldUntil: null | number;
  /** The enforced lesson for which the gateway has withheld the reply by itself, without waiting for a check. */
  enforcedLessonId: null | string;
  /** What the gateway says against the reply in that case. The check records it as its objection. */
  enforcedObjection: null | string;
}

/** The run that this one forked from is forgotten. Consumers drop this run's task and policy, and its mutations whose actor is fork. */
export interface CopiesForgotten {
  type: "CopiesForgotten";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
}

/** An operator asks for an entry in the run's live bank. The coach applies it between reviews. */
export interface EntryAddRequested {
  type: "EntryAddRequested";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** Unique for each command, so that a repeat is applied once. */
  commandId: string;
  /** The section that it goes in. */
  kind: shared.EntryKind;
  /** Its text. */
  content: string;
  /** The name of the console token that asked for it; null if there was none. */
  operator: null | string;
}

/** An operator asks to remove an entry from the run's live bank. The coach applies it between reviews. */
export interface EntryDeleteRequested {
  type: "EntryDeleteRequested";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** Unique for each command, so that a repeat is applied once. */
  commandId: string;
  /** The entry. */
  entryId: string;
  /** The name of the console token that asked for it; null if there was none. */
  operator: null | string;
}

/** An operator switched the fleet, or the runs with one label, between on, shadow and off. */
export interface ModeSwitched {
  type: "ModeSwitched";
  /** Always "onbook:fleet", which keeps all switches in one order. It names no run. */
  runId: string;
  /** When it happened. */
  at: number;
  /** KEY=VALUE; null for the whole fleet. */
  label: null | string;
  /** The new mode; null removes the switch. */
  mode: null | shared.Mode;
  /** The team whose runs it applies to; null for every team's. */
  team: null | string;
  /** The name of the console token that asked for it; null if there was none. */
  operator: null | string;
}

/** How well a run did. It may come after the end; the last one counts. */
export interface OutcomeReported {
  type: "OutcomeReported";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The score: 1 for a pass and 0 for a fail, or anything between. */
  reward: number;
  /** Who judged it. */
  source: null | string;
  /** The task that was judged, for runs that started without a task key. */
  taskKey: null | string;
  /** Labels to add to the run, such as its domain. */
  labels: Record<string, string>;
}

/** What came of a proposal. It is published before the step's StepActed. */
export interface ProposalResolved {
  type: "ProposalResolved";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The step of the proposal. */
  stepId: string;
  /** The proposal's checkId. */
  checkId: string;
  /** What the agent got. */
  resolution: shared.Resolution;
  /** The check's outcome if that decided it; otherwise why not, such as deadline, outage, shadow, abandoned, redo-failed or provider-acted. */
  reason: string;
  /** After a redo, whether the second reply gave up or altered what was proposed; null otherwise. */
  changed: null | boolean;
  /** How long the reply waited for the check. A redo's own time is in its StepActed. */
  heldMs: number;
  /** The tokens of the provider call whose reply the agent did not get. No StepActed counts them. */
  usage: null | shared.Usage;
  /** The cost of that call in US dollars; null when there was none or it is unknown. */
  costUsd: null | number;
  /** The model that wrote the reply which was not passed on. */
  model: null | string;
}

/** An operator judged a reminder. The last rating counts. */
export interface ReminderRated {
  type: "ReminderRated";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The review that wrote it. */
  reviewId: string;
  /** Whether it was worth saying. */
  helpful: boolean;
  /** Why. */
  comment: null | string;
  /** The name of the console token that asked for it; null if there was none. */
  operator: null | string;
}

/** An operator asks for the run's steps to be reviewed again, into a generation that reaches no agent. */
export interface ReplayRequested {
  type: "ReplayRequested";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The name of the new generation; never "live". */
  generation: string;
  /** A JSON object of the memory settings that differ from the coach's own. */
  settings: string;
  /** The name of the console token that asked for it; null if there was none. */
  operator: null | string;
}

/** A run is over. A later step opens it again. */
export interface RunEnded {
  type: "RunEnded";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** Why, such as finished or idle. */
  reason: string;
}

/** An operator or a retention removed a run. Consumers drop what they hold of it and ignore its later events. */
export interface RunForgotten {
  type: "RunForgotten";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The name of the console token that asked for it; null if there was none. */
  operator: null | string;
  /** Whether a retention removed it. Its id may be used again once this record has left the log. */
  expired: boolean;
}

/** An operator stops or resumes reminders for one run. Its bank is still kept. */
export interface RunMuted {
  type: "RunMuted";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** True to stop reminders, false to resume them. */
  muted: boolean;
  /** The name of the console token that asked for it; null if there was none. */
  operator: null | string;
}

/** An operator undid the run's stop. */
export interface RunResumed {
  type: "RunResumed";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The steps of the run and its sub-agents so far. Caps count from here. */
  usedSteps: number;
  /** Likewise, their cost in US dollars. */
  usedUsd: number;
  /** The name of the console token that asked for it; null if there was none. */
  operator: null | string;
}

/** An agent began a task. The first one of a run counts; later ones only add labels. */
export interface RunStarted {
  type: "RunStarted";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** What the agent was asked to do. */
  task: string;
  /** The agent's standing instructions, usually its system prompt. */
  policy: null | string;
  /** How the run reached the log. */
  origin: shared.Origin;
  /** team:NAME for a team's token, or else a fingerprint of the token that opened the run. */
  owner: null | string;
  /** Free labels, such as team or agent. */
  labels: Record<string, string>;
  /** Equal for runs of the same task, so that their outcomes can be paired. */
  taskKey: null | string;
  /** The run that started this one as a sub-agent. */
  parentRunId: null | string;
  /** Where it branched off; a fork starts with a copy of that bank. */
  forkedFrom: null | shared.ForkPoint;
}

/** An operator or a cap stopped the run. Gateways refuse its calls, and its sub-agents'. */
export interface RunStopped {
  type: "RunStopped";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** Why, as the agent is told. */
  reason: null | string;
  /** The name of the console token that asked for it; null if there was none. */
  operator: null | string;
}

/** The agent's model answered. A step that was retried has several; the last without an error counts. */
export interface StepActed {
  type: "StepActed";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The step that it answers. */
  stepId: string;
  /** Unique within the run for each attempt. */
  actionId: string;
  /** What the model said. */
  text: string;
  /** Its reasoning text, where the provider shows it. */
  reasoning: null | string;
  /** The tools that it called, in order. */
  toolCalls: shared.ToolCall[];
  /** The model that answered. */
  model: null | string;
  /** The provider's id for the reply. */
  replyId: null | string;
  /** Its tokens. */
  usage: null | shared.Usage;
  /** Its cost in US dollars; null when unknown. */
  costUsd: null | number;
  /** How long the provider took. */
  latencyMs: null | number;
  /** Why the model stopped, in its own words. */
  stopReason: null | string;
  /** Why the attempt failed; null when it did not. */
  error: null | string;
}

/** An agent is about to call its model. This is what triggers a review. */
export interface StepObserved {
  type: "StepObserved";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** Unique within the run, and equal for repeats of the step. */
  stepId: string;
  /** The step before it; null for the first. */
  previousStepId: null | string;
  /** What is new since the last action. */
  observation: shared.ObservationPart[];
  /** The model that the agent asked for. */
  model: null | string;
  /** Whether the agent replaced its history with a summary just before this step. */
  compaction: boolean;
  /** Whether it comes from a recording. No agent waits for it, so it is reviewed as backlog. */
  imported: boolean;
  /** The W3C trace context that the agent sent with the step, if any. */
  traceparent: null | string;
  /** The agent's standing instructions from this step on, as after a handoff. Null if they have not changed. */
  policy: null | string;
}

/** A team lists a token, so the runs that it opened as a plain token are now that team's. */
export interface TokenAssigned {
  type: "TokenAssigned";
  /** Always "onbook:fleet", which keeps all assignments in one order. It names no run. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The token's fingerprint, as in RunStarted. */
  owner: string;
  /** The team's name. */
  team: string;
}

/** An operator made a lesson active: one that was proposed, or one that was retired before this and still has its text. */
export interface LessonApproved {
  type: "LessonApproved";
  /** The same as lessonId, as the key of the record. It names no run. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The lesson's id: L and ten hexadecimal digits. */
  lessonId: string;
  /** The name of the console token that asked for it; null if there was none. */
  operator: null | string;
}

/** More steps bear a lesson out. */
export interface LessonEvidenceAdded {
  type: "LessonEvidenceAdded";
  /** The same as lessonId, as the key of the record. It names no run. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The lesson's id: L and ten hexadecimal digits. */
  lessonId: string;
  /** The steps. Those that the lesson has, or has had withdrawn, change nothing. */
  evidence: shared.LessonEvidence[];
}

/** Runs that a lesson rests on were forgotten. */
export interface LessonEvidenceWithdrawn {
  type: "LessonEvidenceWithdrawn";
  /** The same as lessonId, as the key of the record. It names no run. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The lesson's id: L and ten hexadecimal digits. */
  lessonId: string;
  /** The runs. */
  runIds: string[];
}

/** A new lesson. If the lesson exists, this changes nothing, unless it was retired as stale or withdrawn and has newer evidence. */
export interface LessonProposed {
  type: "LessonProposed";
  /** The same as lessonId, as the key of the record. It names no run. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The lesson's id: L and ten hexadecimal digits. */
  lessonId: string;
  /** The advice, in a sentence or two. */
  content: string;
  /** Who made it. */
  source: shared.LessonSource;
  /** The team whose runs it reaches; null for runs that belong to no team. */
  team: null | string;
  /** The fingerprint of the plain token whose runs taught it. It reaches only that token's runs, and those of a team that lists the token. */
  owner: null | string;
  /** When it applies. */
  when: shared.LessonWhen;
  /** It reaches only runs that have all of these labels. */
  labels: Record<string, string>;
  /** It reaches only this kind of agent; null for any kind. */
  agentKind: null | string;
  /** The command or call that it advises, normalised; null if it names none. */
  remedy: null | string;
  /** Whether a call that matches `when` is refused, whatever the model insists on. */
  enforce: boolean;
  /** The steps that it rests on. */
  evidence: shared.LessonEvidence[];
  /** Whether it is active at once: it was written, or --lessons is auto. */
  active: boolean;
  /** The name of the console token that asked for it; null if there was none. */
  operator: null | string;
}

/** A lesson no longer reaches any run. */
export interface LessonRetired {
  type: "LessonRetired";
  /** The same as lessonId, as the key of the record. It names no run. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The lesson's id: L and ten hexadecimal digits. */
  lessonId: string;
  /** Why. */
  reason: shared.RetirementReason;
  /** A line for people, such as the counts that decided it. It holds no text of a run. */
  detail: null | string;
  /** The id of the lesson that takes its place, if it was merged. */
  mergedInto: null | string;
  /** The name of the console token that asked for it; null if there was none. */
  operator: null | string;
}

/** An operator let a lesson reach any kind of agent. It still never leaves its team. */
export interface LessonWidened {
  type: "LessonWidened";
  /** The same as lessonId, as the key of the record. It names no run. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The lesson's id: L and ten hexadecimal digits. */
  lessonId: string;
  /** The name of the console token that asked for it; null if there was none. */
  operator: null | string;
}

/** An entry was removed from the bank. */
export interface EntryDeleted {
  type: "EntryDeleted";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The set of banks that it belongs to; "live" feeds agents. */
  generation: string;
  /** Its place among the run's mutations in this generation, from 1 and without gaps. */
  sequence: number;
  /** The number of the newest step when it was made. */
  step: number;
  /** Who made it. */
  actor: shared.Actor;
  /** The review or command that made it, or the run that a fork copied. */
  causeId: string;
  /** The entry. */
  entryId: string;
}

/** A requirement or fact was added to the bank. */
export interface KnowledgeSaved {
  type: "KnowledgeSaved";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The set of banks that it belongs to; "live" feeds agents. */
  generation: string;
  /** Its place among the run's mutations in this generation, from 1 and without gaps. */
  sequence: number;
  /** The number of the newest step when it was made. */
  step: number;
  /** Who made it. */
  actor: shared.Actor;
  /** The review or command that made it, or the run that a fork copied. */
  causeId: string;
  /** An opaque id, unique within the bank. */
  entryId: string;
  /** Its text. */
  content: string;
  /** The numbers of the steps that it rests on. */
  cites: number[];
  /** How it is known. */
  basis: shared.Basis;
}

/** Something that was tried, and what came of it, was added to the bank. */
export interface ProcedureSaved {
  type: "ProcedureSaved";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The set of banks that it belongs to; "live" feeds agents. */
  generation: string;
  /** Its place among the run's mutations in this generation, from 1 and without gaps. */
  sequence: number;
  /** The number of the newest step when it was made. */
  step: number;
  /** Who made it. */
  actor: shared.Actor;
  /** The review or command that made it, or the run that a fork copied. */
  causeId: string;
  /** An opaque id, unique within the bank. */
  entryId: string;
  /** Its text. */
  content: string;
  /** The numbers of the steps that it rests on. */
  cites: number[];
  /** How it is known. */
  basis: shared.Basis;
}

/** The private status was replaced. It is never shown to the agent. */
export interface StatusUpdated {
  type: "StatusUpdated";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The set of banks that it belongs to; "live" feeds agents. */
  generation: string;
  /** Its place among the run's mutations in this generation, from 1 and without gaps. */
  sequence: number;
  /** The number of the newest step when it was made. */
  step: number;
  /** Who made it. */
  actor: shared.Actor;
  /** The review or command that made it, or the run that a fork copied. */
  causeId: string;
  /** The new status. */
  content: string;
}

/** The check of one proposal. Each proposal has exactly one in a generation. It is no review, and covers no step. */
export interface CheckCompleted {
  type: "CheckCompleted";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The proposal's checkId. For an import or a replay, whose actions were never proposed, the coach makes one. */
  checkId: string;
  /** The set of banks that it belongs to; "live" feeds agents. */
  generation: string;
  /** The step of the proposal. */
  stepId: string;
  /** The number of that step; 0 if the step is not in the log. */
  step: number;
  /** Why the reply was checked. */
  kind: shared.ProposalKind;
  /** How it ended. */
  outcome: shared.CheckOutcome;
  /** Why it was suppressed, skipped or failed. */
  reason: null | string;
  /** The same as a fixed word, as on a review. */
  reasonCode: null | string;
  /** The text for the agent, whether it was passed on or suppressed. */
  objection: null | string;
  /** The ids of the entries and lessons that the objection rests on. A lesson's id begins with L. */
  cites: string[];
  /** The settings that it ran under, such as memoryModel, preset and arm. */
  settings: Record<string, string>;
  /** Its calls to the memory model. */
  calls: shared.ModelCall[];
  /** Their cost in US dollars; null when unknown. */
  costUsd: null | number;
  /** How long the check took. */
  latencyMs: number;
  /** The team that opened the run, and whose budget this counts against. */
  team: null | string;
  /** The ids of the lessons that the memory agent was shown. */
  lessonsSeen: string[];
}

/** One section of a run's digest. It replaces the earlier sections whose steps lie within its own. */
export interface DigestWritten {
  type: "DigestWritten";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The set of banks that it belongs to; "live" feeds agents. */
  generation: string;
  /** 1 if it was written from steps, and higher if from the sections of the layer below. */
  layer: number;
  /** The number of the first step that it compresses. */
  firstStep: number;
  /** The number of the last step that it compresses. */
  lastStep: number;
  /** Its text; empty if its steps are no longer on record. */
  content: string;
  /** The last step whose review had begun. Only later reviews can be shown it. */
  step: number;
  /** Why its text is an extract and not the model's. */
  reason: null | string;
  /** Its calls to the memory model. */
  calls: shared.ModelCall[];
  /** Their cost in US dollars; null when unknown. */
  costUsd: null | number;
  /** How long it took to write. */
  latencyMs: number;
  /** The team that opened the run, and whose budget this counts against. */
  team: null | string;
}

/** The memory model was asked what a run teaches. The lessons themselves are on memory.lessons. */
export interface LessonsDrawn {
  type: "LessonsDrawn";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** The set of banks whose spending it counts in; always "live". */
  generation: string;
  /** What it was shown: "outcomes", this run and a passing one of its task; an "objection"; or a "rating". */
  kind: string;
  /** A hash of the task, or the id of the check or of the rated review. */
  subject: string;
  /** The lessons that it proposed, or added evidence to. */
  lessonIds: string[];
  /** Why each of its other texts did not become a lesson. */
  refusals: string[];
  /** Why the reply was of no use, if so. */
  reason: null | string;
  /** Its calls to the memory model, without their replies. */
  calls: shared.ModelCall[];
  /** Their cost in US dollars; null when unknown. */
  costUsd: null | number;
  /** How long the model took. */
  latencyMs: number;
  /** The team that opened the run, and whose budget this counts against. */
  team: null | string;
}

/** The verdict on one or more steps. Each step is covered by exactly one in a generation. */
export interface ReviewCompleted {
  type: "ReviewCompleted";
  /** The run that this belongs to, and the key of the record. */
  runId: string;
  /** When it happened. */
  at: number;
  /** Unique across runs and generations. It is also the id of the reminder, if there is one. */
  reviewId: string;
  /** The set of banks that it belongs to; "live" feeds agents. */
  generation: string;
  /** The number of the first step that it covers. */
  firstStep: number;
  /** The number of the last step that it covers. */
  lastStep: number;
  /** The last step that the memory agent has read so far. It stays behind after a skipped or failed review. */
  readThrough: number;
  /** The offset in agent.steps of the last step that it covers. */
  inputOffset: number;
  /** The sequence number of the run's last mutation once this review has landed. */
  sequence: number;
  /** What prompted it, such as first, interval or failure; none when nothing did. */
  trigger: string;
  /** Its outcome. */
  verdict: shared.Verdict;
  /** Why it was suppressed, skipped or failed. */
  reason: null | string;
  /** The reminder, whether it was passed on or suppressed. */
  reminder: null | string;
  /** The ids of the entries and lessons that the reminder rests on. A lesson's id begins with L, and step:7 is a step that was looked up. */
  cites: string[];
  /** Why each edit that could not be applied was refused. */
  rejectedEdits: string[];
  /** The settings that it ran under, such as memoryModel, preset, arm and promptVersion. */
  settings: Record<string, string>;
  /** Its calls to the memory model. */
  calls: shared.ModelCall[];
  /** Their cost in US dollars; null when unknown. */
  costUsd: null | number;
  /** How long the review took. */
  latencyMs: number;
  /** Why it was skipped or failed, as a code such as no-cue or key-refused. Null in records of 0.1.0. More codes may come. */
  reasonCode: null | string;
  /** The team that opened the run, and whose budget this counts against. */
  team: null | string;
  /** The ids of the lessons that the memory agent was shown. */
  lessonsSeen: string[];
  /** What the memory agent looked up in the run's earlier steps, in order. */
  lookUps: shared.LookUp[];
}

/** A consumer could not use a record and moved on. */
export interface RecordRefused {
  type: "RecordRefused";
  /** The key of the refused record where that is a usable run id, else "onbook:unknown". */
  runId: string;
  /** When it happened. */
  at: number;
  /** The topic that it came from, without the prefix. */
  topic: string;
  /** Its partition. */
  partition: number;
  /** Its offset. */
  offset: number;
  /** Who refused it. */
  consumer: string;
  /** Why. */
  reason: string;
  /** Its original key. */
  key: null | Uint8Array;
  /** Its original value, cut only if it would not fit in this topic. */
  value: null | Uint8Array;
  /** The length of the original value in bytes. */
  size: number;
}

/** The events of each topic. */
export interface TopicEvents {
  "agent.deliveries": ReminderDelivered | ReminderExpired;
  "agent.reminders": CheckAnswered | VerdictIssued;
  "agent.steps": ActionProposed | CopiesForgotten | EntryAddRequested | EntryDeleteRequested | ModeSwitched | OutcomeReported | ProposalResolved | ReminderRated | ReplayRequested | RunEnded | RunForgotten | RunMuted | RunResumed | RunStarted | RunStopped | StepActed | StepObserved | TokenAssigned;
  "memory.lessons": LessonApproved | LessonEvidenceAdded | LessonEvidenceWithdrawn | LessonProposed | LessonRetired | LessonWidened;
  "memory.mutations": EntryDeleted | KnowledgeSaved | ProcedureSaved | StatusUpdated;
  "memory.reviews": CheckCompleted | DigestWritten | LessonsDrawn | ReviewCompleted;
  "onbook.dead-letters": RecordRefused;
}
