import type { Command } from "../../conversation/command.ts";

export const MAP_COMMANDS: Command[] = [];
