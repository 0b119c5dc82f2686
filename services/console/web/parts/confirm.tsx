import { Button, Group, Modal, Stack } from "@mantine/core";
import { type ReactNode, useEffect, useState } from "react";
import { type Act, useAct } from "../api.ts";
import { Failure } from "./frames.tsx";

interface Props {
  title: string;
  /** The words on the button that acts. */
  verb: string;
  danger?: boolean;
  /** Called on submit. It may throw an error for the operator to read. */
  act(): Act;
  onClose(): void;
  children: ReactNode;
}

/** A dialog that ends in an operator's action, and stays open to say why if that fails. */
export function Confirm({ title, verb, danger, act, onClose, children }: Props): ReactNode {
  const action = useAct();
  useFocusReturn();
  return (
    <Modal opened onClose={onClose} title={title} returnFocus={false}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          action.mutate(act, { onSuccess: onClose });
        }}
      >
        <Stack gap="sm" fz="sm">
          {children}
          <Failure error={action.error} />
          <Group justify="flex-end" gap="xs">
            <Button onClick={onClose}>Cancel</Button>
            <Button
              type="submit"
              variant="filled"
              color={danger ? "red" : undefined}
              loading={action.isPending}
            >
              {verb}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

/** The dialog is unmounted to close, so it has no closing state in which the library would return the focus. */
function useFocusReturn(): void {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
}
