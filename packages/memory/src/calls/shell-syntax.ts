/** One program with its arguments, as a shell would start it. Variables and patterns are left as they are written. */
export interface SimpleCommand {
  words: string[];
  /** What it reads from a here-document or a here-string. */
  input: string;
  /** The command whose output is piped into it. */
  pipedFrom: SimpleCommand | null;
}

export interface Script {
  commands: SimpleCommand[];
  /** Double-quoted text that holds a command substitution, from the first one on. */
  substitutions: string[];
}

/** Each alternative begins with a different character or consumes what it has scanned, so reading is linear. */
const TOKEN = new RegExp(
  [
    /(?<space>[ \t\r]+)/,
    /(?<continuation>\\\r?\n)/,
    /(?<redirect><<<|<<-?|&>>?|[<>]&|>>|[<>](?!\())/,
    /(?<separator>\|\||\|&?|[;&\n()`]|[$<>]\()/,
    /'(?<single>[^']*)'?/,
    /(?<quote>")/,
    /\\(?<escaped>[\s\S]?)/,
    /(?<plain>[^ \t\r\n|;&()`<>'"\\$]+|\$)/,
  ]
    .map((part) => part.source)
    .join("|"),
  "y",
);

function closingQuote(line: string, from: number): number {
  let index = from;
  while (index < line.length && line[index] !== '"') index += line[index] === "\\" ? 2 : 1;
  return index;
}

function lineEnd(line: string, from: number): number {
  const end = line.indexOf("\n", from);
  return end < 0 ? line.length : end;
}

/** The body of a here-document that starts at `from`, and where the script goes on after it. */
function hereDocument(line: string, from: number, delimiter: string): [body: string, next: number] {
  for (let start = from; start < line.length; start = lineEnd(line, start) + 1) {
    const end = lineEnd(line, start);
    if (line.slice(start, end).trim() === delimiter) return [line.slice(from, start), end];
  }
  return [line.slice(from), line.length];
}

/**
 * Splits a command line into its commands. It is tolerant, since agents also type unfinished lines and keystrokes
 * into a terminal: an open quote ends with the text, and brackets only separate commands.
 */
export function parseScript(line: string): Script {
  const script: Script = { commands: [], substitutions: [] };
  let command: SimpleCommand = { words: [], input: "", pipedFrom: null };
  let word: string | null = null;
  let redirect: string | null = null;
  let awaitedDocuments: [SimpleCommand, delimiter: string][] = [];

  function endWord(): void {
    if (word === null) return;
    if (redirect === null) command.words.push(word);
    else if (redirect === "<<<") command.input += word;
    else if (redirect.startsWith("<<")) awaitedDocuments.push([command, word]);
    word = null;
    redirect = null;
  }

  function endCommand(isPipe: boolean): void {
    endWord();
    redirect = null;
    if (command.words.length === 0) return;
    script.commands.push(command);
    command = { words: [], input: "", pipedFrom: isPipe ? command : null };
  }

  let index = 0;
  while (index < line.length) {
    if (word === null && line[index] === "#") index = lineEnd(line, index);
    TOKEN.lastIndex = index;
    const token = TOKEN.exec(line)?.groups;
    if (!token) break;
    index = TOKEN.lastIndex;
    if (token.continuation) continue;
    if (token.space) endWord();
    else if (token.redirect) {
      // In `2>file`, the digit belongs to the redirection.
      if (/^\d$/.test(word ?? "")) word = null;
      endWord();
      redirect = token.redirect;
    } else if (token.separator) {
      endCommand(token.separator === "|" || token.separator === "|&");
      if (token.separator !== "\n") continue;
      for (const [reader, delimiter] of awaitedDocuments)
        [reader.input, index] = hereDocument(line, index, delimiter);
      awaitedDocuments = [];
    } else if (token.quote) {
      const end = closingQuote(line, index);
      const text = line.slice(index, end);
      const substitution = text.replace(/\\./gs, "  ").search(/\$\(|`/);
      if (substitution >= 0) script.substitutions.push(text.slice(substitution));
      word = (word ?? "") + text.replace(/\\(?:(["\\$`])|\n)/g, "$1");
      index = end + 1;
    } else word = (word ?? "") + (token.single ?? token.escaped ?? token.plain);
  }
  endCommand(false);
  return script;
}
