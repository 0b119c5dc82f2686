import { Button, Group, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { mayAct, useAct } from "../api.ts";
import { Confirm } from "../parts/confirm.tsx";
import { Failure } from "../parts/frames.tsx";
import type { Lesson } from "./words.ts";

/** What an operator can do with a lesson. `brief` leaves out what needs a look at its details first. */
export function LessonActions({ lesson, brief = false }: { lesson: Lesson; brief?: boolean }): ReactNode {
  const { id, state, erased, agentKind } = lesson;
  const approval = useAct();
  const [asked, ask] = useState<"retire" | "widen" | null>(null);
  if (!mayAct() || erased) return null;
  const approve = (): void => approval.mutate({ path: `/lessons/${id}/approve` });
  return (
    <>
      <Group gap={6} mt={6}>
        {state !== "active" && (
          <Button
            variant={state === "proposed" ? "filled" : "default"}
            loading={approval.isPending}
            onClick={approve}
          >
            {state === "proposed" ? "Approve" : "Make active again"}
          </Button>
        )}
        {state !== "retired" && <Button onClick={() => ask("retire")}>{verbOf(lesson)}</Button>}
        {!brief && state !== "retired" && agentKind !== null && (
          <Button onClick={() => ask("widen")}>Widen to any agent</Button>
        )}
      </Group>
      <Failure error={approval.error} />
      {asked === "retire" && <ConfirmRetiring lesson={lesson} onClose={() => ask(null)} />}
      {asked === "widen" && (
        <Confirm
          title="Let it reach any kind of agent?"
          verb="Widen"
          act={() => ({ path: `/lessons/${id}/widen` })}
          onClose={() => ask(null)}
        >
          What works for one kind of agent often does not for another, which has other tools and another
          machine. The lesson stays within its team. This cannot be narrowed again.
        </Confirm>
      )}
    </>
  );
}

const verbOf = ({ state }: Lesson): string => (state === "proposed" ? "Decline" : "Retire");

function ConfirmRetiring({ lesson, onClose }: { lesson: Lesson; onClose(): void }): ReactNode {
  const [reason, setReason] = useState("");
  return (
    <Confirm
      title={`${verbOf(lesson)} this lesson?`}
      verb={verbOf(lesson)}
      danger={lesson.enforce}
      act={() => ({ path: `/lessons/${lesson.id}/retire`, body: { reason: reason.trim() || null } })}
      onClose={onClose}
    >
      <p>
        {lesson.enforce
          ? "Calls that match it are no longer refused."
          : "No agent is reminded of it, and it is not learned again."}{" "}
        It stays among the retired lessons, where it can be made active.
      </p>
      <TextInput
        label="Reason"
        data-autofocus
        maxLength={500}
        value={reason}
        onChange={(event) => setReason(event.currentTarget.value)}
      />
    </Confirm>
  );
}
