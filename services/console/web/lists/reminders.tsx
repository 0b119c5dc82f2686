import { Group } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { runPath, useView } from "../address.ts";
import { type Page, useApi } from "../api.ts";
import { LessonChips } from "../lessons/link.tsx";
import { DeliveryBadge, Rating } from "../parts/badges.tsx";
import { Ago, Heading, Hint, Loaded, Pager, Panel } from "../parts/frames.tsx";

export function RemindersPage(): ReactNode {
  return (
    <div className="narrow">
      <Heading
        title="Reminders"
        about="What the memory agent has said across the fleet. Each leads to its step and its evidence."
      />
      <Panel title="Newest first">
        <ReminderList />
      </Panel>
    </div>
  );
}

export function ReminderList({ brief = false }: { brief?: boolean }): ReactNode {
  const cursor = useView().get("cursor");
  const page = useApi<Page<"reminders", "reminder">>(
    "/reminders",
    brief ? { limit: 3 } : { limit: 25, cursor },
  );
  return (
    <Loaded query={page}>
      {({ reminders, next }) => (
        <>
          {reminders.length === 0 && (
            <Hint>None so far. The memory agent is silent unless it has something to add.</Hint>
          )}
          <ul className="rows">
            {reminders.map((found) => (
              <li key={found.id}>
                <Link
                  href={runPath(found.runId, { step: found.step })}
                  className={brief ? "title plain clamp" : "title plain clamp tall"}
                >
                  {found.reminder}
                </Link>
                <Group gap="xs" wrap="nowrap" mt={4} className="minor">
                  <DeliveryBadge delivery={found} recorded={found.imported} />
                  <span className="line grow">
                    Step {found.step} of {found.title || found.runId}
                  </span>
                  {!brief && <LessonChips ids={found.cites} />}
                  <Ago time={found.at} />
                  {!brief && <Rating {...found} />}
                </Group>
              </li>
            ))}
          </ul>
          {!brief && <Pager next={next} />}
        </>
      )}
    </Loaded>
  );
}
