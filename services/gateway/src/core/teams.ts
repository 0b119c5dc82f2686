import type { IncomingHttpHeaders } from "node:http";
import { FLEET, makeEvent, type TokenAssigned } from "@onbook/schemas";
import {
  type Admission,
  createAdmissionCheck,
  fingerprint,
  followTokens,
  type Reloaded,
  splitLabel,
  teamOfOwner,
} from "@onbook/service";
import { ownersWithRuns, readTokenTeams } from "@onbook/store";
import type { Settings } from "../settings.ts";
import type { Core } from "./core.ts";

const POLL_MS = 2000;

interface Tokens {
  admit: ReturnType<typeof createAdmissionCheck>;
  isOpen: boolean;
  all: string[];
  /** By the token's fingerprint. */
  teams: Map<string, string>;
}

function tokensIn(settings: Settings): Tokens {
  const named = settings.team.map(splitLabel);
  const all = [...settings.token, ...named.map(([, token]) => token)];
  const teams = new Map(named.map(([team, token]) => [fingerprint(token), team]));
  return { admit: createAdmissionCheck(settings), isOpen: all.length === 0, all, teams };
}

/** The gateway's tokens as the config file now has them, and the team that each owner of runs belongs to. */
export class Teams {
  /** Every token that this gateway has had, to be masked in steps. */
  readonly secrets = new Set<string>();
  /** Resolves once the tables have answered, or have failed to. */
  readonly firstLook: Promise<void>;
  readonly #core: Core;
  readonly #publish: (event: TokenAssigned) => void;
  readonly #tokens: Reloaded<Tokens>;
  /** The team of each fingerprint, as the tables have it. A token keeps its team after it has left the config file. */
  #stored = new Map<string, string>();
  /** The same, as this gateway's tokens have said since it started. */
  readonly #listed = new Map<string, string>();
  #unpublished = new Map<string, string>();
  /** The fingerprints of tokens that have opened runs as plain tokens. */
  readonly #withRuns = new Set<string>();

  constructor(core: Core, publish: (event: TokenAssigned) => void) {
    this.#core = core;
    this.#publish = publish;
    this.#tokens = followTokens("gateway", core.settings, core.context, tokensIn, () => void this.#adopt());
    this.firstLook = this.#adopt();
    core.every(POLL_MS, () => this.#poll());
  }

  admit(headers: IncomingHttpHeaders, token: string | undefined): Admission {
    const admission = this.#tokens.current.admit(headers, token);
    if ("owner" in admission && admission.owner && !teamOfOwner(admission.owner)) {
      this.#withRuns.add(admission.owner);
    }
    return admission;
  }

  teamOf(owner: string | null): string | null {
    if (owner === null) return null;
    return teamOfOwner(owner) ?? this.#listed.get(owner) ?? this.#stored.get(owner) ?? null;
  }

  /** Whether two owners are the same, or belong to one team. */
  areOne(a: string | null, b: string | null): boolean {
    return a === b || (this.teamOf(a) !== null && this.teamOf(a) === this.teamOf(b));
  }

  /** For a team's owner, the fingerprints under which its tokens opened runs before it listed them. */
  formerOwnersOf(owner: string | null): string[] {
    const team = teamOfOwner(owner);
    return team === null ? [] : [...this.#withRuns].filter((former) => this.teamOf(former) === team);
  }

  #adopt(): Promise<void> {
    const { all, teams } = this.#tokens.current;
    for (const token of all) this.secrets.add(token);
    for (const [owner, team] of teams) {
      if (this.#listed.get(owner) !== team) this.#unpublished.set(owner, team);
      this.#listed.set(owner, team);
    }
    return this.#poll();
  }

  /** An assignment is published once, so that gateways whose config files differ do not undo each other's for ever. */
  async #poll(): Promise<void> {
    if (this.#tokens.current.isOpen) return;
    const answer = await this.#core.tables.probe(async (sql) => {
      const stored = new Map((await readTokenTeams(sql)).map(({ owner, team }) => [owner, team]));
      return { stored, withRuns: await ownersWithRuns(sql, [...stored.keys(), ...this.#listed.keys()]) };
    });
    this.#stored = answer?.value.stored ?? this.#stored;
    for (const owner of answer?.value.withRuns ?? []) this.#withRuns.add(owner);
    const at = this.#core.context.now();
    for (const [owner, team] of this.#unpublished) {
      this.#publish(makeEvent("TokenAssigned", { runId: FLEET, at, owner, team }));
    }
    this.#unpublished = new Map();
  }
}
