import { Alert, Button, TextInput } from "@mantine/core";
import { PlayIcon, StopIcon } from "@primer/octicons-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { runPath } from "../address.ts";
import { type Shape, useApi } from "../api.ts";
import { Confirm } from "../parts/confirm.tsx";
import { Ago } from "../parts/frames.tsx";

function useStop(runId: string): Shape<"stopState">["stop"] | undefined {
  const { data, isPlaceholderData } = useApi<Shape<"stopState">>(`${runPath(runId)}/stop`);
  return isPlaceholderData ? undefined : data?.stop;
}

export function StopButton({ runId }: { runId: string }): ReactNode {
  const stop = useStop(runId);
  const [asked, ask] = useState<"stop" | "undo" | null>(null);
  const [reason, setReason] = useState("");
  const [isLate, setLate] = useState(false);
  if (stop && stop.runId !== runId) return null;
  const path = `${runPath(runId)}/stop`;
  const ending = {
    onClose: () => ask(null),
    onDone: ({ projected }: { projected: boolean }) => setLate(!projected),
  };
  return (
    <>
      {isLate && <span role="status">The order is in the log, but may not be in force yet. See Health.</span>}
      <Button
        leftSection={stop ? <PlayIcon size={14} /> : <StopIcon size={14} />}
        onClick={() => ask(stop ? "undo" : "stop")}
      >
        {stop ? "Undo stop" : "Stop"}
      </Button>
      {asked === "stop" && (
        <Confirm
          title="Stop this run?"
          verb="Stop the run"
          danger
          act={() => ({ path, body: { reason: reason.trim() || null } })}
          {...ending}
        >
          Its model calls, and its sub-agents', are refused within two seconds. You can undo this.
          <TextInput
            label="Reason"
            description="Optional. The agent is told it."
            maxLength={500}
            value={reason}
            onChange={(event) => setReason(event.currentTarget.value)}
          />
        </Confirm>
      )}
      {asked === "undo" && (
        <Confirm
          title="Let this run go on?"
          verb="Let it go on"
          act={() => ({ path, method: "DELETE" })}
          {...ending}
        >
          Its next call goes through, and its caps count afresh. An agent that has quit must be started again.
        </Confirm>
      )}
    </>
  );
}

export function StopNotice({ runId }: { runId: string }): ReactNode {
  const stop = useStop(runId);
  if (!stop) return null;
  return (
    <Alert color="red" p="xs" mb="sm">
      Stopped <Ago time={stop.at} />
      {stop.operator && ` by ${stop.operator}`}
      {stop.runId !== runId && (
        <>
          , as a sub-agent of{" "}
          <Link href={runPath(stop.runId)} className="in-text">
            {stop.runId}
          </Link>
        </>
      )}
      . {stop.reason}
    </Alert>
  );
}
