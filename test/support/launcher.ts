import { missingPrograms } from "@onbook/infra";
import { isCi } from "./provision.ts";

const missing = missingPrograms().join(", ");

/** Whether a test can `launch()` services of its own, to stop and kill. Docker is no substitute for that. */
export const canLaunch = missing === "";

if (!canLaunch && isCi(process.env))
  throw new Error(`Under CI the fault tests must run. The launcher needs ${missing}.`);
