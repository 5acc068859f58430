import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { CarrelError, messageOf } from "../../base/core/errors.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Assistant } from "../../kernel/operations/assistant.ts";
import { toolName } from "../../kernel/operations/derived.ts";
import { type Operation, operationsOn } from "../../kernel/operations/operation.ts";
import { callFrom, performWith } from "../../kernel/operations/perform.ts";

export function addTools(
  server: McpServer,
  { machine }: Library,
  caller: () => Assistant,
  warn: (message: string) => void,
): void {
  const json = (value: unknown): CallToolResult => ({
    content: [{ type: "text", text: JSON.stringify(value) }],
  });

  async function answer(operation: Operation, input: unknown): Promise<CallToolResult> {
    const assistant = caller();
    const { library } = assistant;
    try {
      return await assistant.attend(async (session) => {
        if (operation.sees) assistant.assertSees(operation.sees);
        const call = { ...callFrom({ surface: "mcp", machine }), library, session, assistant };
        return json((await performWith(operation, call, input, { text: false })).value);
      });
    } catch (thrown) {
      const foreseen = thrown instanceof CarrelError;
      // What was not foreseen could quote anything, so only her own log has it.
      if (!foreseen) warn(messageOf(thrown));
      const error = foreseen
        ? { code: thrown.code, message: assistant.discreet(thrown.message) }
        : { code: "internal", message: "Something unexpected happened. The server's log says what." };
      return { ...json({ error }), isError: true };
    }
  }

  for (const operation of operationsOn(machine.features, "mcp")) {
    const { name, does, needs, input, on } = operation;
    const annotations = {
      readOnlyHint: !on.mcp?.adds,
      ...(on.mcp?.adds && { destructiveHint: false }),
      openWorldHint: false,
    };
    const description = needs === "assistant" ? does : `It ${does}.`;
    server.registerTool(
      toolName(name),
      { description, inputSchema: input.shape, annotations },
      (given: unknown) => answer(operation, given),
    );
  }
}
