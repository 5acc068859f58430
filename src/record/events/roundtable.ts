export const ROUNDTABLE_EVENTS = [] as const;
