import { Member, type Role, type Workplace } from "./member.ts";

/** The trial's Onbook processes. */
export class Fleet {
  /** Those that are meant to run. */
  readonly members: Member[] = [];
  readonly #hired: Member[] = [];
  readonly #command: string;
  readonly #place: Workplace;

  constructor(command: string, place: Workplace) {
    this.#command = command;
    this.#place = place;
  }

  /** A new member, which has not started yet. */
  hire(role: Role): Member {
    const number = this.#hired.filter((member) => member.role === role).length + 1;
    const member = new Member(role, `${role}-${number}`, this.#command, this.#place);
    for (const list of [this.#hired, this.members]) list.push(member);
    return member;
  }

  all(...roles: Role[]): Member[] {
    return this.members.filter(({ role }) => roles.includes(role));
  }

  get gateways(): Member[] {
    return this.all("gateway", "up");
  }

  get consoleUrl(): string | null {
    return this.members.find(({ consoleUrl }) => consoleUrl)?.consoleUrl ?? null;
  }

  async stop(...roles: Role[]): Promise<void> {
    await Promise.all(this.all(...roles).map((member) => member.end("SIGTERM")));
  }

  async kill(): Promise<void> {
    await Promise.all(this.#hired.map((member) => member.end("SIGKILL")));
  }
}
