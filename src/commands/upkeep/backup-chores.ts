import type { Chore } from "./chore.ts";

export const BACKUP_CHORES: Chore[] = [];
