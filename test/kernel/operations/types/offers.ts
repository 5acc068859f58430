// types.long.test.ts compiles this. An expected error that does not come fails it.
import { NO_INPUT, operation } from "../../../../src/kernel/operations/operation.ts";

const DECIDING = { name: "decide", does: "decides", input: NO_INPUT, run: () => null };

operation({ ...DECIDING, needs: "reader", on: { mcp: {}, tool: {} } });
operation({ ...DECIDING, needs: "administrator", on: { cli: {} } });
// @ts-expect-error
operation({ ...DECIDING, needs: "administrator", on: { mcp: {} } });
// @ts-expect-error
operation({ ...DECIDING, needs: "administrator", on: { tool: {} } });
// @ts-expect-error
operation({ ...DECIDING, needs: "session", on: { tool: {} } });
// @ts-expect-error
operation({ ...DECIDING, needs: "library", on: { mcp: {} } });
// @ts-expect-error
operation({ ...DECIDING, needs: "reader", run: ({ library }) => library.append, on: { tool: {} } });
// @ts-expect-error
operation({ ...DECIDING, needs: "assistant", run: ({ administrator }) => administrator, on: { mcp: {} } });
