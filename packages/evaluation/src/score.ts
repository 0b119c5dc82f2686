/** What a generation did at a turn. `pending` means that it has not reached the turn yet. */
export type Decision = "spoke" | "silent" | "failed" | "pending";

/** So many turns at which the reference did or did not call for a reminder, and the generation decided this. */
export interface Turn {
  wanted: boolean;
  decision: Decision;
  count: number;
}

/** A ratio is null where nothing could be counted, such as the precision of one that never speaks. */
export interface Marks {
  spoke: number;
  precision: number | null;
  recall: number | null;
  f1: number | null;
  agreement: number | null;
}

export interface Score {
  turns: number;
  wanted: number;
  failed: number;
  pending: number;
  scored: Marks;
  alwaysSpeak: Marks;
  neverSpeak: Marks;
}

const ratio = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);
const total = (turns: Turn[]): number => turns.reduce((sum, { count }) => sum + count, 0);

/** A failed review is not silence, so it agrees with nothing. */
function marksOf(turns: Turn[]): Marks {
  const wanted = total(turns.filter((turn) => turn.wanted));
  const spoke = total(turns.filter(({ decision }) => decision === "spoke"));
  const hits = total(turns.filter((turn) => turn.wanted && turn.decision === "spoke"));
  const quiet = total(turns.filter((turn) => !turn.wanted && turn.decision === "silent"));
  return {
    spoke,
    precision: ratio(hits, spoke),
    recall: ratio(hits, wanted),
    f1: ratio(2 * hits, spoke + wanted),
    agreement: ratio(hits + quiet, total(turns)),
  };
}

/** How well a generation chose when to speak, beside two that do not choose, on the same turns. */
export function scoreOf(all: Turn[]): Score {
  const turns = all.filter(({ decision }) => decision !== "pending");
  const always = (decision: Decision): Marks => marksOf(turns.map((turn) => ({ ...turn, decision })));
  return {
    turns: total(turns),
    wanted: total(turns.filter((turn) => turn.wanted)),
    failed: total(turns.filter(({ decision }) => decision === "failed")),
    pending: total(all) - total(turns),
    scored: marksOf(turns),
    alwaysSpeak: always("spoke"),
    neverSpeak: always("silent"),
  };
}
