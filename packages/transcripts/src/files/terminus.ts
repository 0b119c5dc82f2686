const TASK = "\nTask Description:\n";
const TERMINAL = "\nCurrent terminal state:\n";

/** Terminus puts its standing instructions, the task and the first screen into one message. */
export function splitTerminusPrompt(text: string): { policy: string; task: string; screen: string } | null {
  const task = text.indexOf(TASK);
  const terminal = text.lastIndexOf(TERMINAL);
  if (task < 0 || terminal < task) return null;
  return {
    policy: text.slice(0, task).trim(),
    task: text.slice(task + TASK.length, terminal).trim(),
    screen: text.slice(terminal + TERMINAL.length).trim(),
  };
}
