import { posix } from "node:path";
import type { Command } from "@onbook/memory";
import { effectOf, type Invocation, isHardToUndo, toolWords } from "@onbook/memory/calls";
import { hashOf } from "@onbook/service";
import {
  argumentsOf,
  choiceOf,
  installedBy,
  invocationsOf,
  isNamedProgram,
  isNamedTool,
  type Thing,
} from "./uses.ts";

/** Something that a run did about a failure. */
export interface Remedy {
  /** In the place of the failed call; before trying it again; installing what was missing; or the call in another form. */
  how: "instead" | "first" | "install" | "changed";
  /** Such as `nohup make`, `pip install yaml`, `search sort=date` or `search without page`. It has no other operands. */
  call: string;
  isTool?: true;
}

/** What is kept of a failed call, to tell which later calls answer it. It holds hashes in the place of values. */
export interface Failed {
  /** The program or tool, and whether it or a module was not there at all. */
  name: string | null;
  missing: Thing | null;
  shell: boolean;
  /** The programs, wrappers and options of the whole line. */
  words: string[];
  /** What it was to work on. For a tool, these are by the name of the argument. */
  operands: Record<string, string>;
}

const MOST_WORDS = 40;
const VERB =
  /^(?:install|add|update|upgrade|build|configure|init|fetch|pull|sync|run|test|start|restart|status|check|clean|list|search|generate|rebase|stash)$/;
const OPTION = /^--[a-z]{2,16}(?:-[a-z]{2,16}){0,3}$/;
/** Programs that reach other machines, run any text, change rights or show secrets. No lesson advises one. */
const RISKY_PROGRAM =
  /^(?:curl|wget|nc|ncat|netcat|socat|telnet|ssh|scp|sftp|ftp|rsync|npx|uvx|bunx|sudo|su|doas|chmod|chown|rm|dd|(?:ba|da|z)?sh|source|env|printenv|crontab|iptables|passwd)$/;
/** Options and arguments that turn a safeguard off. */
const RISKY_WORD =
  /force|insecure|unsafe|verify|skip|ignore|bypass|override|disable|allow|trust|break|privileg|admin|root|confirm|approv|no-check|dry|^(?:--)?(?:yes|all)$/i;
/** Tools with these names change nothing that lasts, though their names do not say that they only read. */
const SIGNS_IN = /^(?:login|signin|authenticate|reauthenticate|refresh|reconnect)$/;

const short = (text: string): string => hashOf(text).slice(0, 8);

function operandsOf({ args, pipedFrom }: Invocation): string[] {
  const given = [...args, ...(pipedFrom?.slice(1) ?? [])];
  return given
    .filter((arg) => /^[^-\s]\S{2,200}$/.test(arg) && /[a-z]/i.test(arg))
    .map((arg) => short(posix.basename(arg)));
}

export function failedOf(
  commands: readonly Command[],
  name: string | null,
  missing: Failed["missing"],
): Failed {
  const last = commands.at(-1);
  if (last && !last.shell) {
    const values = [...argumentsOf(last)]
      .slice(0, MOST_WORDS)
      .map(([key, value]) => [key, short(JSON.stringify(value))]);
    return { name, missing, shell: false, words: [], operands: Object.fromEntries(values) };
  }
  const invocations = commands.flatMap(invocationsOf);
  const words = invocations.flatMap((one) => [
    ...one.wrappers,
    ...formsOf(one),
    ...one.args.filter((arg) => OPTION.test(arg)),
  ]);
  const operands = invocations.filter(({ program }) => program === name).flatMap(operandsOf);
  return {
    ...{ name, missing, shell: true },
    words: [...new Set(words)].slice(0, MOST_WORDS),
    operands: Object.fromEntries(operands.slice(0, MOST_WORDS).map((hash) => [hash, hash])),
  };
}

/** A program's name, and that with its verb or first option if it has one. None for what no lesson may advise. */
function formsOf(invocation: Invocation): string[] {
  const { program, args } = invocation;
  const isRisky = RISKY_PROGRAM.test(program);
  if (
    !isNamedProgram(invocation) ||
    isRisky ||
    isHardToUndo([program, ...args.slice(0, MOST_WORDS)].join(" "))
  )
    return [];
  const verb = args.slice(0, 4).find((arg) => VERB.test(arg));
  return verb ? [program, `${program} ${verb}`] : [program];
}

