import { appendFileSync } from "node:fs";
import { betaTool } from "@anthropic-ai/sdk/helpers/beta/json-schema";

const tool = (name, field, run) =>
  betaTool({
    name,
    description: name,
    inputSchema: { type: "object", properties: { [field]: { type: "string" } } },
    run,
  });

/** The same tools as in tools.py. */
export const tools = [
  tool("find_flight", "city", ({ city }) => {
    if (city !== "Oslo") throw new Error("that city has no airport");
    return "OB1";
  }),
  tool("book_seat", "seat", ({ seat }) => {
    appendFileSync("bookings.log", `${seat}\n`);
    if (seat !== "5B") throw new Error("that seat is taken");
    return "Booked.";
  }),
];
