import type { Chore } from "./chore.ts";

export const MIGRATION_CHORES: Chore[] = [];
