import { jsonFile, sha256 } from "../../../base/core/hash.ts";
import type { Completion } from "../../../base/providers/provider.ts";
import type { PaidCall } from "../../library/call-notes.ts";
import { type CallManifest, type RequestSection, requestHash } from "../../record/call-manifest.ts";
import type { EventOf } from "../../record/event.ts";
import type { Tokens } from "../../record/events/agents.ts";
import { manifestPath, responsePath } from "../../record/paths.ts";
import type { SealedContext } from "./context.ts";
import type { Request } from "./request.ts";

/** What was asked, and what came of it. */
export interface Call {
  request: Request;
  sealed: SealedContext;
  /** The whole request, with the sections of its parent. */
  sections: RequestSection[];
  completion: Completion;
  tokens: Tokens;
  /** The local models that an `offline` call used. */
  models?: string[];
}

/** A call's manifest with its blobs and response, and the event that names it, but for who pays. */
export function asRecorded(
  { request, sealed, sections, completion, tokens, models = [] }: Call,
  main: string,
  time: string,
): { event: Omit<EventOf<"call.made">, "payer" | "actor">; files: PaidCall["files"] } {
  const { role, binding } = request.part;
  const { outcome } = completion;
  const response = completion.raw === null ? null : jsonFile(completion.raw);
  const manifest: CallManifest = {
    format: 1,
    time,
    role,
    binding,
    settings: completion.sent,
    prompt: { path: request.prompt.path, sha256: sha256(request.prompt.text) },
    codec: request.codec,
    main,
    edges: request.edges ?? [],
    parent: request.parent?.manifest ?? null,
    sections: sealed.parts,
    request: requestHash(sections),
    outcome,
    problem: completion.problem,
    model: completion.model,
    usage: completion.usage,
    response: response && sha256(response),
  };
  const content = jsonFile(manifest);
  const hash = sha256(content);
  const files = [{ path: manifestPath(hash), content }, ...sealed.blobs];
  if (response) files.push({ path: responsePath(sha256(response)), content: response });
  const used = models.length > 0 && { models };
  return { event: { type: "call.made", manifest: hash, role, binding, outcome, tokens, ...used }, files };
}