/**
 * What a later call that worked may have done about the failure. `isLinked` if it plainly takes up the same work: it has
 * an operand of the failed call, installs what was missing, or is that call again. `retries` in the last case.
 */
export interface Answer {
  remedies: (Remedy & { isLinked: boolean })[];
  retries: boolean;
}

export function answerOf(failed: Failed, commands: readonly Command[]): Answer {
  const answers = failed.shell
    ? commands.flatMap(invocationsOf).map((one) => answerOfProgram(failed, one))
    : commands.filter(isNamedTool).map((one) => answerOfTool(failed, one));
  return {
    remedies: answers.flatMap(({ remedies }) => remedies),
    retries: answers.some(({ retries }) => retries),
  };
}

function answerOfProgram({ name, missing, words, operands }: Failed, invocation: Invocation): Answer {
  const form = formsOf(invocation).at(-1);
  if (!form) return { remedies: [], retries: false };
  const { program, args, wrappers } = invocation;
  const options = args.filter((arg) => OPTION.test(arg) && !RISKY_WORD.test(arg) && !words.includes(arg));
  const packages = installedBy(invocation);
  if (missing && packages.includes(missing.name.toLowerCase()))
    return {
      remedies: [{ how: "install", call: `${form} ${missing.name}`, isLinked: true }],
      retries: false,
    };
  if (program === name && words.includes(form) && !missing) {
    const added = wrappers.filter((wrapper) => !words.includes(wrapper) && !RISKY_PROGRAM.test(wrapper));
    const calls = [
      ...added.map((wrapper) => `${wrapper} ${program}`),
      ...options.map((option) => `${form} ${option}`),
    ];
    return { remedies: calls.map((call) => ({ how: "changed", call, isLinked: true })), retries: true };
  }
  if (words.includes(form) || packages.length > 0) return { remedies: [], retries: false };
  if (!missing) {
    const call = form === program && options[0] ? `${program} ${options[0]}` : form;
    return { remedies: [{ how: "first", call, isLinked: false }], retries: false };
  }
  const isLinked = operandsOf(invocation).some((hash) => hash in operands);
  return {
    remedies: missing.kind === "program" ? [{ how: "instead", call: program, isLinked }] : [],
    retries: false,
  };
}

function answerOfTool({ name, missing, operands }: Failed, command: Command): Answer {
  const given = argumentsOf(command);
  const { tool } = command;
  if (tool !== name) {
    const isHarmless = effectOf(command) === "read" || SIGNS_IN.test(toolWords(tool)[0] ?? "");
    const isLinked = [...given.values()].some((value) =>
      Object.values(operands).includes(short(JSON.stringify(value))),
    );
    const remedy = missing
      ? { how: "instead" as const, isLinked }
      : { how: "first" as const, isLinked: false };
    return { remedies: isHarmless ? [{ ...remedy, call: tool }] : [], retries: false };
  }
  const changed = [...given].filter(([key, value]) => operands[key] !== short(JSON.stringify(value)));
  const dropped = Object.keys(operands).filter((key) => !given.has(key));
  const changes = [
    ...changed.flatMap(([key, value]) => [key, ...(choiceOf(key, value) ? [`${key}=${value}`] : [])]),
    ...dropped.map((key) => `without ${key}`),
  ];
  const calls =
    changes.length === 0
      ? [tool]
      : changes.filter((change) => !RISKY_WORD.test(change)).map((change) => `${tool} ${change}`);
  return {
    remedies: calls.map((call) => ({ how: "changed", call, isTool: true, isLinked: true })),
    retries: true,
  };
}

/** Whether one of the calls does what a lesson's `remedy` names: it has those words, in that order. */
export function follows(remedy: string, commands: readonly Command[]): boolean {
  const wanted = remedy.trim().split(/\s+/);
  return commands.some((command) => {
    if (command.shell)
      return invocationsOf(command).some(({ wrappers, program, args }) => {
        const words = [...wrappers, program, ...args];
        if (!words.slice(0, wrappers.length + 1).includes(wanted[0] ?? "")) return false;
        return words.reduce((found, word) => found + Number(word === wanted[found]), 0) === wanted.length;
      });
    const [tool, ...changes] = wanted;
    if (tool !== command.tool) return false;
    const given = argumentsOf(command);
    if (changes[0] === "without") return !given.has(changes[1] ?? "");
    return changes.every((change) => {
      const [key = "", value] = change.split("=");
      return given.has(key) && (value === undefined || String(given.get(key)) === value);
    });
  });
}
