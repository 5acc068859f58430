import { THIS_MACHINE } from "../../src/base/core/machine.ts";
import { FEATURES, runtimeOn } from "../../src/features.ts";
import { slashCommands } from "../../src/kernel/operations/derived.ts";
import { eventSchemas } from "../../src/kernel/record/event.ts";

await FEATURES.load();

export const RUNTIME = runtimeOn(THIS_MACHINE);
export const COMMANDS = slashCommands(FEATURES);
export const EVENT_SCHEMAS = eventSchemas(FEATURES);
export const EVENT_TYPES = new Set(EVENT_SCHEMAS.keys());
