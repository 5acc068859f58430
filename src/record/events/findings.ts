export const FINDING_EVENTS = [] as const;
