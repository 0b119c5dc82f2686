import { label, setting } from "@onbook/service";
import { z } from "zod";

/** The flags by which a command is narrowed to some runs. */
export const runChoiceSettings = {
  run: setting(z.array(z.string().min(1)).prefault([]), {
    value: "ID",
    repeat: true,
    help: "only this run",
  }),
  label: setting(z.array(label).prefault([]), {
    value: "KEY=VALUE",
    repeat: true,
    help: "only runs with it",
  }),
};
