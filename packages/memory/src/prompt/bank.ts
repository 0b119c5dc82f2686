import { cut } from "@onbook/service";
import { type Bank, type Entry, entriesOf } from "../bank.ts";
import type { Method } from "../method.ts";
import { ranked } from "../search.ts";
import { element, framed } from "./frame.ts";

const PAPER_ALL_UP_TO = 50;
const PAPER_TOP = 20;
/** A bank's limit in characters is this many for each entry that it may hold. */
const ENTRY_ALLOWANCE = 300;

const sizeOf = (entries: Entry[]): number => entries.reduce((sum, entry) => sum + entry.content.length, 0);

/** The most characters of a bank that a prompt shows. A bank just past its limit is still shown whole. */
export function bankRoom(method: Method): number {
  return method.preset === "paper" ? 400_000 : method.bankLimit * ENTRY_ALLOWANCE * 1.5;
}

/** What the memory agent is told when its bank has outgrown the limit, or null. */
export function consolidation(method: Method, bank: Bank): string | null {
  const entries = entriesOf(bank);
  const characters = method.bankLimit * ENTRY_ALLOWANCE;
  const within = entries.length <= method.bankLimit && sizeOf(entries) <= characters;
  if (within || method.preset === "paper") return null;
  return `The bank has outgrown its limit, with ${entries.length} entries and ${sizeOf(entries)} characters. \
Consolidate it in this reply, to at most ${Math.floor(method.bankLimit * 0.75)} entries and ${characters * 0.75} \
characters: delete entries that overlap or no longer matter, then save one in place of several. Lose no requirement.`;
}

function line(method: Method, { id, basis, cites, content }: Entry): string {
  if (method.preset === "paper") return `[${id}] ${content}`;
  const steps = cites.length > 0 ? `, step ${cites.slice(-5).join(" ")}` : "";
  return `[${id}] ${content} (${basis}${steps})`;
}

function chosen(method: Method, bank: Bank, query: string, room: number): Set<Entry> {
  const all = entriesOf(bank);
  const top = (entries: Entry[]): Entry[] => ranked(entries, query).slice(0, PAPER_TOP);
  const filtered = method.preset === "paper" && all.length > PAPER_ALL_UP_TO;
  const candidates = filtered ? [...top(bank.knowledge), ...top(bank.procedural)] : all;
  const length = (entry: Entry): number => line(method, entry).length + 1;
  if (candidates.reduce((sum, entry) => sum + length(entry), 0) <= room) return new Set(candidates);

  // A requirement matters most when nothing in the window mentions it, so those go in first.
  const order = ranked(candidates, query);
  const kept = new Set<Entry>();
  let left = room;
  for (const entry of new Set([...order.filter(({ basis }) => basis === "stated"), ...order])) {
    if (length(entry) > left) continue;
    left -= length(entry);
    kept.add(entry);
  }
  return kept;
}

/** The bank within about `room` characters. If not all of it fits, `query` decides which entries do. */
export function renderBank(method: Method, bank: Bank, query: string, room: number): string {
  const shown = chosen(method, bank, query, room);
  const section = (kind: "knowledge" | "procedural"): string => {
    const lines = bank[kind].filter((entry) => shown.has(entry)).map((entry) => line(method, entry));
    const hidden = bank[kind].length - lines.length;
    return framed(kind, [...lines, ...(hidden > 0 ? [`(${hidden} more not shown)`] : [])].join("\n"));
  };
  const status = framed("status", cut(bank.status, Math.max(200, Math.floor(room / 2))));
  return element("bank", [status, section("knowledge"), section("procedural")].join("\n"));
}
