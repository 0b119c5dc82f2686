import { Invalid, type Json, type Seen, type Wire } from "./script.ts";

/** Messages with `thread`, by which the provider keeps the history, the tools and the system prompt. */
export function withThreads(wire: Wire): Wire {
  const stored = new Map<string, Json>();
  const whole = (body: Json): Json => {
    if (body.thread?.type !== "continue") return body;
    const earlier = stored.get(body.thread.previous_message_id);
    if (!earlier) throw new Invalid("thread.previous_message_id: No such thread.");
    return { ...earlier, ...body, messages: [...earlier.messages, ...body.messages] };
  };
  const expanded = (seen: Seen): Seen => ({ ...seen, body: whole(seen.body) });
  return {
    ...wire,
    history: (body) => wire.history(whole(body)),
    check: (seen) => wire.check(expanded(seen)),
    answer(seen, say) {
      const answer = wire.answer(expanded(seen), say);
      const body = whole(seen.body);
      if (body.thread)
        stored.set(answer.body.id, { ...body, messages: [...body.messages, ...answer.messages] });
      return answer;
    },
  };
}
