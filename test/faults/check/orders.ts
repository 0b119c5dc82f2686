import { type Call, type History, type Order, stepNameOf } from "../history.ts";
import { committed, type Finding, grouped, overlap, recoveredAt, wasBlind } from "./evidence.ts";

/** The time within which every gateway must follow an order. */
const FOLLOW_MS = 2000;

export function orderOf({ orders }: History, kind: Order["kind"], subject: string): Order | undefined {
  return orders.find((order) => order.kind === kind && order.subject === subject);
}

/**
 * Whether the call's gateway must have heard of an order before the call. It has two seconds from the confirmation, or
 * if it could not listen then, from the recovery of the servers or of the process that were struck.
 */
export function isDue(
  history: History,
  order: Order | undefined,
  { from, gateway }: Pick<Call, "from" | "gateway">,
): boolean {
  if (!order?.to) return false;
  const ms = FOLLOW_MS + history.limits.graceMs;
  let window = { from: order.to, to: order.to + ms };
  for (const fault of history.faults) {
    const deaf = { from: fault.from, to: recoveredAt(history, fault.from) };
    if (/^(?:broker|postgres)|-freeze/.test(fault.kind) && overlap(deaf, window) >= 0)
      window = { from: deaf.to, to: deaf.to + ms };
  }
  const wasDeaf = wasBlind(history, { ...window, gateway }) && wasBlind(history, { from, to: from, gateway });
  return from > window.to && !wasDeaf;
}

/**
 * Judges the calls that one order forbids and another allows again. Once a gateway has held a call, it holds every later
 * one, through any outage and any restart.
 */
export function* checkBan(
  history: History,
  calls: Call[],
  [ban, lifting]: [Order | undefined, Order | undefined],
  isHeld: (call: Call) => boolean,
): Generator<[flaw: "passed" | "held", detail: string]> {
  for (const call of calls) {
    const detail = `${stepNameOf(call)} through ${call.gateway}`;
    if (isHeld(call)) {
      if (!ban || call.to < ban.from) yield ["held", `${detail}, with no order`];
      else if (isDue(history, lifting, call)) yield ["held", `${detail}, after the order was lifted`];
    } else if (call.replyId && !(lifting && call.to >= lifting.from)) {
      if (calls.some((it) => isHeld(it) && it.gateway === call.gateway && it.to <= call.from))
        yield ["passed", `${detail}, which had held an earlier call`];
      else if (isDue(history, ban, call)) yield ["passed", detail];
    }
  }
}

export function* checkOrders({ orders }: History): Generator<Finding> {
  for (const { kind, subject, to } of orders)
    if (to === null) yield { kind: "order never took effect", detail: `${kind} ${subject}` };
}

/** A stopped run's calls are refused and reach no provider, until the stop is undone. No other call is refused. */
export function* checkStops(history: History): Generator<Finding> {
  const logged = grouped(committed(history, "RunStopped", "RunResumed"), ({ event }) => event.runId);
  const isStoppedInLog = (runId: string): boolean => logged.get(runId)?.at(-1)?.event.type === "RunStopped";
  for (const [agent, calls] of grouped(history.calls, (call) => call.agent)) {
    const [stop, resume] = [orderOf(history, "stop", agent), orderOf(history, "resume", agent)];
    const isRefused = (call: Call): boolean => call.refusedBy === "stop";
    for (const [flaw, detail] of checkBan(history, calls, [stop, resume], isRefused))
      yield { kind: flaw === "held" ? "call refused wrongly" : "stop not obeyed", detail };
    for (const call of calls)
      if (isRefused(call) && call.upstream)
        yield { kind: "stop not obeyed", detail: `${stepNameOf(call)} was sent on` };
    const last = resume ?? stop;
    if (last?.to && isStoppedInLog(agent) !== (last === stop))
      yield { kind: "stop lost", detail: `the log lacks the order to ${last.kind} ${agent}` };
  }
  for (const runId of logged.keys())
    if (!orderOf(history, "stop", runId)) yield { kind: "stop invented", detail: runId };
  for (const { id, isStopped } of history.tables.runs)
    if (isStopped !== isStoppedInLog(id))
      yield { kind: "stop lost", detail: `the tables differ from the log on ${id}` };
}
