import type { Call, Reply } from "../../support/model-server.ts";
import { sampleCast } from "../../support/sample-cast.ts";

/** The sample cast, which also files an edge for each sentence such as "Tea goes with biscuits.", and finds it supported. */
export function cast(call: Call): Reply {
  const reply = sampleCast(call);
  if (!("json" in reply)) return reply;
  const { edges: drafted, rulings } = reply.json as { edges?: unknown[]; rulings?: { evidence: number[] }[] };
  const pairs = [...(call.messages.at(-1)?.text ?? "").matchAll(/^\{(\d+)\} (\w+) goes with (\w+)/gm)];
  for (const ruling of rulings ?? [])
    if ("edge" in ruling)
      ruling.evidence = [...ruling.evidence, ...pairs.map(([, number]) => Number(number))];
  if (!drafted) return reply;
  const edges = pairs.map(([, number, subject = "", object]) => ({
    subject: subject.toLowerCase(),
    operator: "related",
    object,
    mechanism: null,
    evidence: [Number(number)],
  }));
  return { json: { edges: [...drafted, ...edges] } };
}

/** The same, with a verifier that finds each claim of a reply contradicted. */
export function contradicting(call: Call): Reply {
  const reply = cast(call);
  const { rulings = [] } = ("json" in reply ? reply.json : {}) as { rulings?: { verdict: string }[] };
  for (const ruling of rulings) if ("statement" in ruling) ruling.verdict = "contradicted";
  return reply;
}
