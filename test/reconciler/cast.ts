import type { Call, Reply } from "../support/model-server.ts";
import { sampleCast } from "../support/sample-cast.ts";

/** The sample cast, whose scribe also files an edge for each sentence such as "Tea goes with biscuits." */
export function cast(call: Call): Reply {
  const reply = sampleCast(call);
  const drafted = "json" in reply && (reply.json as { edges?: unknown[] }).edges;
  if (!drafted) return reply;
  const pairs = [...(call.messages.at(-1)?.text ?? "").matchAll(/^\{(\d+)\} (\w+) goes with (\w+)/gm)];
  const edges = pairs.map(([, number, subject = "", object]) => ({
    subject: subject.toLowerCase(),
    operator: "related",
    object,
    mechanism: null,
    evidence: [Number(number)],
  }));
  return { json: { edges: [...drafted, ...edges] } };
}
