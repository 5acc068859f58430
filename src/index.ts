/** Carrel's programmatic API, as docs/api.md describes it. What is exported here is promised for good. */
export { CarrelError, type ErrorCode } from "./core/errors.ts";
export type * from "./entrypoints/api/contract.ts";
export { foundLibrary, openLibrary } from "./entrypoints/api/library.ts";
