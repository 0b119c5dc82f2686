import type { ObservationPart } from "@onbook/schemas";
import { cut, oneLine } from "@onbook/service";
import type { Method } from "../method.ts";
import type { Action, RunInfo, Step } from "../run.ts";
import { commandOf, commandsOf, spelled } from "../steps/commands.ts";
import { denoise } from "../steps/noise.ts";
import { withoutProgress } from "../steps/progress.ts";
import { outputOf, type Turn, turnsOf } from "../steps/turn.ts";
import { gistOf } from "../steps/window.ts";
import { element, framed } from "./frame.ts";

/** The paper's bound on an observation. Much shorter cuts make a model report things as missing. */
export const PIECE_LIMIT = 10_000;
/** However many calls and results a step has, together they get the room of this many. */
const PIECES_IN_FULL = 4;
const MOST_PIECES = 64;
const PAPER_CALLS = 5;
const OUTLINE_STEPS = 48;

interface Piece {
  tag: string;
  attributes?: string;
  /** Whether a prompt leaves out its progress lines. A look-up still finds them. */
  mayHaveProgress?: boolean;
  text: string;
}

/** A turn with its noise removed, ready to be cut to any size. */
export interface Passage {
  number: number;
  compaction: boolean;
  pieces: Piece[];
}

export function actionPieces(method: Method, action: Action): Piece[] {
  const calls = action.toolCalls.map((call) => spelled(commandOf(call)));
  const hidden = method.preset === "paper" ? calls.splice(PAPER_CALLS).length : 0;
  return [
    { tag: "reasoning", text: action.reasoning ?? "" },
    { tag: "agent", text: action.text },
    ...calls.map((text) => ({ tag: "call", text })),
    { tag: "call", text: hidden > 0 ? `(and ${hidden} more)` : "" },
  ].filter((piece) => piece.text !== "");
}

function outcome(part: ObservationPart): string {
  return (part.failed ? " failed" : "") + (part.exitCode ? ` exit="${part.exitCode}"` : "");
}

export function passageOf(method: Method, run: RunInfo, turn: Turn): Passage {
  const { step, after } = turn;
  const output = new Set(outputOf(turn));
  const commands = commandsOf(after);
  const typed = commands.map((command) => command.text).join("\n");
  const isShell = commands.length === 0 || commands.some(({ shell }) => shell);
  const seen = step.observation
    // The task is already in the prompt.
    .filter((part) => !(step.number === 1 && run.task.includes(part.text.trim())))
    .map((part) => ({
      tag: output.has(part) ? "tool" : part.speaker,
      attributes: outcome(part),
      mayHaveProgress: method.preset === "lean" && output.has(part) && isShell,
      text: method.preset === "lean" && output.has(part) ? denoise(part.text, typed) : part.text,
    }));
  const pieces = [...(after ? actionPieces(method, after) : []), ...seen];
  return { number: step.number, compaction: step.compaction, pieces };
}

function withoutMiddle(pieces: Piece[]): Piece[] {
  const missing = pieces.length - MOST_PIECES;
  if (missing <= 0) return pieces;
  const mark = { tag: "system", text: `[… ${missing} calls and results cut …]` };
  return pieces.toSpliced(MOST_PIECES / 2, missing, mark);
}

/** The longest that any piece may be for all to fit in `room`. Short pieces leave their share to the long. */
function fairShare(pieces: Piece[], room: number): number {
  const lengths = pieces.map((piece) => piece.text.length).sort((a, b) => a - b);
  let left = room;
  for (const [index, length] of lengths.entries()) {
    const share = left / (lengths.length - index);
    if (length > share) return Math.floor(share);
    left -= length;
  }
  return room;
}

/** The pieces cut to at most `limit` characters each, and about `room` together. */
export function fitPieces(pieces: Piece[], limit: number, room: number): Piece[] {
  const shown = withoutMiddle(pieces);
  const each = Math.max(80, Math.min(limit, fairShare(shown, room)));
  return shown.map((piece) => ({ ...piece, text: cut(piece.text, each) }));
}

export function renderPieces(pieces: Piece[], limit: number): string {
  const brief = pieces.map((piece) =>
    piece.mayHaveProgress ? { ...piece, text: withoutProgress(piece.text) } : piece,
  );
  return fitPieces(brief, limit, limit * PIECES_IN_FULL)
    .map((piece) => framed(piece.tag, piece.text, piece.attributes))
    .join("\n");
}

export function renderPassage({ number, compaction, pieces }: Passage, limit: number): string {
  return element("step", renderPieces(pieces, limit), ` n="${number}"${compaction ? " compacted" : ""}`);
}

export function outlineLine({ step, after }: Turn): string {
  const did = commandsOf(after).map(spelled).join("; ") || after?.text || "";
  const failure = step.observation.find((part) => part.failed);
  const saw = failure
    ? `FAILED ${failure.text}`
    : step.observation.map((part) => `${part.speaker}: ${part.text}`).join("; ");
  return `${step.number}. ${oneLine(did, 110)} => ${oneLine(saw, 110)}`;
}

/** A line for each of the latest steps before `first`, within `limit` characters. Empty if there are none. */
export function renderOutline(steps: Step[], first: number, limit: number): string {
  const from = Math.max(2, first - OUTLINE_STEPS);
  const gists = steps.filter((step) => step.number >= from - 1 && step.number < first).map(gistOf);
  const kept: string[] = [];
  let left = limit;
  for (const line of turnsOf(gists, from).map(outlineLine).reverse()) {
    left -= line.length + 1;
    if (left < 0) break;
    kept.unshift(line);
  }
  return kept.length > 0 ? framed("outline", kept.join("\n")) : "";
}
