export const BACKUP_EVENTS = [] as const;
