import type { Command } from "../../conversation/command.ts";

export const FINDING_COMMANDS: Command[] = [];
