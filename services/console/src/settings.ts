import { port, setting, token } from "@onbook/service";
import { z } from "zod";

export const consoleSettings = z.object({
  consolePort: setting(port.prefault(4781), { value: "PORT", help: "port of the console and its API" }),
  consoleToken: setting(z.array(token).prefault([]), {
    value: "TOKEN",
    repeat: true,
    help: "token that may read every run and act; without one, the first --token may",
  }),
  readToken: setting(z.array(token).prefault([]), {
    value: "TOKEN",
    repeat: true,
    help: "token that may read every run, but not act",
  }),
});
export type ConsoleSettings = z.output<typeof consoleSettings>;
