export const COLLOQUY_EVENTS = [] as const;
