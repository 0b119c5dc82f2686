import { BATCH_STEPS, HISTORY_STEPS, type RunInfo, type Step, type View } from "@onbook/memory";
import { LIVE } from "@onbook/schemas";
import type { BankId, LoggedStep, News, NewsWanted, Reviewed } from "@onbook/store";

/** What the coach holds of one run in one generation. */
export interface State extends BankId, Reviewed {
  /** Null until the first news. */
  news: Omit<News, "steps" | "commands"> | null;
  /** The latest steps that have a verdict. */
  history: Step[];
  /** The first steps that have none. */
  ahead: LoggedStep[];
}

/** The steps that the next verdict covers. */
export interface Work {
  steps: LoggedStep[];
  backlog: boolean;
}

/** A backlog is read this far ahead, so that many can be open at once. */
const BACKLOG_AHEAD = 16;
/** With two gateways, an action can arrive a few steps late. */
const LATE_ACTION_STEPS = 4;

export function opened(id: BankId, reviewed: Reviewed): State {
  return { ...id, ...reviewed, news: null, history: [], ahead: [] };
}

function isBacklog({ news, generation }: State): boolean {
  return generation !== LIVE || (news !== null && news.observed <= news.target);
}

/** How many steps are waiting for a verdict. */
export function behind({ news, generation, covered }: State): number {
  if (!news) return 0;
  return Math.max(0, (generation === LIVE ? news.observed : news.target) - covered);
}

export function wanted(state: State): NewsWanted {
  const { news, covered, history } = state;
  const unanswered = history.slice(-LATE_ACTION_STEPS).find((step) => step.action === null);
  return {
    task: news === null || news.task === null,
    firstStep: news ? (unanswered?.number ?? covered + 1) : covered - HISTORY_STEPS + 2,
    lastStep: covered + (isBacklog(state) && behind(state) > 0 ? BACKLOG_AHEAD : BATCH_STEPS),
    commandsFrom: news?.projected ?? 0,
  };
}

export function informed(state: State, { steps, commands: _, ...news }: News): State {
  const from = steps[0]?.number ?? Number.POSITIVE_INFINITY;
  return {
    ...state,
    news: {
      ...news,
      task: news.task ?? state.news?.task ?? null,
      policy: news.policy ?? state.news?.policy ?? null,
    },
    history: [
      ...state.history.filter((step) => step.number < from),
      ...steps.filter((step) => step.number <= state.covered).map(plain),
    ],
    ahead: steps.filter((step) => step.number > state.covered),
  };
}

/** A live run's pending steps are batched. A backlog goes step by step. */
export function nextWork(state: State): Work | null {
  const backlog = isBacklog(state);
  const steps = state.ahead.slice(0, Math.min(behind(state), backlog ? 1 : BATCH_STEPS));
  return steps.length > 0 ? { steps, backlog } : null;
}

export function plain({ number, observation, compaction, action }: Step): Step {
  return { number, observation, compaction, action };
}

export function runOf({ runId, news }: State): RunInfo {
  return { id: runId, task: news?.task ?? "", policy: news?.policy ?? null, labels: news?.labels ?? {} };
}

/** The run with the given steps after its history. */
export function viewWith(state: State, steps: Step[], backlog: boolean): View {
  const { bank, covered, read, reminders, spent } = state;
  const all = [...state.history, ...steps].slice(-HISTORY_STEPS);
  return { run: runOf(state), bank, steps: all, covered, read, reminders, spent, backlog };
}

/** A review precedes its last step's call, so it never sees that action, even where the log already has it. */
export function viewOf(state: State, { steps, backlog }: Work): View {
  const shown = steps.map((step) => plain(step === steps.at(-1) ? { ...step, action: null } : step));
  return viewWith(state, shown, backlog);
}
