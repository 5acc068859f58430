import { sha256 } from "../../src/base/core/hash.ts";
import { cast } from "../kernel/reconciler/cast.ts";
import type { Call, Reply } from "../support/model-server.ts";
import { isPerformer, latestWords } from "../support/sample-cast.ts";
import type { CallFailure, Role } from "./schedule.ts";

/** An answer that a model gave in full, and so one that was paid for. */
export interface Payment {
  /** Its place among the server's calls, which the answer carries as its id. */
  serial: number;
  /** What was asked, in words that are the same whoever asks it again. */
  task: string;
  /** Whether it was of any use. One in the wrong form is paid for, and rightly asked for again. */
  isSound: boolean;
  run: {
    /** It died, or could not reach the record, and so lost what it had not yet recorded. */
    wasCutOff: boolean;
    /** Its claims ran out by the clock of another worker, while that one was running. */
    wasOvertaken: boolean;
  };
}

function fieldsOf({ schema, system }: Call): string[] {
  const [, told = "{}"] = system.split("Its JSON Schema:\n");
  return Object.keys((schema ?? JSON.parse(told)).properties ?? {});
}

export function seatOf({ system }: Call): string | undefined {
  return /^# Your seat: (.+)$/m.exec(system)?.[1];
}

export function roleOf(call: Call): Role {
  if (seatOf(call)) return "seat";
  if (isPerformer(call)) return "performer";
  const fields = fieldsOf(call);
  if (fields.includes("cells")) return "extractor";
  if (fields.includes("wrong")) return "auditor";
  return fields.includes("rulings") ? "verifier" : "scribe";
}

export function taskOf(call: Call): string {
  const [role, material] = [roleOf(call), call.messages.at(-1)?.text ?? ""];
  if (role === "performer") return `The answer to "${latestWords(call).trim().split("\n").at(-1)}"`;
  if (role === "seat") return `The words of ${seatOf(call)} on ${/case \d+/.exec(call.text)}`;
  if (role === "extractor")
    return `The row of "${/^# (.*)/m.exec(material)?.[1]}" on ${/Dose \d+/.exec(material)}`;
  const about = [...new Set(material.match(/\b(?:herb|harmful in case )\d+/gi))].join(", ");
  return `The ${fieldsOf(call).join(" and ")} for ${/^# Edge/.test(material) ? "the edges of " : ""}${about || sha256(material).slice(0, 8)}`;
}

/** Each reply names what it answers, so that no two turns give a watcher the same task. */
export function soundAnswer(call: Call): Reply {
  const fields = fieldsOf(call);
  if (fields.includes("cells")) return { json: { cells: [{ question: 1, sentences: [1], value: "Some" }] } };
  if (fields.includes("note")) {
    const note = `Only ${seatOf(call)} says this. ${"word ".repeat(200)}`;
    return { json: { note, recommendations: ["Weigh it.", "Wait."] } };
  }
  if (seatOf(call)) return { json: synthesis(call) };
  const statements = [...(call.messages.at(-1)?.text ?? "").matchAll(/^Statement (\d+):/gm)];
  if (fields.includes("rulings") && statements.length > 0)
    return {
      json: {
        rulings: statements.map(([, nth]) => ({
          statement: Number(nth),
          kind: "none",
          evidence: [],
          grounds: "",
          verdict: "unsupported",
        })),
      },
    };
  if (!isPerformer(call)) return cast(call);
  return {
    text: `You are welcome to ${
      latestWords(call)
        .match(/Herb\d+/g)
        ?.at(-1) ?? "it"
    }.`,
  };
}

function synthesis({ text }: Call): object {
  const lenses = [...text.matchAll(/^## (.+) said$/gm)].map(([, lens]) => lens);
  return {
    acknowledgements: lenses.map((lens) => ({ lens, brought: `It looked as ${lens} does.` })),
    agreements: ["All would wait."],
    differences: [],
    converged: true,
    about_the_question: "",
    answer: `Caffeine is harmful in ${/case \d+/.exec(text)}.`,
    would_settle: "A trial would settle it.",
    ending: ["How much?"],
  };
}

export function faultyAnswer(call: Call, failure: CallFailure, pick: number): Reply {
  const among = <const T>(...choices: T[]): T => choices[pick % choices.length] as T;
  const begun = isPerformer(call) ? "You are wel" : '{"edges": [{"sub';
  if (failure === "stumbles" || failure === "fails") return { status: among(429, 500, 529) };
  if (failure === "hangs") return { cut: among("", begun), by: "silence" };
  if (failure === "breaks off") return { cut: begun, by: among("drop", "end", "error") };
  if (isPerformer(call))
    return among<Reply>({ text: "" }, { tool: { name: "consult_research", input: "{" } }, { stop: "novel" });
  return among<Reply>({ text: "Certainly!" }, { json: { edges: 1, rulings: [{}] } }, { truncated: begun });
}
