import type { Command } from "../../conversation/command.ts";

export const ARTIFACT_COMMANDS: Command[] = [];
