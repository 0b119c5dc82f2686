import { agentKindOf, type RunInfo } from "@onbook/memory";
import { ownerOfTeam } from "@onbook/service";
import type { Lesson } from "../lesson.ts";
import { belongsTo, type RunScope, type TeamOf } from "../scope.ts";
import { Group, type Indexed } from "./group.ts";

/** The lessons of one team, or of one plain token. */
interface Holding extends Pick<Lesson, "team" | "owner"> {
  /** By kind of agent, and by one of the labels that a run must have. */
  groups: Map<string, Group>;
}

/** Where a run's lessons are. A group may also hold lessons that need further labels. */
export interface Reach extends RunScope {
  groups: Group[];
}

const groupKey = (agentKind: string | null, label?: [string, string]): string =>
  JSON.stringify([agentKind, label]);

/** Lessons grouped by scope, so that a run's search never meets those of other teams, kinds of agent or labels. */
export class Scopes {
  readonly #holdings = new Map<string, Holding>();
  readonly #places = new Map<string, { entry: Indexed; group: Group }>();
  /** By a run's labels, which stay one object from step to step. */
  #reaches = new WeakMap<object, Reach & Pick<RunInfo, "policy">>();

  /** A replay may ask for any lesson that was ever active, so those that are retired stay. */
  put(lesson: Lesson): void {
    const known = this.#places.get(lesson.id);
    const before = known?.entry.lesson;
    const isSame = before?.when === lesson.when && before.agentKind === lesson.agentKind;
    if (known && isSame) {
      known.entry.lesson = lesson;
      return;
    }
    known?.group.delete(known.entry);
    this.#places.delete(lesson.id);
    if (lesson.erased || lesson.activePeriods.length === 0) return;
    const place = {
      entry: { lesson, content: lesson.content, when: lesson.when },
      group: this.#groupOf(lesson),
    };
    place.group.add(place.entry);
    this.#places.set(lesson.id, place);
  }

  /** Call it when `teamOf` has other answers. */
  forgetReaches(): void {
    this.#reaches = new WeakMap();
  }

  reachOf(run: RunInfo, teamOf: TeamOf): Reach | null {
    if (this.#places.size === 0) return null;
    const { labels, policy } = run;
    const owner = run.owner ?? (run.team ? ownerOfTeam(run.team) : null);
    const known = this.#reaches.get(labels);
    if (known?.owner === owner && known.policy === policy) return known;

    const agentKind = agentKindOf(run);
    const keys = [agentKind, null].flatMap((kind) => [
      groupKey(kind),
      ...Object.entries(labels).map((label) => groupKey(kind, label)),
    ]);
    const groups = [...this.#holdings.values()]
      .filter((holding) => belongsTo(holding, owner, teamOf))
      .flatMap((holding) => keys.flatMap((key) => holding.groups.get(key) ?? []));
    const reach = { owner, labels, policy, agentKind, groups };
    this.#reaches.set(labels, reach);
    return reach;
  }

  #groupOf({ team, owner, agentKind, labels }: Lesson): Group {
    const holder = JSON.stringify([team, owner]);
    const holding = this.#holdings.get(holder) ?? { team, owner, groups: new Map<string, Group>() };
    this.#holdings.set(holder, holding);
    const key = groupKey(agentKind, Object.entries(labels)[0]);
    const known = holding.groups.get(key);
    if (known) return known;
    const group = new Group();
    holding.groups.set(key, group);
    this.forgetReaches();
    return group;
  }
}
