import { Button, CopyButton, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { hasToken, useInfo } from "../api.ts";
import { Heading, Panel } from "../parts/frames.tsx";

/** What an empty console shows. */
export function Welcome(): ReactNode {
  const known = useInfo().data?.gatewayUrl;
  // A gateway in this process may listen on every address, and the name that reached the console reaches it too.
  const gateway = `http://${location.hostname}:${known ? new URL(known).port : 4780}`;
  return (
    <Stack maw={720} mx="auto" mt="6vh" gap="sm">
      <Heading title="No runs yet" about="This page fills by itself when the first step arrives." />
      <Way
        title="Connect an agent"
        command={`export ANTHROPIC_BASE_URL=${gateway}\nexport OPENAI_BASE_URL=${gateway}/v1`}
      >
        Point its base URL at the gateway, and run it as usual. It keeps its own provider key.
        {hasToken() && " It must also send the gateway's token in the x-onbook-token header."}
        {!known && " Change the address if your gateway runs elsewhere."}
      </Way>
      <Way title="Import recorded runs" command={`onbook import ~/.claude/projects --url ${location.origin}`}>
        Onbook reviews the logs of Claude Code, Codex, Harbor and others as if they had run through it.
      </Way>
      <Way title="Watch the demo" command="onbook up --demo">
        Restart with scripted agents that run real commands. It needs no key.
      </Way>
    </Stack>
  );
}

function Way({
  title,
  command,
  children,
}: {
  title: string;
  command: string;
  children: ReactNode;
}): ReactNode {
  const copy = (
    <CopyButton value={command}>
      {({ copied, copy }) => (
        <Button size="compact-xs" onClick={copy}>
          {copied ? "Copied" : "Copy"}
        </Button>
      )}
    </CopyButton>
  );
  return (
    <Panel title={title} aside={isSecureContext && copy}>
      <Stack p="sm" gap="xs">
        <Text size="sm">{children}</Text>
        <div className="prose code">{command}</div>
      </Stack>
    </Panel>
  );
}
