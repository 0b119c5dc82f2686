import { OnbookError } from "@onbook/service";
import { createScanner, printParseErrorCode, visit } from "jsonc-parser";

/** A JSON value is parsed whole, and a string in Node holds at most about 512 MB. */
export const MAX_VALUE_BYTES = 256 * 2 ** 20;
const TOO_LONG = "one JSON value is over 256 MB. Split it, or write one run or record a line.";
const NEWLINE = 0x0a;

/** A fault in the text of a file. */
export class Misread extends OnbookError {
  readonly line: number;

  constructor(line: number, cause: string) {
    super(cause);
    this.line = line;
  }
}

export interface Value {
  value: unknown;
  /** Where it starts, such as "line 3". */
  place: string;
}

/** Splits bytes into JSON values: one a line, or documents spread over many lines. It gives a damaged line as its fault, and goes on. */
export class Splitter {
  readonly #decoder = new TextDecoder("utf-8", { fatal: true });
  #line = 0;
  #pieces: Buffer[] = [];
  #bytes = 0;
  /** The lines of a document that is not complete yet. */
  #document: string[] = [];
  #start = 0;
  /** Whether a line was a whole value. After that, one that is not is a fault and no document's beginning. */
  #lines = false;
  #mayEndEarly = true;

  *write(chunk: Buffer): Generator<Value | Misread> {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      // A small compressed file can hold millions of empty lines.
      if (end === start && this.#bytes === 0) this.#line += 1;
      else {
        this.#keep(chunk.subarray(start, end));
        yield* this.#endLine(false);
      }
      start = end + 1;
    }
    if (start < chunk.length) this.#keep(chunk.subarray(start));
  }

  *end(): Generator<Value | Misread> {
    yield* this.#endLine(true);
    if (this.#document.length > 0) yield parse(this.#document.join("\n"), this.#start, "file");
  }

  #keep(piece: Buffer): void {
    this.#pieces.push(piece);
    this.#bytes += piece.length + 1;
    if (this.#bytes > MAX_VALUE_BYTES)
      throw new Misread(this.#document.length ? this.#start : this.#line + 1, TOO_LONG);
  }

  *#endLine(last: boolean): Generator<Value | Misread> {
    this.#line += 1;
    try {
      yield* this.#readLine(last);
    } catch (error) {
      if (this.#document.length > 0 || !(error instanceof Misread)) throw error;
      yield error;
    }
    if (this.#document.length === 0) this.#bytes = 0;
  }

  *#readLine(last: boolean): Generator<Value> {
    const text = this.#decode(last);
    if (this.#document.length > 0) return yield* this.#extend(text);
    if (!/\S/.test(text)) return;
    this.#start = this.#line;
    let value: Value;
    try {
      value = parse(text, this.#line, last ? "file" : "line");
    } catch (error) {
      const opens = this.#lines
        ? /^[[{]\s*$/.test(text)
        : /^\s*\[/.test(text) || /[[{,:]$/.test(text.trimEnd());
      if (last || !opens || !(error instanceof Incomplete)) throw error;
      this.#document = [text];
      return;
    }
    this.#lines = true;
    yield value;
  }

  /** An indented document ends at the first bracket in the margin, and another may follow it. */
  *#extend(text: string): Generator<Value> {
    this.#document.push(text);
    if (!this.#mayEndEarly || !/^[\]}]\s*$/.test(text)) return;
    let value: unknown;
    try {
      value = parse(this.#document.join("\n"), this.#start, "file").value;
    } catch {
      this.#mayEndEarly = false;
      return;
    }
    this.#document = [];
    yield { value, place: `line ${this.#start}` };
  }

  #decode(last: boolean): string {
    const [only, ...more] = this.#pieces;
    const bytes = only && more.length === 0 ? only : Buffer.concat(this.#pieces);
    this.#pieces = [];
    try {
      // A file that was cut in the middle of a character is better reported as cut.
      return this.#decoder.decode(bytes, { stream: last });
    } catch {
      throw new Misread(this.#line, "this is not UTF-8 text. Save the file as UTF-8.");
    }
  }
}

class Incomplete extends Misread {}

function parse(text: string, line: number, unit: "line" | "file"): Value {
  try {
    return { value: JSON.parse(text), place: `line ${line}` };
  } catch {
    const mended = withoutNonFinite(text);
    if (mended !== text) return parse(mended, line, unit);
    throw locate(text.trimEnd(), line, unit);
  }
}

/** Python writes NaN and Infinity, which JSON lacks. They become null. */
function withoutNonFinite(text: string): string {
  if (!/NaN|Infinity/.test(text)) return text;
  const scanner = createScanner(text, true);
  let [mended, copied] = ["", 0];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const [start, end] = [scanner.getTokenOffset(), scanner.getPosition()];
    if (!/^(?:NaN|Infinity)$/.test(text.slice(start, end))) continue;
    mended += `${text.slice(copied, text[start - 1] === "-" ? start - 1 : start)}null`;
    copied = end;
  }
  return mended + text.slice(copied);
}

/** Node's own message gives no place for most faults, and quotes the text, which may hold a secret. */
function locate(text: string, first: number, unit: "line" | "file"): Misread {
  const onError = (code: number, offset: number, length: number, line: number, column: number): never => {
    const fault = printParseErrorCode(code)
      .replace(/(?<=.)[A-Z]/g, " $&")
      .toLowerCase();
    const atEnd =
      offset >= text.length || (offset + length >= text.length && /^(unexpected end|invalid)/.test(fault));
    if (atEnd && /^\s*[[{]/.test(text))
      throw new Incomplete(first + line, `the ${unit} ends in the middle of a record.`);
    throw new Misread(first + line, `this is not valid JSON (${fault}, column ${column + 1}).`);
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch (error) {
    if (error instanceof Misread) return error;
  }
  return new Misread(first, "this is not valid JSON.");
}
