// A rebuild that is spread over processes.
import { fork } from "node:child_process";
import { once } from "node:events";
import { OnbookError, setting, wholeNumber } from "@onbook/service";
import { z } from "zod";

const MOST_PROCESSES = 64;
const SHARE_FORM = "must be K/N, with K from 1 to N";

const share = z
  .string()
  .regex(/^\d{1,5}\/\d{1,5}$/, SHARE_FORM)
  .transform((text) => {
    const [number = 0, of = 0] = text.split("/").map(Number);
    return { number, of };
  })
  .refine(({ number, of }) => number >= 1 && number <= of, SHARE_FORM);

export const shareSettings = z.object({
  processes: setting(wholeNumber(1, MOST_PROCESSES).prefault(1), {
    value: "N",
    help: "on Kafka, share the partitions among this many processes",
  }),
  share: setting(share.optional(), {
    value: "K/N",
    help: "on Kafka, project only the Kth of N shares of the partitions, and do not switch",
  }),
});

/** Runs this command again for each share, all at once. If one fails, the others are ended. */
export async function runShares(count: number): Promise<void> {
  const [script = "", ...given] = process.argv.slice(1);
  const children = Array.from({ length: count }, (_, index) =>
    fork(script, [...given, "--share", `${index + 1}/${count}`], {
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    }),
  );
  const finished = children.map(async (child, index) => {
    const [code, signal] = await once(child, "exit");
    if (code === 0) return;
    throw new OnbookError(
      `Share ${index + 1}/${count} ended with ${signal ?? `code ${code}`}. Run onbook rebuild again to resume.`,
    );
  });
  try {
    await Promise.all(finished);
  } finally {
    for (const child of children) child.kill();
  }
}
