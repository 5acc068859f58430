/** Carrel's programmatic API. These are the functions that the command line calls. */
export { type Added, add } from "./commands/add.ts";
export { type Findings, type ListedFinding, listFindings, markFindingsSeen } from "./commands/findings.ts";
export { init } from "./commands/init.ts";
export { bytesAt } from "./commands/look-up.ts";
export * from "./commands/map/queries.ts";
export { type Decided, merge, type OpenProposal, openProposals, reject } from "./commands/proposals.ts";
export { type Exchange, type Said, say } from "./commands/say.ts";
export { type Session, sessionIn } from "./commands/session.ts";
export { type Usage, usageOf } from "./commands/usage.ts";
export { CarrelError, type ErrorCode } from "./core/errors.ts";
export { type Machine, THIS_MACHINE } from "./core/machine.ts";
export { checkLibrary } from "./custody/check.ts";
export { replayLibrary } from "./custody/replay.ts";
export { openLibrary } from "./library/locate.ts";
