import { canBeSameStep, hasAction, isCopy, replyKeyOf, type StepDigest } from "@onbook/transcripts";
import { type Outline, stepIdHash } from "./outline.ts";
import { type DigestedStep, IDS_A_REQUEST, type Placement } from "./placement.ts";

/** Asks the log for the steps of each family of forks that has one of the runs, or begins with one of the replies. */
export type FindOrigins = (runIds: string[], firstReplyIds: string[]) => Promise<DigestedStep[][]>;

/** Steps that a later recording may have copied. */
interface Origin {
  digests: readonly StepDigest[];
  /** The run in which a step counts, and its `stepIdHash` there. */
  homeOf(index: number): NonNullable<Placement["forkedFrom"]>;
}

/**
 * Finds the new runs whose first steps are a copy of another run's, and makes each a fork that has only its own steps.
 * It changes their placements.
 *
 * Equal steps are no proof, since trials of a task begin alike. Either the file names its origin, or a reply has the
 * same random id in both. Where neither file names the other, the one that ended first is the origin.
 */
export async function leaveOutCopies(
  placements: Map<Outline, Placement | null>,
  isInLog: (runId: string) => boolean,
  findOrigins: FindOrigins,
): Promise<void> {
  const runs = longestRecordings(placements);
  const isNew = ({ hasOutcome, isTraced }: Outline, { id }: Placement): boolean =>
    !isInLog(id) && !hasOutcome && !isTraced;
  const origins = new Origins();
  const fresh = [...runs]
    .filter(([outline, placement]) => isNew(outline, placement))
    .map(([outline]) => outline);
  const named = [...new Set(fresh.flatMap(namedOrigins))];
  const firstReplyIds = [...new Set(fresh.flatMap(({ firstReplyId }) => firstReplyId ?? []))];
  for (let start = 0; start < Math.max(named.length, firstReplyIds.length); start += IDS_A_REQUEST) {
    const some = (ids: string[]): string[] => ids.slice(start, start + IDS_A_REQUEST);
    for (const family of await findOrigins(some(named), some(firstReplyIds))) origins.addFamily(family);
  }

  const wanted = new Set(named);
  const changed = new Map<string, Placement>();
  for (const outline of originsFirst([...runs.keys()])) {
    const placement = runs.get(outline) as Placement;
    const found = isNew(outline, placement) ? origins.longestCopyIn(outline) : [];
    if (found.length > 0) {
      Object.assign(placement, { copied: found.length, forkedFrom: found.at(-1) });
      changed.set(placement.id, placement);
    }
    const homeOf: Origin["homeOf"] = (index) =>
      found[index] ?? { runId: placement.id, mark: outline.marks[index] ?? null };
    origins.add({ digests: outline.digests, homeOf }, wanted.has(outline.id) ? [outline.id] : []);
  }
  for (const [{ marks }, placement] of placements) {
    const { copied, forkedFrom } = changed.get(placement?.id ?? "") ?? {};
    if (!placement || !copied) continue;
    const own = Math.min(copied, marks.length);
    Object.assign(placement, { forkedFrom, copied: own, known: Math.max(placement.known, own) });
  }
}

/** One recording for each run. */
function longestRecordings(placements: Map<Outline, Placement | null>): Map<Outline, Placement> {
  const longest = new Map<string, [Outline, Placement]>();
  for (const [outline, placement] of placements) {
    if (placement && outline.marks.length > (longest.get(placement.id)?.[0].marks.length ?? 0))
      longest.set(placement.id, [outline, placement]);
  }
  return new Map(longest.values());
}

/** A sub-agent may inherit its parent's history. A rewound session may repeat what was imported of itself. */
function namedOrigins({ id, forkedFrom, parent, isRewound }: Outline): string[] {
  return [forkedFrom?.runId ?? parent ?? [], isRewound ? id : []].flat();
}

function originsFirst(outlines: Outline[]): Outline[] {
  const byId = new Map(outlines.toReversed().map((outline) => [outline.id, outline]));
  const ordered = new Set<Outline>();
  for (const outline of outlines.toSorted((a, b) => a.endedAt - b.endedAt)) {
    const line = new Set<Outline>();
    for (let next: Outline | undefined = outline; next && !ordered.has(next) && !line.has(next); ) {
      line.add(next);
      next = byId.get(namedOrigins(next)[0] ?? "");
    }
    for (const member of [...line].reverse()) ordered.add(member);
  }
  return [...ordered];
}

class Origins {
  readonly #byRunId = new Map<string, Origin[]>();
  /** The first to have each reply. */
  readonly #byReply = new Map<string, Origin>();

  add(origin: Origin, runIds: Iterable<string>): void {
    for (const id of runIds) this.#byRunId.set(id, [...(this.#byRunId.get(id) ?? []), origin]);
    for (const key of origin.digests.map(replyKeyOf)) {
      if (key && !this.#byReply.has(key)) this.#byReply.set(key, origin);
    }
  }

  /** The steps of a family's runs, one run after another. */
  addFamily(steps: DigestedStep[]): void {
    const homeOf: Origin["homeOf"] = (index) => {
      const { runId, stepId } = steps[index] as DigestedStep;
      return { runId, mark: stepIdHash(stepId) };
    };
    this.add(
      { digests: steps.map(({ digest }) => digest), homeOf },
      new Set(steps.map(({ runId }) => runId)),
    );
  }

  /** The home of each of the recording's first steps that is a copy. */
  longestCopyIn(outline: Outline): ReturnType<Origin["homeOf"]>[] {
    const { digests } = outline;
    const named = namedOrigins(outline).flatMap((id) => this.#byRunId.get(id) ?? []);
    const sharing = digests.map((digest) => this.#byReply.get(replyKeyOf(digest))).findLast(Boolean);
    let longest: ReturnType<Origin["homeOf"]>[] = [];
    for (const origin of new Set([...named, sharing ?? []].flat())) {
      const indexes = copiedFrom(origin.digests, digests);
      const isProven = named.includes(origin) || digests.slice(0, indexes.length).some(replyKeyOf);
      // The very same run under another id was renamed on purpose, and is no fork.
      const isRenamed =
        !named.includes(origin) &&
        indexes.length === digests.length &&
        indexes.length === origin.digests.length;
      if (isRenamed) return [];
      if (isProven && indexes.length > longest.length) longest = indexes.map(origin.homeOf);
    }
    return longest;
  }
}

/** Where in `origin` each of the first steps is. Steps of other branches may lie between them. */
function copiedFrom(origin: readonly StepDigest[], steps: readonly StepDigest[]): number[] {
  const indexes: number[] = [];
  let next = 0;
  for (const step of steps) {
    // A recording may end in results that the origin went on to answer.
    const matches = (other: StepDigest, index: number): boolean =>
      isCopy(step, other) || (index === next && !hasAction(step) && canBeSameStep(step, other));
    let index = next;
    while (index < origin.length && !matches(origin[index] as StepDigest, index)) index += 1;
    if (index === origin.length) break;
    indexes.push(index);
    next = index + 1;
  }
  return indexes;
}
