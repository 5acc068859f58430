import type { Command } from "../../conversation/command.ts";

export const CATALOGUE_COMMANDS: Command[] = [];
