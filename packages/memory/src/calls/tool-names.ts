/** What a call does: it only looks, it edits a file in the agent's workspace, or it does something hard to undo. */
export type Effect = "read" | "edit" | "write";

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

/** Words that are verbs of reading wherever they stand. */
const READ_VERBS = setOf(`get read fetch find lookup retrieve describe show inspect browse grep glob ls cat
  calculate compute think explain summarize summarise analyze analyse compare validate whoami wait poll sleep`);
/** Verbs of reading that are also nouns, as in `list_delete`. */
const READ_VERBS_OR_NOUNS = setOf(`list search query view check count look preview estimate download scan peek
  ping diff screenshot`);
/** A name with no verb that ends in one of these gives information, as `git_status` does. */
const INFORMATION = setOf(`status info information details detail history log logs stats statistics summary
  metadata schema tree exists output docs documentation help version health balance calculator`);
/** A name that opens with one of these asks a question. */
const QUESTIONS = setOf("is has can does what which who where when how");

const WRITE_VERBS = setOf(`create add insert append put set update modify edit write replace rename move save
  delete remove drop destroy purge clear erase wipe truncate reset revoke cancel send submit publish unpublish
  execute apply approve reject accept decline assign unassign enable disable activate deactivate suspend resume
  start stop restart kill terminate install uninstall upload mark dismiss manage toggle pay buy sell withdraw
  subscribe unsubscribe register invite lock unlock freeze unfreeze close reopen restore revert upsert make`);
/** Verbs of writing that are as often nouns, as in `release_list`. */
const WRITE_VERBS_OR_NOUNS = setOf(`book order refund return exchange transfer charge post push merge commit
  deploy release run change patch request schedule archive share sync import fork reply report record`);
const CONJUNCTIONS = setOf("and or then");

const EDIT_VERBS = setOf("edit editor multiedit write replace patch apply insert append create move save");
const FILE_WORDS = setOf("file files notebook directory str diff");
const EDIT_FILLERS = setOf("multi search find and in into to text based tool content string lines new code");

const SHELLS = setOf("bash sh zsh shell powershell terminal");
const RUNNING = setOf("run exec execute command commands cmd local container sandbox unified ssh");

/** Tools with which coding agents plan, ask, delegate and finish. They act on nothing outside the agent. */
const HARNESS_TOOLS =
  setOf(`task agent skill todowrite todoread writetodos updatetodolist updateplan taskcreate
  taskupdate taskstop enterplanmode exitplanmode askuserquestion askfollowupquestion askuser requestuserinput
  killshell killbash spawnagent sendinput closeagent resumeagent structuredoutput websearch webfetch`);

/** The words of a name in any casing: `getHTTPStatus`, `GET_STATUS` and `get-status` alike. */
function wordsOf(name: string): string[] {
  return name
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, " ")
    .toLowerCase()
    .split(/\P{L}+/u)
    .filter(Boolean);
}

/** MCP clients put the server's name first, as in `mcp__search__delete_index`. It says nothing about the tool. */
export function toolWords(name: string): string[] {
  return wordsOf(name.split("__").findLast(Boolean) ?? "");
}

/** `run_terminal_cmd` and `exec_command` run a shell's line. `send_device_command` and `execute_trade` do not. */
export function isShellTool(name: string): boolean {
  const words = toolWords(name);
  return words.some((word) => SHELLS.has(word)) || words.every((word) => RUNNING.has(word));
}

export function isHarnessTool(name: string): boolean {
  return HARNESS_TOOLS.has(wordsOf(name).join(""));
}

/** `edit_file` and `apply_patch` edit files. `edit_order` does not, and a server's bare `patch` needs a path. */
export function isFileEditor(name: string, hasPath: boolean): boolean {
  const words = toolWords(name);
  const known = (word: string): boolean =>
    EDIT_VERBS.has(word) || FILE_WORDS.has(word) || EDIT_FILLERS.has(word);
  if (!words.every(known) || !words.some((word) => EDIT_VERBS.has(word))) return false;
  const isBuiltIn = !name.includes("__") && words.some((word) => /edit|write|patch|replace/.test(word));
  return hasPath || isBuiltIn || words.some((word) => FILE_WORDS.has(word));
}

const isReadWord = (word: string): boolean => READ_VERBS.has(word) || READ_VERBS_OR_NOUNS.has(word);
const isWriteWord = (word: string): boolean => WRITE_VERBS.has(word) || WRITE_VERBS_OR_NOUNS.has(word);

/**
 * Whether a tool's name says that it only reads. Where it has both kinds of verb, the first one decides
 * (`get_refund`, `add_to_list`), unless that one can be a noun and the name ends in a verb (`order_get`, `list_delete`).
 */
export function nameSaysRead(name: string): boolean {
  const words = toolWords(name);
  const last = words.at(-1) ?? "";
  const follows = (index: number, before: Set<string>): boolean => before.has(words[index - 1] ?? "");
  if (words.some((word, index) => isWriteWord(word) && follows(index, CONJUNCTIONS))) return false;
  if (words.some((word, index) => /^(?:in|out|off)$/.test(word) && words[index - 1] === "check"))
    return false;
  if (QUESTIONS.has(words[0] ?? "")) return true;

  const verb = words.find((word) => isReadWord(word) || isWriteWord(word));
  if (verb === undefined) return INFORMATION.has(last);
  if (READ_VERBS.has(verb)) return last !== "replace";
  if (READ_VERBS_OR_NOUNS.has(verb)) return !WRITE_VERBS.has(last);
  if (WRITE_VERBS.has(verb)) return false;
  return words.some((word) => READ_VERBS.has(word)) || /^(?:list|search|view)$/.test(last);
}
