import type { Cli } from "../support/cli.ts";

export async function mergeAll(cli: Cli): Promise<void> {
  const { proposals } = await cli.json<{ proposals: { number: number }[] }>("proposals");
  for (const { number } of proposals) await cli.json("merge", String(number), "--reason", "It is right");
}

/** Says something, and merges all that waits. */
export async function approve(cli: Cli, command: string, conversation?: string): Promise<void> {
  await cli.say(command, conversation);
  await mergeAll(cli);
}
