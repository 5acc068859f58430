import type { Call, Reply } from "../../support/model-server.ts";
import { fieldsOf, words } from "../../support/sittings.ts";
import { FACT } from "../../support/stage.ts";

export const THREE = "/council lenses=theory,sceptic,user Does mulch keep soil moist?";
export const DISSENT = "I do not believe a word of it.";

export function note(seat: string, opening = `${FACT} [S1].`): Reply {
  const text = `${seat === "sceptic" ? DISSENT : opening} Only ${seat} says this. ${words(200)}.`;
  return { json: { note: text, recommendations: ["Weigh the straw.", "Wait a summer."] } };
}

export function synthesis(call: Call, changes: object = {}): Reply {
  const lenses = [...call.text.matchAll(/^## (.+) said$/gm)].map(([, lens]) => lens);
  const json = {
    acknowledgements: lenses.map((lens) => ({ lens, brought: `It looked as ${lens} does.` })),
    agreements: ["All think well of mulch."],
    differences: [{ about: "Theory stands apart.", sides: [{ seat: "theory", words: "only theory says" }] }],
    converged: true,
    about_the_question: "",
    answer: "Lay straw on half the bed.",
    ending: ["How deep?"],
  };
  return { json: { ...json, ...changes } };
}

/** The same, with a synthesis that makes a claim to be scored. */
export function claiming(seat: string, call: Call): Reply {
  return seat === "The synthesiser"
    ? synthesis(call, { answer: `${FACT} [S1]. Lay straw on half the bed.` })
    : councillors(seat, call);
}

export function councillors(seat: string, call: Call): Reply {
  if (fieldsOf(call).includes("note")) return note(seat);
  if (seat === "The synthesiser") return synthesis(call);
  const lenses = ["theory", "sceptic", "user", "stability"].map((lens) => ({
    lens,
    why: `It needs ${lens}.`,
  }));
  return { json: { lenses } };
}
