import { type Context, setting, toggle } from "@onbook/service";
import type { z } from "zod";

export interface Command<Settings extends z.ZodObject = z.ZodObject> {
  name: string;
  summary: string;
  /** In commander's notation, such as `<run>` or `<file...>`. */
  operands?: string;
  /** Each key is a flag, an `ONBOOK_*` variable and a key of the config file. */
  settings: Settings;
  /** Throw an `OnbookError` for one clear line and a non-zero exit, or return the exit code. */
  run(settings: z.output<Settings>, operands: string[], context: Context): Promise<number | undefined>;
}

export function defineCommand<Settings extends z.ZodObject>(command: Command<Settings>): Command {
  return command;
}

export const jsonSetting = { json: setting(toggle.prefault(false), { help: "print JSON" }) };
