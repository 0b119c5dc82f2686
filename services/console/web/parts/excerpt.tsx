import { type ReactNode, useState } from "react";
import { counted } from "../format.ts";

const CHARACTERS_A_LINE = 90;

/** An agent's text. A long one shows `lines` at each end until it is opened, since a result says most at its end. */
export function Excerpt({
  text,
  code = false,
  lines = 3,
}: {
  text: string;
  code?: boolean;
  lines?: number;
}): ReactNode {
  const [open, setOpen] = useState(false);
  const whole = text.replace(/^\s*\n/, "").trimEnd();
  const room = lines * CHARACTERS_A_LINE;
  const head = whole
    .slice(0, room)
    .replace(/\s\S{1,20}$/, "")
    .split("\n")
    .slice(0, lines)
    .join("\n")
    .trimEnd();
  const tail = whole
    .slice(-room)
    .replace(/^\S{1,20}\s/, "")
    .split("\n")
    .slice(-lines)
    .join("\n");
  const hidden = whole.length - head.length - tail.length;
  const long = hidden > 2 * CHARACTERS_A_LINE;
  return (
    <div className={code ? "prose code" : "prose"}>
      {long ? head : whole}
      {long && open && whole.slice(head.length)}
      {long && (
        <button type="button" className="more" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? "Show less" : `Show ${counted(hidden, "more character")}`}
        </button>
      )}
      {long && !open && tail}
    </div>
  );
}
