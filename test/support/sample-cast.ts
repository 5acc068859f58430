import type { Call, Reply } from "./model-server.ts";

/** What the scripted models say about a subject. Each `sentence` is in the sample notes. */
export const LATENCY = {
  question: "Why does coffee lengthen sleep latency?",
  cue: /latency/i,
  sentence: "Caffeine causes longer sleep latency because it blocks adenosine receptors",
  edge: {
    subject: "caffeine",
    operator: "causes",
    object: "sleep latency",
    mechanism: "adenosine receptor blockade",
  },
};
export const CHEMISTRY = {
  question: "What sort of chemical is theobromine?",
  cue: /theobromine/i,
  sentence: "Theobromine is a kind of methylxanthine that is plentiful in cocoa",
  edge: { subject: "theobromine", operator: "subset", object: "methylxanthine", mechanism: null },
};
const SUBJECTS = [LATENCY, CHEMISTRY];

export function isPerformer(call: Call): boolean {
  return call.tools.includes("consult_research");
}

/** What the person last wrote, without what was recalled before it. */
export function latestWords(call: Call): string {
  const message = call.messages.findLast(({ role }) => role === "user")?.text ?? "";
  return message.split(/<\/(?:map|earlier)>/).at(-1) ?? "";
}

function numbersOf(material: string, sentence: string): number[] {
  const numbered = [...material.matchAll(/^\{(\d+)\} (.*)$/gm)];
  return numbered.flatMap(([, number, text]) => (text?.includes(sentence) ? [Number(number)] : []));
}

function perform(call: Call): Reply {
  const subject = SUBJECTS.find(({ cue }) => cue.test(latestWords(call)));
  const result = call.messages.at(-1);
  if (subject === undefined) return { text: "You are welcome." };
  if (result?.role !== "tool")
    return { tool: { name: "consult_research", input: { question: subject.sentence } } };
  return { text: `${subject.sentence} ${/\[S\d+\]/.exec(result.text)?.[0]}.` };
}

/** Plays all five roles over the sample library, citing the numbers that it is shown as a model would. */
export function sampleCast(call: Call): Reply {
  if (isPerformer(call)) return perform(call);
  const material = call.messages.at(-1)?.text ?? "";
  const fields = Object.keys(call.schema?.properties ?? {});
  const evidence = SUBJECTS.flatMap(({ sentence }) => numbersOf(material, sentence));
  const rulings = (kind: "claim" | "edge", heading: RegExp): unknown[] =>
    [...material.matchAll(heading)].map(([, number]) => ({
      [kind]: Number(number),
      evidence,
      grounds: kind === "edge" ? "The source states it." : "",
      verdict: "supported",
    }));

  if (fields.includes("report")) return { json: { evidence, report: "The notes say so." } };
  if (fields.includes("wrong")) return { json: { wrong: [], missed: [] } };
  if (fields.includes("rulings")) {
    return {
      json: {
        rulings: [...rulings("statement", /^Statement (\d+):/gm), ...rulings("edge", /^# Edge (\d+):/gm)],
      },
    };
  }
  const drafts = SUBJECTS.map(({ sentence, edge }) => ({ ...edge, evidence: numbersOf(material, sentence) }));
  return { json: { edges: drafts.filter((draft) => draft.evidence.length > 0) } };
}
