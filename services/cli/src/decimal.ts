import { z } from "zod";

/** A number as a flag or a config file gives it. Coercion alone would read an empty flag as 0. */
export const decimal = z.union(
  [
    z.number(),
    z
      .string()
      .regex(/^-?(?:\d{1,15}(?:\.\d*)?|\.\d+)$/, "must be a number")
      .transform(Number),
  ],
  "must be a number",
);
