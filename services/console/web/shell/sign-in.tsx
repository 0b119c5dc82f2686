import { Button, Paper, PasswordInput, Stack, Text, Title } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { setToken } from "../api.ts";

export function SignIn({ refused }: { refused: boolean }): ReactNode {
  const [token, type] = useState("");
  return (
    <main>
      <Paper withBorder p="xl" maw={400} mx="auto" mt="15vh">
        <form
          onSubmit={(event) => {
            event.preventDefault();
            setToken(token.trim());
          }}
        >
          <Stack>
            <img src="/assets/icon.svg" alt="" width={36} height={36} />
            <Title order={1} size="h3">
              This console needs a token
            </Title>
            <Text size="sm" c="dimmed">
              Use the one that Onbook was started with. This browser keeps it until you sign out.
            </Text>
            <PasswordInput
              label="Token"
              value={token}
              onChange={(event) => type(event.currentTarget.value)}
              error={refused && "That token does not open this console."}
              autoFocus
            />
            <Button type="submit" variant="filled" size="sm" disabled={token.trim() === ""}>
              Open
            </Button>
          </Stack>
        </form>
      </Paper>
    </main>
  );
}
