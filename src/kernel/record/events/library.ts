import { z } from "zod";
import { Actor } from "../../../base/core/actor.ts";
import { Oid } from "../../../base/core/hash.ts";
import { ForgeAddress } from "../../../base/forge/forge.ts";
import { TurnId } from "./conversation.ts";

/** Events about the library as a whole: where it lives, how far `main` is approved, and what looks wrong. */
export const LIBRARY_EVENTS = [
  z.object({ type: z.literal("library.founded"), commit: Oid, version: z.string().optional() }),
  z.object({
    type: z.literal("library.moved"),
    forge: ForgeAddress,
    /** The forge's id for the repository. */
    repository: z.int().optional(),
    commit: Oid,
    /** The earlier issues and pull requests did not come along, so their numbers mean nothing here. */
    afresh: z.literal(true).optional(),
  }),
  /** How far the forge has been read, by its own clock. */
  z.object({
    type: z.literal("forge.read"),
    threads: z.string().nullable(),
    comments: z.string().nullable(),
  }),
  /** The forge cannot yet say who brought this commit to `main`. */
  z.object({ type: z.literal("landing.doubted"), commit: Oid }),
  z.object({
    type: z.literal("landing.judged"),
    from: Oid,
    to: Oid,
    verdict: z.enum(["approved", "foreign"]),
    by: Actor.nullable(),
    evidence: z.enum(["keyboard", "activity", "pull-request", "none"]),
    pull: z.int().nullable(),
    /** An administrator landed it, but the two-person rule wanted a second. */
    alone: z.literal(true).optional(),
    /** An administrator merged a proposal that held someone else's change, or something that she had dropped. */
    unwanted: z.enum(["changed", "dropped"]).optional(),
  }),
  z.object({ type: z.literal("main.ratified"), commit: Oid, reason: z.string() }),
  /** A `kind` and an `about` together name a finding, which is raised again only if it comes back after a fix, or to give it a `turn`. */
  z.object({
    type: z.literal("finding.raised"),
    kind: z.string(),
    about: z.string(),
    message: z.string(),
    /** The reply under which it is shown. */
    turn: TurnId.optional(),
  }),
] as const;
