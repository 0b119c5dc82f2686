import { type Outcome, outcomesOf } from "@onbook/memory";
import { evolve, type Lesson } from "../../lesson.ts";
import { failureBehind, learn, subjectsOf } from "../learn.ts";
import { NoteTaker } from "../notes.ts";
import type { Known } from "../tally.ts";
import { adviceIn } from "../wording.ts";

export function calls(name: string, given: object, text: string = "ok", failed: boolean = false): Outcome {
  const observation = [{ speaker: "tool" as const, toolCallId: "call", text, failed, exitCode: null }];
  const after = {
    text: "",
    reasoning: null,
    toolCalls: [{ id: "call", name, arguments: JSON.stringify(given) }],
  };
  return outcomesOf({
    step: { number: 1, observation, compaction: false, action: null },
    after,
  })[0] as Outcome;
}

export const runs = (command: string, output: string = "ok"): Outcome => calls("bash", { command }, output);
export const fails = (command: string, error: string): Outcome => calls("bash", { command }, error, true);
export const lacks = (command: string): Outcome =>
  fails(command, `bash: ${command.split(" ")[0]}: command not found`);

/** One team's runs of one kind of agent, under `--lessons auto` unless `active` is cleared. */
export class Fleet {
  readonly all = new Map<string, Lesson>();
  readonly facts: Known[] = [];
  active = true;
  policy = "";
  #runs = 0;

  /** The notes are saved and loaded between steps, as in analytics. */
  run(task: string, outcomes: Outcome[]): this {
    const [runId, at] = [`run-${++this.#runs}`, this.#runs];
    let taker = new NoteTaker();
    const facts = new Map();
    taker.instructed(this.policy);
    taker.shown(task);
    for (const [index, outcome] of outcomes.entries()) {
      taker.step({ stepId: `s${index}`, at }, [outcome]);
      if (index === outcomes.length - 1) taker.end();
      for (const [subject, fact] of taker.facts) facts.set(subject, { ...fact, runId, taskHash: task });
      taker = new NoteTaker(JSON.parse(JSON.stringify(taker.notes())));
    }
    this.facts.push(...facts.values());
    const about = (subject: string | null): Known[] => this.facts.filter((fact) => fact.subject === subject);
    for (const subject of subjectsOf([...facts.values()])) {
      const scope = { team: null, owner: null, agentKind: "coder" };
      const known = { facts: about(subject), episodes: about(failureBehind(about(subject))) };
      for (const event of learn({
        scope,
        ...known,
        lessons: [...this.all.values()],
        active: this.active,
        at,
      }))
        evolve(this.all, event);
    }
    return this;
  }

  /** A run of each of so many new tasks. */
  tasks(count: number, outcomesFor: (n: number) => Outcome[]): this {
    for (let left = count; left > 0; left--) this.run(`Task ${this.#runs}`, outcomesFor(this.#runs));
    return this;
  }

  get standing(): Lesson[] {
    return [...this.all.values()].filter(({ state }) => state !== "retired");
  }

  /** The lessons that speak after a failure. */
  get remedies(): Lesson[] {
    return this.standing.filter((lesson) => adviceIn(lesson) !== null);
  }

  get warnings(): Lesson[] {
    return this.standing.filter(({ when }) => when.tool !== null);
  }
}
