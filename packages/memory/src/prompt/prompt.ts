import { cut, oneLine } from "@onbook/service";
import type { View } from "../agent.ts";
import type { Proposal } from "../checks/proposal.ts";
import { shownSections } from "../digest/sections.ts";
import { renderLessons } from "../lessons/prompt.ts";
import type { Method } from "../method.ts";
import { oncePerObject } from "../once.ts";
import type { Phase } from "../settings.ts";
import { turnsOf } from "../steps/turn.ts";
import { firstNeeded, lastStep, policyInForce, windowStart } from "../steps/window.ts";
import { bankRoom, consolidation, renderBank } from "./bank.ts";
import { bankForCheck, checkSections } from "./check.ts";
import { compactionNotice } from "./compaction.ts";
import { renderSection } from "./digest.ts";
import { framed } from "./frame.ts";
import { checkOpening, phasesOf, systemPrompt } from "./instructions.ts";
import { renderLookUps } from "./look-ups.ts";
import { type Passage, PIECE_LIMIT, passageOf, renderOutline, renderPassage } from "./steps.ts";
import { tokensIn } from "./tokens.ts";
import { type Tool, toolsFor } from "./tools.ts";

export interface Block {
  text: string;
  /** Whether the provider is asked to cache the prompt up to here. */
  breakpoint?: boolean;
}

/** One call to the memory model, in no provider's form. */
export interface Prompt {
  phase: Phase | "digest" | "draw";
  tools: Tool[];
  system: Block;
  blocks: Block[];
  /** An estimate of its input. */
  tokens: number;
  replyTokens: number;
}

/** For the calls of one review together, thinking included. */
const REPLY_TOKENS = 8192;
const TASK_LIMIT = 30_000;
const POLICY_LIMIT = 30_000;
const OUTLINE_LIMIT = 6000;
/** What a chat template adds around messages and tools. */
const TEMPLATE_TOKENS = 100;
/** Anthropic refuses a request with more. */
const MOST_BREAKPOINTS = 4;
const SHRINK = 0.7;
/** Below this share of their size, steps are cut past use, and it is better to show fewer. */
const SMALLEST_SCALE = 0.03;

const ASK: Record<Phase, string> = {
  review: "Give your verdict, then your edits.",
  edit: "Bring the bank up to date.",
  decide: "The bank is up to date. Give your verdict.",
  advise: "Give your verdict.",
  check: "Give your notes, then your verdict on the proposal.",
};

interface Draft {
  method: Method;
  view: View;
  phase: Phase;
  /** Set for a check. */
  proposal: Proposal | undefined;
  passages: Passage[];
  /** The share of its usual room that each part gets. */
  scale: number;
}

const scaled = ({ scale }: Draft, limit: number): number => Math.floor(limit * scale);
/** The task and the bank are what a reminder is made of, so they give way last. */
const spared = ({ scale }: Draft, limit: number): number => Math.floor(limit * Math.min(1, scale * 4));
const windowOf = (draft: Draft): string[] =>
  draft.passages.map((passage) => renderPassage(passage, scaled(draft, PIECE_LIMIT)));
const taskOf = (draft: Draft): string => framed("task", cut(draft.view.run.task, spared(draft, TASK_LIMIT)));

/** Each section is a block, so that the cache still holds the others when one is added. */
function digestOf({ method, view, phase, scale }: Draft): Block[] {
  if (method.digest === "off") return [];
  const first = windowStart(method, lastStep(view), view.read);
  return shownSections(method, view.digest ?? [], first).map((section, index, all) => ({
    text: renderSection(section, Math.min(1, scale * 2)),
    breakpoint: phase !== "decide" && index === all.length - 1,
  }));
}

function bankOf(draft: Draft, window: string[]): string {
  const { method, view, phase } = draft;
  if (phase === "advise" || method.arm === "advisor") return "";
  const room = spared(draft, bankRoom(method));
  if (draft.proposal) return bankForCheck(method, view, draft.proposal, room);
  return renderBank(method, view.bank, window.join("\n"), room);
}

/** As published: the bank first, then a window that slides, so nothing can be cached. */
function paperLayout(draft: Draft): Block[] {
  const window = windowOf(draft);
  const ask = `This is step ${lastStep(draft.view)}. ${ASK[draft.phase]}`;
  return [{ text: [bankOf(draft, window), taskOf(draft), ...window, ask].filter(Boolean).join("\n\n") }];
}

