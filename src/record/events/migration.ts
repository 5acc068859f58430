export const MIGRATION_EVENTS = [] as const;
