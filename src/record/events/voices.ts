export const VOICES_EVENTS = [] as const;
