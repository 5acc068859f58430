export const CHORUS_EVENTS = [] as const;
