import { posix } from "node:path";
import { hasFlag, isIrreversibleProgram } from "./programs.ts";
import { parseScript, type SimpleCommand } from "./shell-syntax.ts";

/** A command that is wrapped or quoted more deeply than this is checked without being read. */
const DEEPEST = 8;
/** How far after a wrapper such as `sudo -u ops` the wrapped program is looked for. */
const WRAPPER_WORDS = 12;
const LONGEST_PATH = 4096;

const KEYWORD = /^(?:[{!]|if|then|elif|else|while|until|do)$/;
const ASSIGNMENT = /^\w+=/;
/** These run the rest of their arguments as a command, after options and operands of their own. */
const WRAPPER =
  /^(?:sudo|doas|env|nohup|time|timeout|nice|ionice|stdbuf|setsid|flock|chroot|command|builtin|exec|xargs|parallel|npx|pnpx|bunx|uvx|busybox)$/;
const RUNNER = /^(?:(?:docker|podman|kubectl|oc|npm|pnpm|yarn|bundle|uv|poetry|pipx|conda)|python[\d.]*)$/;
const RUNNER_VERB = /^(?:exec|run|dlx|-m)$/;
/** These take a command line as text. */
const INTERPRETER = /^(?:(?:ba|z|da|k|fi)?sh|su|ssh|eval|watch|tmux|pwsh|powershell)$/;
const PRINTS = /^(?:echo|printf|e?grep|rg|cat|which|man|ls)$/;
const DATABASE_CLIENT =
  /^(?:psql|mysql|mariadb|sqlite3?|duckdb|sqlcmd|clickhouse(?:-client)?|cqlsh|bq|snowsql|mongo(?:sh)?)$/;
const DESTRUCTIVE_STATEMENT =
  /\b(?:drop\s+(?:table|database|schema|column)|delete\s+from|truncate\s+\w|update\s+[\w."`]{1,200}\s+set)|\.(?:drop|dropDatabase|deleteMany)\(/i;
const TEMPORARY =
  /^(?:(?:\/private)?\/(?:tmp|var\/tmp|var\/folders|dev\/shm)\/.|\$\{?(?:\w{0,40}_)?(?:tmp|temp)(?:_?dir|_\w{1,40})?(?![a-z]))/i;

/** Tools write these again by themselves. */
const CACHE = /(?:^|\/)(?:__pycache__|\.(?:pytest|mypy|ruff)_cache)(?:\/|$)/;

/** What earlier commands of a line have established. */
interface Shell {
  /** Empty until a `cd` says where it is. */
  folder: string;
  depth: number;
}

function resolve(shell: Shell, path: string): string {
  const whole = /^[/~$]/.test(path) ? path : posix.join(shell.folder, path);
  return whole.length > LONGEST_PATH ? "" : posix.normalize(whole);
}

function isTemporary(shell: Shell, path: string): boolean {
  const whole = resolve(shell, path);
  return TEMPORARY.test(whole) || CACHE.test(whole);
}

function removesTree(shell: Shell, args: string[]): boolean {
  const paths = args.filter((arg) => !arg.startsWith("-"));
  // With no path, they come from a pipe or a substitution, and may be anywhere.
  const outside = paths.length === 0 || !paths.every((path) => isTemporary(shell, path));
  return outside && hasFlag(args, /r/i, "--recursive");
}

function findDeletes(shell: Shell, args: string[], input: string): boolean {
  const found = posix.join(args[0] ?? ".", "found");
  const action = args.findIndex((arg) => /^-(?:exec|execdir|ok)$/.test(arg));
  if (action < 0) return args.includes("-delete") && !isTemporary(shell, found);
  const words = args.slice(action + 1).filter((word) => word !== ";" && word !== "+");
  return wraps(
    shell,
    words.map((word) => (word === "{}" ? found : word)),
    input,
    1,
  );
}

/** Which of a wrapper's arguments take a value differs from one to the next, so each place is tried. */
function wraps(shell: Shell, words: string[], input: string, places: number): boolean {
  for (const [index, word] of words.slice(0, places).entries()) {
    const program = posix.basename(word);
    if (PRINTS.test(program)) return false;
    const inner = { ...shell, depth: shell.depth + 1 };
    if (runsIrreversible(inner, words.slice(index), input)) return true;
    // These have looked at the rest themselves.
    if (runsOthers(program)) return false;
  }
  return false;
}

const runsOthers = (program: string): boolean =>
  program === "find" || [WRAPPER, RUNNER, INTERPRETER].some((kind) => kind.test(program));

/** The command line is one quoted argument, or all the arguments from some place on, or the input. */
function interprets(shell: Shell, args: string[], input: string): boolean {
  const inner = (line: string): boolean => scriptIsIrreversible({ ...shell, depth: shell.depth + 1 }, line);
  const isLine = (arg: string): boolean => /[\s;&|]/.test(arg);
  const quoted = args.findIndex(isLine);
  if (quoted >= 0 && args.filter(isLine).some(inner)) return true;
  if (wraps(shell, quoted < 0 ? args : args.slice(0, quoted), "", WRAPPER_WORDS)) return true;
  const isClient = args.some((arg) => DATABASE_CLIENT.test(arg));
  return isClient ? DESTRUCTIVE_STATEMENT.test([...args, input].join(" ")) : inner(input);
}

function runsIrreversible(shell: Shell, words: string[], input: string): boolean {
  if (shell.depth > DEEPEST) return true;
  const start = words.findIndex((word) => !KEYWORD.test(word) && !ASSIGNMENT.test(word));
  if (start < 0) return false;
  const program = posix.basename(words[start] as string);
  const args = words.slice(start + 1);

  if (program === "cd" || program === "pushd") shell.folder = resolve(shell, args.at(-1) ?? "~");
  if (program === "rm") return removesTree(shell, args);
  if (program === "find") return findDeletes(shell, args, input);
  if (DATABASE_CLIENT.test(program)) return DESTRUCTIVE_STATEMENT.test([...args, input].join(" "));
  // A statement typed at a database's own prompt.
  if (/^(?:drop|delete|truncate|update)$/i.test(program))
    return DESTRUCTIVE_STATEMENT.test(words.join(" ")) && !(program === "truncate" && args[0] !== "table");
  if (INTERPRETER.test(program)) return interprets(shell, args, input);
  if (WRAPPER.test(program)) return wraps(shell, args, input, WRAPPER_WORDS);
  if (isIrreversibleProgram(program, args)) return true;
  const verb = RUNNER.test(program) ? args.findIndex((arg) => RUNNER_VERB.test(arg)) : -1;
  return verb >= 0 && wraps(shell, args.slice(verb + 1), input, WRAPPER_WORDS);
}

/** The text that reaches a command's standard input, as far as the line shows it. */
function inputOf({ input, pipedFrom }: SimpleCommand): string {
  if (!pipedFrom) return input;
  const [program = "", ...args] = pipedFrom.words;
  return input + (/^(?:echo|printf)$/.test(program) ? args.join(" ") : pipedFrom.input);
}

function scriptIsIrreversible(shell: Shell, line: string): boolean {
  if (line === "") return false;
  if (shell.depth > DEEPEST) return true;
  const { commands, substitutions } = parseScript(line);
  return (
    commands.some((command) => runsIrreversible(shell, command.words, inputOf(command))) ||
    substitutions.some((inner) => scriptIsIrreversible({ ...shell, depth: shell.depth + 1 }, inner))
  );
}

/** Whether any part of a command line is hard to undo. It reads the line only, not the scripts that the line starts. */
export function isHardToUndo(line: string): boolean {
  return scriptIsIrreversible({ folder: "", depth: 0 }, line);
}
