// Made-up lessons for the published runs, which are too few to teach any.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Lesson } from "@onbook/lessons";
import { agentKindOf, commandsOf, outcomesOf, turnsOf } from "@onbook/memory";
import { setbacksOf } from "@onbook/memory/failure";
import { hashOf } from "@onbook/service";
import { whenUsing } from "../../packages/lessons/src/learn/when.ts";
import { lessonOf } from "../../packages/lessons/src/testing/lessons.ts";
import { missingProgramIn } from "../../packages/memory/src/failure/kind.ts";
import { type Recorded, runsIn } from "../memory/drive.ts";

export const MANY = 10_000;
export const TEAM = "measured";
/** With no more than this, one shared word is enough to show a lesson, so they lengthen the most prompts. */
const FEW = 20;

/** Sentences that agents wrote in the public runs, other than the measured ones. They stand in for lessons' texts. */
export async function sentencesIn(runs: string): Promise<string[]> {
  const rows = readFileSync(join(runs, "MANIFEST.tsv"), "utf8").trim().split("\n").slice(1);
  const files = rows.map((row) => row.split("\t")[0] ?? "").filter((file) => !file.startsWith("paper/"));
  const recorded = (await Promise.all(files.map((file) => runsIn(join(runs, file))))).flat();
  const texts = recorded.flatMap(({ steps }) =>
    steps.map(({ action }) => `${action?.reasoning ?? ""}\n${action?.text ?? ""}`),
  );
  const sentences = texts.flatMap((text) => text.split(/\n|(?<=\.) /));
  return [...new Set(sentences.filter(({ length }) => length >= 60 && length <= 300))];
}

/**
 * Half are in the measured runs' scope, and the rest in other teams, kinds of agent and labels. Of each ten, five are
 * for a failure, three are found by words, one warns of a program and one is an operator's pattern. Every failure of
 * the runs has its lesson, and so has every fourth program.
 */
export function manyLessons(measured: Recorded[], sentences: string[]): Lesson[] {
  const outcomes = measured.flatMap(({ steps }) => turnsOf(steps, 2).flatMap(outcomesOf));
  const failures = [...new Set(outcomes.flatMap(setbacksOf).map(({ id }) => id))];
  const lines = measured.flatMap(({ steps }) => steps.flatMap(({ action }) => commandsOf(action)));
  const programs = [...new Set(lines.flatMap(({ text }) => /^[a-z]\w+/.exec(text) ?? []))].filter(
    (_, n) => n % 4 === 0,
  );
  const agentKind = agentKindOf((measured[0] as Recorded).run);
  return Array.from({ length: MANY }, (_, n) => {
    const isOwn = n < MANY / 2;
    const elsewhere = [
      { team: `team-${n % 20}` },
      { agentKind: `kind-${n % 20}` },
      { labels: { repo: `${n % 200}` } },
    ];
    const scope = { team: TEAM, agentKind, ...(isOwn ? {} : elsewhere[n % 3]) };
    const content = sentences[Math.floor(n * 0.3 + (n % 10)) % sentences.length] ?? "";
    const [name, failure] = [`tool${hashOf(`${n}`).slice(0, 5)}`, hashOf(`${n}`).slice(0, 16)];
    const kind = n % 10;
    if (kind < 5)
      return lessonOf(content, { ...scope, source: "learned", when: { failure: failures.pop() ?? failure } });
    if (kind < 8) return lessonOf(content, { ...scope, source: "drawn", at: n });
    if (kind === 9)
      return lessonOf(content, {
        ...scope,
        when: { tool: "bash|shell", arguments: `\\b${name} (push|delete)` },
      });
    const when = { ...whenUsing({ kind: "program", name: programs.pop() ?? name }), failure };
    return lessonOf(content, { ...scope, source: "learned", when });
  });
}

/** A lesson for every way in which the runs fail, which also warns before a missing program, and some found by words. */
export function lessonsOfEveryFailure(measured: Recorded[], sentences: string[]): Lesson[] {
  const setbacks = measured.flatMap(({ steps }) => turnsOf(steps, 2).flatMap(outcomesOf)).flatMap(setbacksOf);
  const spaced = (n: number): string =>
    sentences[Math.floor((n * sentences.length) / 97) % sentences.length] ?? "";
  const learned = [...new Map(setbacks.map(({ id, error }) => [id, missingProgramIn(error)]))].map(
    ([failure, name], n) => {
      const when = { ...(name ? whenUsing({ kind: "program", name }) : {}), failure };
      return lessonOf(spaced(FEW + n), { source: "learned", when });
    },
  );
  return [...learned, ...Array.from({ length: FEW }, (_, n) => lessonOf(spaced(n), { source: "drawn" }))];
}
