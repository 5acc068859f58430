export const ARTIFACT_EVENTS = [] as const;
