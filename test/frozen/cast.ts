import { sing } from "../features/sittings/chorus-script.ts";
import { councillors } from "../features/sittings/council-script.ts";
import type { Call, Reply, Script } from "../support/model-server.ts";
import { fieldsOf, isRemembering, type Seats, scriptOf, seatOf } from "../support/sittings.ts";
import { material, numbersOf, type Role, roleOf, USUAL } from "../support/stage.ts";

export type Use = [tool: string, input: object];

/** What the scripted models will do next. `once` has a role's next answers, after which it plays as usual. */
export const cue: { seats: Seats; uses: Use[]; once: Partial<Record<Role | "extractor", Script[]>> } = {
  seats: () => undefined,
  uses: [],
  once: {},
};

export const council: Seats = councillors;
export const chorus: Seats = (seat, call) => sing(seat, call);
export const refusing: Seats = () => ({ refuse: true });

export const speaking: Seats = (seat, call) =>
  isRemembering(call) ? undefined : { json: { stance: "speaks", words: `So says ${seat}.` } };

export const roundtable: Seats = (seat) => {
  if (seat === "The distiller") {
    const memory = { persona: "mux", type: "lesson", text: "Straw is cheap.", tags: ["soil"] };
    const drifts = [{ one: "mux", other: "chora", drift: 0.02 }];
    return { json: { memories: [{ ...memory, confidence: 0.9, turn: 1 }], drifts } };
  }
  const words = `${seat} has a thought.`;
  return { json: { words, move: "other", adds_new: true, domain: null, actions: [] } };
};

/** Files an edge for each sentence such as "Frost causes cracks." */
function scribe(call: Call): Reply {
  const stated = material(call).matchAll(
    /^\{(\d+)\} (\w+) (causes|correlates|disjoint|raises|undoes) (\w+)\.$/gm,
  );
  const edges = [...stated].map(([, number, subject, operator, object]) => ({
    ...{ subject: subject.toLowerCase(), operator, object, evidence: [Number(number)] },
    mechanism: operator === "causes" ? "slow weathering" : null,
  }));
  return { json: { edges } };
}

function objections(call: Call): Reply {
  const objection = { objection: "No depth is given.", remedy: "Give it.", severity: "serious" };
  const sentences = numbersOf(call, "Mulch").slice(0, 1);
  return { json: { objections: [{ ...objection, sentences, evidence: [] }] } };
}

export const unreported = (): Reply => ({ json: { cells: [{ question: 1, sentences: [], value: null }] } });

const seated = scriptOf(() => cue.seats);

export function cast(call: Call): Reply | Promise<Reply> {
  if (seatOf(call)) return seated(call);
  if (fieldsOf(call).includes("objections")) return objections(call);
  if (fieldsOf(call).includes("remark")) return { json: { remark: "It leans on one summer." } };
  const role = fieldsOf(call).includes("cells") ? "extractor" : roleOf(call);
  const use = role === "performer" && cue.uses.shift();
  if (use) return { tool: { name: use[0], input: use[1] } };
  const next = cue.once[role]?.shift();
  if (next) return next(call);
  if (role === "extractor") return unreported();
  return role === "scribe" ? scribe(call) : USUAL[role](call);
}
