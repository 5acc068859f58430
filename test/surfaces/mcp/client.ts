import { PassThrough } from "node:stream";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { runCli } from "../../../src/surfaces/cli/program.ts";
import type { Cli } from "../../support/cli.ts";

export async function call(client: Client, name: string, args: Record<string, unknown>) {
  const { content } = await client.callTool({ name, arguments: args });
  return JSON.parse((content as { text: string }[])[0]?.text ?? "");
}

/** The SDK's client, talking to `carrel mcp` in this process. The stdio framing is the same in both directions. */
export async function connected(cli: Cli, work: (client: Client) => Promise<void>): Promise<void> {
  const streams = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: process.stderr };
  const served = runCli(
    ["mcp"],
    streams,
    { env: cli.env, now: () => new Date(), localModels: cli.localModels },
    cli.dir,
  );
  const client = new Client({ name: "Desk\nLamp", version: "1" });
  await client.connect(new StdioServerTransport(streams.stdout, streams.stdin));
  try {
    await work(client);
  } finally {
    streams.stdin.end();
    await served;
    await client.close();
  }
}
