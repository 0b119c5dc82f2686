import { Button, Group, Modal, Stack } from "@mantine/core";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { type Act, useAct } from "../api.ts";
import { Failure } from "./frames.tsx";

interface Props {
  title: string;
  /** The words on the button that acts. */
  verb: string;
  danger?: boolean;
  /** Called on submit. It may throw an error for the operator to read. */
  act(): Act;
  /** Keeps the button from acting, while what was typed is not ready. */
  disabled?: boolean;
  /** Called once the action is in the log. `projected` is false if the tables do not show it yet. */
  onDone?(answer: { projected: boolean }): void;
  onClose(): void;
  children: ReactNode;
}

/** A dialog that ends in an operator's action, and stays open to say why if that fails. */
export function Confirm({ title, verb, danger, act, disabled, onDone, onClose, children }: Props): ReactNode {
  const action = useAct();
  // A second press can come before the page is drawn again with the button disabled.
  const sending = useRef(false);
  const submit = (): void => {
    if (sending.current || disabled) return;
    sending.current = true;
    action.mutate(act, {
      onSuccess(answer) {
        onDone?.(answer);
        onClose();
      },
      onError() {
        sending.current = false;
      },
    });
  };
  useFocusReturn();
  return (
    <Modal opened onClose={onClose} title={title} returnFocus={false}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submit();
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
              disabled={disabled}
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
