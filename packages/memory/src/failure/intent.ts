import { type Command, isPolling } from "../steps/commands.ts";

const LONGEST_COMMAND = 2000;
const QUOTED = /'[^']*'|"[^"]*"/g;

const READING_TOOL = /(?:^|[_.-])(?:read|view|cat|grep|tail|logs?)(?:$|[_.-]|file)|file_?contents?/i;
const READING_PROGRAM =
  /^(?:sudo )?(?:z?cat|tail|head|less|more|nl|[ez]?grep|rg|sed -n|awk|jq|diff|journalctl|dmesg|git (?:log|show|diff|grep|blame|status)|(?:docker|docker compose|kubectl) logs|cd|ls|pwd|find|echo|sort|uniq|cut|wc)(?: |$)/;

/** A command line without its quoted arguments, whose `|` and `;` mean nothing to the shell. */
const unquoted = ({ text }: Command): string => text.slice(0, LONGEST_COMMAND).replace(QUOTED, "_");

/** Whether it only shows what is there, such as a file or a log. Errors in that content are not the call's own. */
export function onlyReads(command: Command): boolean {
  if (!command.shell) return READING_TOOL.test(command.tool) || /^\{"command": ?"view"/.test(command.text);
  return unquoted(command)
    .split(/&&|[|;\n]/)
    .every((piece) => piece.trim() === "" || READING_PROGRAM.test(piece.trim()));
}

/** Whether the line's exit code is that of its last program only, so that an earlier one may fail unseen. */
export function hidesExitCode(command: Command): boolean {
  return command.shell && /[|;\n]/.test(unquoted(command));
}

/** Whether it prints a server's answer. These programs exit with 0 on any HTTP status. */
export function fetches(command: Command): boolean {
  return command.shell && /(?:^|[;&|] ?)(?:curl|wget|http) /.test(unquoted(command));
}

/** Whether it ends in a program whose exit code 1 means "no match" or "they differ". */
export function searches(command: Command): boolean {
  return /(?:^|[|;&] ?)(?:e?grep|rg|pgrep|diff|cmp)\b[^|;&]{0,400}$/.test(unquoted(command));
}

const SLEEPS = /(?:^|[;&|(]\s{0,4}|\bdo )sleep \d/m;
const ASKS_FOR_NEWS =
  /^(?:tail|ps|pgrep|jobs|top|squeue|nvidia-smi|(?:docker|kubectl) (?:ps|logs|get)|gh run)\b/;
const NOT_YET = /\b(?:pending|running|queued|processing|in[ _]progress|not ready)\b/i;

/** Whether the agent was waiting for something, so that it is right to ask again. */
export function isWaiting(commands: readonly Command[], output: string, hasFailed: boolean): boolean {
  if (commands.length === 0) return false;
  if (commands.every(isPolling) || commands.some(({ shell, text }) => shell && SLEEPS.test(text)))
    return true;
  const watches = commands.every(({ shell, text }) => shell && ASKS_FOR_NEWS.test(text));
  return !hasFailed && (watches || (output.length < 500 && NOT_YET.test(output)));
}
