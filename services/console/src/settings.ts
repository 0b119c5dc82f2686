import { namedToken, port, setting, token } from "@onbook/service";
import { z } from "zod";

const operatorToken = z.string().check((context) => {
  const [issue] =
    (context.value.includes("=") ? namedToken : token).safeParse(context.value).error?.issues ?? [];
  if (issue) context.issues.push({ code: "custom", message: issue.message, input: context.value });
});

export const consoleSettings = z.object({
  consolePort: setting(port.prefault(4781), { value: "PORT", help: "port of the console and its API" }),
  consoleToken: setting(z.array(operatorToken).prefault([]), {
    value: "[NAME=]TOKEN",
    repeat: true,
    help: "token that may read every run and act; without one, the first --token may",
  }),
  teamConsole: setting(z.array(namedToken).prefault([]), {
    value: "NAME=TOKEN",
    repeat: true,
    help: "token that may read and act on one team's runs alone",
  }),
  readToken: setting(z.array(operatorToken).prefault([]), {
    value: "[NAME=]TOKEN",
    repeat: true,
    help: "token that may read every run, but not act",
  }),
});
export type ConsoleSettings = z.output<typeof consoleSettings>;
