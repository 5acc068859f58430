/** Carrel's programmatic API, as docs/reference/api.md describes it. What is exported here is promised for good. */
export { CarrelError, type ErrorCode } from "./base/core/errors.ts";
export type * from "./surfaces/api/contract.ts";
export { foundLibrary, openLibrary } from "./surfaces/api/library.ts";
