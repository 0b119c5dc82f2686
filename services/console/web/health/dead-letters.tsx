import { Badge, Button, Group, Textarea } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useView } from "../address.ts";
import { mayAct, ownTeam, type Page, type Shape, useApi } from "../api.ts";
import { counted } from "../format.ts";
import { Confirm } from "../parts/confirm.tsx";
import { Excerpt } from "../parts/excerpt.tsx";
import { Ago, Hint, Loaded, Pager, Panel } from "../parts/frames.tsx";

type Letter = Shape<"deadLetter">;

const pathOf = ({ topic, partition, offset }: Letter): string =>
  `/dead-letters/${encodeURIComponent(topic)}/${partition}/${offset}`;

export function DeadLetters(): ReactNode {
  const page = useApi<Page<"deadLetters", "deadLetter">>("/dead-letters", {
    limit: 20,
    cursor: useView().get("cursor"),
  });
  const [chosen, choose] = useState<Letter | null>(null);
  return (
    <Panel title="Dead letters">
      <Loaded query={page}>
        {({ deadLetters, next }) => (
          <>
            {deadLetters.length === 0 && <Hint>No record has been refused.</Hint>}
            <ul className="rows">
              {deadLetters.map((letter) => (
                <li key={pathOf(letter) + letter.consumer}>
                  <Group gap="xs" wrap="nowrap" align="flex-start" mb={4}>
                    <div className="grow">
                      <span className="title">Refused because {letter.reason}</span>
                      <div className="minor">
                        {letter.topic}, partition {letter.partition}, offset {letter.offset} · {letter.runId}{" "}
                        · {counted(letter.size, "byte")} · <Ago time={letter.at} />
                      </div>
                    </div>
                    {letter.resentAt && (
                      <Badge color="teal">
                        resent <Ago time={letter.resentAt} />
                      </Badge>
                    )}
                    {!letter.resentAt && mayAct() && !ownTeam() && (
                      <Button flex="none" onClick={() => choose(letter)}>
                        Resend
                      </Button>
                    )}
                  </Group>
                  {letter.preview && <Excerpt code lines={1} text={letter.preview} />}
                </li>
              ))}
            </ul>
            <Pager next={next} />
          </>
        )}
      </Loaded>
      {chosen && <Resend letter={chosen} onClose={() => choose(null)} />}
    </Panel>
  );
}

function Resend({ letter, onClose }: { letter: Letter; onClose(): void }): ReactNode {
  const [corrected, correct] = useState("");
  const body = (): object => {
    try {
      return corrected.trim() === "" ? {} : { event: JSON.parse(corrected) };
    } catch (error) {
      throw new Error(`The corrected event is not JSON: ${(error as Error).message}`);
    }
  };
  return (
    <Confirm
      title="Resend this record?"
      verb="Resend"
      act={() => ({ path: `${pathOf(letter)}/resend`, body: body() })}
      onClose={onClose}
    >
      It is read again, as Avro or JSON, and published under its run's key. That mends a wrong key, partition
      or format.
      <Textarea
        label="A corrected event to send in its place"
        description="As JSON. Leave it empty to send the record as it is."
        rows={6}
        value={corrected}
        onChange={(event) => correct(event.currentTarget.value)}
      />
    </Confirm>
  );
}
