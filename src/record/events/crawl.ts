export const CRAWL_EVENTS = [] as const;
