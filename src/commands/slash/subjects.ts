import type { Command } from "../../conversation/command.ts";

export const SUBJECT_COMMANDS: Command[] = [];