function closing(draft: Draft, window: string[]): string {
  const { method, view, phase, proposal, passages, scale } = draft;
  const edits = phase === "review" || phase === "edit";
  const last = lastStep(view);
  const fresh = view.read + 1 < last ? `Steps ${view.read + 1} to ${last} are` : `Step ${last} is`;
  const sent = view.reminders
    .slice(-3)
    .map(({ step, text }) => `${step}. ${oneLine(text, Math.max(60, scaled(draft, 200)))}`);
  return [
    bankOf(draft, window),
    phase !== "edit" && sent.length > 0 && `Already said to the agent:\n${framed("sent", sent.join("\n"))}`,
    renderLessons(view.lessons ?? [], phase, Math.min(1, scale * 4)),
    edits && consolidation(method, view.bank),
    phase !== "edit" && !proposal && compactionNotice(view),
    renderLookUps(view.lookUps ?? [], phase, Math.min(1, scale * 2)),
    ...(proposal ? checkSections(method, view, proposal, { first: passages[0]?.number ?? last, scale }) : []),
    proposal ? ASK.check : `${fresh} new. ${ASK[phase]}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** What changes least comes first, and each step is a block, so that a review pays only for what is new. */
function leanLayout(draft: Draft): Block[] {
  const { method, view, passages, phase } = draft;
  const policy = policyInForce(view);
  const last = lastStep(view);
  const window = windowOf(draft);
  const first = passages[0]?.number ?? last;
  // A write costs more than plain input, so it is only made if the next review can still read it.
  const lasting = phase !== "decide" && windowStart(method, last + nextGap(method), last) === first;
  const cached = windowStart(method, view.read, view.read - 1) === first;
  const standing = policy ? `${framed("policy", cut(policy, scaled(draft, POLICY_LIMIT)))}\n\n` : "";
  return [
    { text: standing + taskOf(draft), breakpoint: phase !== "decide" },
    ...digestOf(draft),
    { text: renderOutline(view.steps, first, scaled(draft, OUTLINE_LIMIT)) },
    ...passages.map(({ number }, index) => ({
      text: window[index] ?? "",
      breakpoint: (lasting && number === last) || (cached && phase !== "decide" && number === view.read),
    })),
    { text: closing(draft, window) },
  ].filter((block) => block.text !== "");
}

/** How soon the next review is likely to come. A cue can come at any step. */
const nextGap = (method: Method): number => (method.trigger === "interval" ? method.every : 1);

/**
 * The prompt of one phase, fitted to the model's context. It depends on nothing but its arguments.
 * Thousands wait for their answers at once, so it lets go of its blocks when they are read, and can write them again.
 */
export function promptFor(method: Method, view: View, phase: Phase, proposal?: Proposal): Prompt {
  const { blocks, ...rest } = fitted(method, view, phase, proposal);
  const unread = [blocks];
  return {
    ...rest,
    get blocks() {
      return unread.pop() ?? fitted(method, view, phase, proposal).blocks;
    },
  };
}

type Opening = Pick<Prompt, "tools" | "system" | "tokens">;
const openings = oncePerObject((_method: Method) => new Map<Phase, Opening>());

/** The instructions and the tools, which all of a method's prompts in one phase share. */
function openingOf(method: Method, phase: Phase): Opening {
  const known = openings(method).get(phase);
  if (known) return known;
  const tools = toolsFor(method, phase);
  const system = { text: systemPrompt(method, phase), breakpoint: method.preset === "lean" };
  const tokens = TEMPLATE_TOKENS + tokensIn(system.text) + tokensIn(JSON.stringify(tools));
  openings(method).set(phase, { tools, system, tokens });
  return { tools, system, tokens };
}

function fitted(method: Method, view: View, phase: Phase, proposal: Proposal | undefined): Prompt {
  const {
    tools,
    system,
    tokens: fixed,
  } = openingOf(method, phase === "check" ? checkOpening(method) : phase);
  const replyTokens = Math.min(REPLY_TOKENS / phasesOf(method).length, Math.floor(method.contextTokens / 8));
  const first = windowStart(method, lastStep(view), view.read);
  const passages = turnsOf(view.steps, first)
    .map((turn) => passageOf(method, view.run, turn))
    .filter((passage) => passage.number > 1 || passage.pieces.length > 0 || method.preset === "lean");
  const draft: Draft = { method, view, phase, proposal, passages, scale: 1 };
  for (;;) {
    const blocks = method.preset === "paper" && !proposal ? paperLayout(draft) : leanLayout(draft);
    const tokens = blocks.reduce((sum, block) => sum + tokensIn(block.text), fixed);
    // With a digest, one breakpoint is too many. The task's covers the instructions too.
    const breakpoint =
      system.breakpoint && blocks.filter((block) => block.breakpoint).length < MOST_BREAKPOINTS;
    const prompt = { phase, tools, system: { ...system, breakpoint }, blocks, tokens, replyTokens };
    if (tokens + replyTokens <= method.contextTokens) return prompt;
    // Steps that were only kept for the cache's sake go before anything is cut.
    const needed = draft.passages.filter(
      ({ number }) => number >= firstNeeded(method, lastStep(view), view.read),
    );
    if (needed.length < draft.passages.length) draft.passages = needed;
    else if (draft.scale > SMALLEST_SCALE) draft.scale *= SHRINK;
    else if (draft.passages.length > 1)
      draft.passages = draft.passages.slice(Math.ceil(draft.passages.length / 8));
    else if (draft.scale > SMALLEST_SCALE / 100) draft.scale *= SHRINK;
    else return prompt;
  }
}

export function userText(prompt: Prompt): string {
  return prompt.blocks.map((block) => block.text).join("\n\n");
}
