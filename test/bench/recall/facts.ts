// Finds facts in real runs: values that an agent read in one output, and then used in a command.
import { commandsOf } from "../../../packages/memory/src/steps/commands.ts";
import { outputOf, type Turn } from "../../../packages/memory/src/steps/turn.ts";

export const BLANK = "____";
const OTHER_BLANK = "…";
const AROUND = 300;
const WORD = /[A-Za-z0-9]+(?:[_.-][A-Za-z0-9]+)*/g;
/** Names of files and symbols, versions, hashes and long numbers. No word of English has this form. */
const VALUE = /^(?=.{6,60}$).*(?:[\d_.]|[a-z][A-Z])/;
/** An agent cannot do without the value in a short command. In a long script it may be one of hundreds. */
const LONGEST_COMMAND = 1000;

export interface Use {
  value: string;
  /** The command, with blanks for the value and for every other value that only its output had held. */
  need: string;
  /** The indexes of the turn whose output holds the value, and of the one whose command uses it. */
  seen: number;
  used: number;
}

/** All that a turn holds, in lower case. */
export const textOf = ({ after, step }: Turn): string =>
  JSON.stringify([after, step.observation]).toLowerCase();

/** These outputs are wrapped in JSON, whose escapes are no part of the word after them. */
const wordsOf = (text: string): string[] => text.replace(/\\(?:u[\da-f]{4}|[nrt])/g, " ").match(WORD) ?? [];

/** The values that stand in one output of a run, and nowhere else in it until a command uses them. */
export function usesIn(turns: Turn[]): Use[] {
  const texts = turns.map(textOf);
  const onlyPlace = (word: string, used: number): number | null => {
    const sought = word.toLowerCase();
    const places = texts.slice(0, used).flatMap((text, index) => (text.includes(sought) ? index : []));
    return places.length === 1 ? places[0] : null;
  };
  const useOf = (value: string, command: string, used: number): Use[] => {
    const seen = VALUE.test(value) ? onlyPlace(value, used) : null;
    if (seen === null || JSON.stringify(turns[seen].after).toLowerCase().includes(value.toLowerCase()))
      return [];
    if (!outputOf(turns[seen]).some(({ text }) => wordsOf(text).includes(value))) return [];
    const blanked = command.replace(WORD, (word) => {
      if (word.toLowerCase().includes(value.toLowerCase())) return BLANK;
      return VALUE.test(word) && onlyPlace(word, used) === seen ? OTHER_BLANK : word;
    });
    const at = blanked.indexOf(BLANK);
    return [{ value, need: blanked.slice(Math.max(0, at - AROUND), at + AROUND), seen, used }];
  };
  return turns.flatMap(({ after }, used) =>
    commandsOf(after)
      .filter(({ text }) => text.length <= LONGEST_COMMAND)
      .flatMap(({ text }) => [...new Set(text.match(WORD))].flatMap((value) => useOf(value, text, used))),
  );
}
