// Generated from schemas/avro by `pnpm generate`. Do not edit.
import type * as shared from "./shared.ts";

export interface Drafts {
  Excerpt: {
    step: number;
    kind: string;
    text: string;
  };
  ForkPoint: {
    runId: string;
    stepId?: null | string;
  };
  LessonEvidence: {
    runId: string;
    stepId?: null | string;
    taskHash: string;
    at: number;
  };
  LessonWhen: {
    tool?: null | string;
    arguments?: null | string;
    failure?: null | string;
  };
  LookUp: {
    call: number;
    query?: string;
    step?: null | number;
    excerpts?: Drafts["Excerpt"][];
    note?: null | string;
  };
  ModelCall: {
    phase: string;
    model: string;
    reply?: string;
    stopReason?: null | string;
    usage?: null | Drafts["Usage"];
    latencyMs?: number;
    error?: null | string;
  };
  ObservationPart: {
    speaker?: shared.Speaker;
    text: string;
    toolCallId?: null | string;
    failed?: boolean;
    exitCode?: null | number;
  };
  ToolCall: {
    id: string;
    name: string;
    arguments?: string;
  };
  ToolDefinition: {
    name: string;
    description?: string;
    parameters?: string;
    readOnly?: null | boolean;
  };
  Usage: {
    inputTokens?: number;
    outputTokens?: number;
    cacheReadTokens?: number;
    cacheWriteTokens?: number;
  };
  ReminderDelivered: {
    runId: string;
    at: number;
    reviewId: string;
    stepId: string;
    text: string;
    historyHash?: null | string;
    replyHash?: null | string;
    placement?: string;
    objection?: boolean;
  };
  ReminderExpired: {
    runId: string;
    at: number;
    reviewId: string;
    reason: string;
    objection?: boolean;
  };
  CheckAnswered: {
    runId: string;
    at: number;
    checkId: string;
    stepId: string;
    outcome: shared.CheckOutcome;
    objection?: null | string;
    owner?: null | string;
  };
  VerdictIssued: {
    runId: string;
    at: number;
    reviewId: string;
    stepIds?: string[];
    verdict: shared.Verdict;
    reminder?: null | string;
    owner?: null | string;
  };
  ActionProposed: {
    runId: string;
    at: number;
    stepId: string;
    checkId: string;
    kind?: shared.ProposalKind;
    text?: string;
    reasoning?: null | string;
    toolCalls?: Drafts["ToolCall"][];
    tools?: Drafts["ToolDefinition"][];
    heldUntil?: null | number;
    enforcedLessonId?: null | string;
    enforcedObjection?: null | string;
  };
  CopiesForgotten: {
    runId: string;
    at: number;
  };
  EntryAddRequested: {
    runId: string;
    at: number;
    commandId: string;
    kind?: shared.EntryKind;
    content: string;
    operator?: null | string;
  };
  EntryDeleteRequested: {
    runId: string;
    at: number;
    commandId: string;
    entryId: string;
    operator?: null | string;
  };
  ModeSwitched: {
    runId: string;
    at: number;
    label?: null | string;
    mode?: null | shared.Mode;
    team?: null | string;
    operator?: null | string;
  };
  OutcomeReported: {
    runId: string;
    at: number;
    reward: number;
    source?: null | string;
    taskKey?: null | string;
    labels?: Record<string, string>;
  };
  ProposalResolved: {
    runId: string;
    at: number;
    stepId: string;
    checkId: string;
    resolution?: shared.Resolution;
    reason: string;
    changed?: null | boolean;
    heldMs?: number;
    usage?: null | Drafts["Usage"];
    costUsd?: null | number;
    model?: null | string;
  };
  ReminderRated: {
    runId: string;
    at: number;
    reviewId: string;
    helpful: boolean;
    comment?: null | string;
    operator?: null | string;
  };
  ReplayRequested: {
    runId: string;
    at: number;
    generation: string;
    settings: string;
    operator?: null | string;
  };
  RunEnded: {
    runId: string;
    at: number;
    reason?: string;
  };
  RunForgotten: {
    runId: string;
    at: number;
    operator?: null | string;
    expired?: boolean;
  };
  RunMuted: {
    runId: string;
    at: number;
    muted?: boolean;
    operator?: null | string;
  };
  RunResumed: {
    runId: string;
    at: number;
    usedSteps?: number;
    usedUsd?: number;
    operator?: null | string;
  };
  RunStarted: {
    runId: string;
    at: number;
    task: string;
    policy?: null | string;
    origin?: shared.Origin;
    owner?: null | string;
    labels?: Record<string, string>;
    taskKey?: null | string;
    parentRunId?: null | string;
    forkedFrom?: null | Drafts["ForkPoint"];
  };
  RunStopped: {
    runId: string;
    at: number;
    reason?: null | string;
    operator?: null | string;
  };
  StepActed: {
    runId: string;
    at: number;
    stepId: string;
    actionId: string;
    text?: string;
    reasoning?: null | string;
    toolCalls?: Drafts["ToolCall"][];
    model?: null | string;
    replyId?: null | string;
    usage?: null | Drafts["Usage"];
    costUsd?: null | number;
    latencyMs?: null | number;
    stopReason?: null | string;
    error?: null | string;
  };
  StepObserved: {
    runId: string;
    at: number;
    stepId: string;
    previousStepId?: null | string;
    observation?: Drafts["ObservationPart"][];
    model?: null | string;
    compaction?: boolean;
    imported?: boolean;
    traceparent?: null | string;
    policy?: null | string;
  };
  TokenAssigned: {
    runId: string;
    at: number;
    owner: string;
    team: string;
  };
  LessonApproved: {
    runId: string;
    at: number;
    lessonId: string;
    operator?: null | string;
  };
  LessonEvidenceAdded: {
    runId: string;
    at: number;
    lessonId: string;
    evidence: Drafts["LessonEvidence"][];
  };
  LessonEvidenceWithdrawn: {
    runId: string;
    at: number;
    lessonId: string;
    runIds: string[];
  };
  LessonProposed: {
    runId: string;
    at: number;
    lessonId: string;
    content: string;
    source: shared.LessonSource;
    team?: null | string;
    owner?: null | string;
    when?: Drafts["LessonWhen"];
    labels?: Record<string, string>;
    agentKind?: null | string;
    remedy?: null | string;
    enforce?: boolean;
    evidence?: Drafts["LessonEvidence"][];
    active?: boolean;
    operator?: null | string;
  };
  LessonRetired: {
    runId: string;
    at: number;
    lessonId: string;
    reason: shared.RetirementReason;
    detail?: null | string;
    mergedInto?: null | string;
    operator?: null | string;
  };
  LessonWidened: {
    runId: string;
    at: number;
    lessonId: string;
    operator?: null | string;
  };
  EntryDeleted: {
    runId: string;
    at: number;
    generation: string;
    sequence: number;
    step: number;
    actor?: shared.Actor;
    causeId: string;
    entryId: string;
  };
  KnowledgeSaved: {
    runId: string;
    at: number;
    generation: string;
    sequence: number;
    step: number;
    actor?: shared.Actor;
    causeId: string;
    entryId: string;
    content: string;
    cites?: number[];
    basis?: shared.Basis;
  };
  ProcedureSaved: {
    runId: string;
    at: number;
    generation: string;
    sequence: number;
    step: number;
    actor?: shared.Actor;
    causeId: string;
    entryId: string;
    content: string;
    cites?: number[];
    basis?: shared.Basis;
  };
  StatusUpdated: {
    runId: string;
    at: number;
    generation: string;
    sequence: number;
    step: number;
    actor?: shared.Actor;
    causeId: string;
    content: string;
  };
  CheckCompleted: {
    runId: string;
    at: number;
    checkId: string;
    generation: string;
    stepId: string;
    step: number;
    kind?: shared.ProposalKind;
    outcome: shared.CheckOutcome;
    reason?: null | string;
    reasonCode?: null | string;
    objection?: null | string;
    cites?: string[];
    settings?: Record<string, string>;
    calls?: Drafts["ModelCall"][];
    costUsd?: null | number;
    latencyMs?: number;
    team?: null | string;
    lessonsSeen?: string[];
  };
  DigestWritten: {
    runId: string;
    at: number;
    generation: string;
    layer: number;
    firstStep: number;
    lastStep: number;
    content: string;
    step: number;
    reason?: null | string;
    calls?: Drafts["ModelCall"][];
    costUsd?: null | number;
    latencyMs?: number;
    team?: null | string;
  };
  LessonsDrawn: {
    runId: string;
    at: number;
    generation?: string;
    kind: string;
    subject: string;
    lessonIds?: string[];
    refusals?: string[];
    reason?: null | string;
    calls?: Drafts["ModelCall"][];
    costUsd?: null | number;
    latencyMs?: number;
    team?: null | string;
  };
  ReviewCompleted: {
    runId: string;
    at: number;
    reviewId: string;
    generation: string;
    firstStep: number;
    lastStep: number;
    readThrough: number;
    inputOffset: number;
    sequence: number;
    trigger: string;
    verdict: shared.Verdict;
    reason?: null | string;
    reminder?: null | string;
    cites?: string[];
    rejectedEdits?: string[];
    settings?: Record<string, string>;
    calls?: Drafts["ModelCall"][];
    costUsd?: null | number;
    latencyMs?: number;
    reasonCode?: null | string;
    team?: null | string;
    lessonsSeen?: string[];
    lookUps?: Drafts["LookUp"][];
  };
  RecordRefused: {
    runId: string;
    at: number;
    topic: string;
    partition: number;
    offset: number;
    consumer: string;
    reason: string;
    key?: null | Uint8Array;
    value?: null | Uint8Array;
    size?: number;
  };
}
