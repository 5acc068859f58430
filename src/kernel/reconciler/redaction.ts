import { sha256 } from "../../base/core/hash.ts";
import { PERSONAL, personalNodes, UNNAMED } from "../disclosure/personal.ts";
import { edgesDrawnFrom } from "../disclosure/retracted.ts";
import type { Library } from "../library/library.ts";
import { proposalText } from "../proposals/display/proposal-text.ts";
import type { Proposal, Turn } from "../record/rows.ts";
import { afterRetractions } from "./retractions.ts";
import type { Connection, Worker } from "./worker.ts";

/**
 * Open pull requests are kept true on each run. What is withheld or made personal must also leave those that are long
 * since decided, or that wait for main to be ratified. What is retracted is marked there.
 */
export async function redactOldPulls({ library }: Worker, { forge, pulls }: Connection): Promise<void> {
  const { state, memo } = library;
  const personal = personalNodes(library);
  const causes = state.turns
    .where("withdrawn", "withheld")
    .map((turn) => ({ key: `unquoted ${turn.id}`, affected: () => proposalsQuoting(library, turn) }));
  if (personal.length > 0)
    causes.push({
      key: `veiled ${sha256(JSON.stringify(personal))}`,
      affected: () => personalProposals(library),
    });
  const redraw = async (proposals: Proposal[]): Promise<void> => {
    for (const proposal of proposals.filter(({ status }) => status !== "open" || !library.mainIsApproved)) {
      const number = pulls.numberOf(proposal);
      const pull = number ? await forge.pull(number) : null;
      if (!pull) continue;
      const described = await pulls.describe(proposal, pull);
      if (!forge.shows(pull.body, described.display)) await forge.editPull(pull.number, described);
    }
  };
  for (const { key, affected } of causes.filter((cause) => !memo.get(cause.key))) {
    await redraw(affected());
    memo.put(key, { value: "" });
  }
  await afterRetractions(library, "pull requests", (copies) => {
    const edges = edgesDrawnFrom(library, copies).map(({ hash }) => `edge:${hash}`);
    const artifacts = copies.flatMap((id) => state.map.leaning.where("on", `doc:${id}`).map(({ by }) => by));
    const items = state.items.among([...edges, ...artifacts]);
    return redraw(state.proposals.among([...new Set(items.map(({ proposal }) => String(proposal)))]));
  });
}

function proposalsQuoting({ state }: Library, { id, conversation }: Turn): Proposal[] {
  const edges = state.edges
    .where("conversation", conversation)
    .filter(({ pointers }) => pointers.some((pointer) => pointer.startsWith(`turn:${id}#`)));
  const items = state.items.among([
    ...edges.map(({ hash }) => `edge:${hash}`),
    ...state.map.leaning.where("on", `turn:${id}`).flatMap(({ by }) => (by.startsWith("edge:") ? [] : by)),
  ]);
  return state.proposals.among(items.map(({ proposal }) => String(proposal)));
}

function personalProposals(library: Library): Proposal[] {
  return library.state.proposals.all().filter((proposal) => {
    const text = proposalText(library, proposal);
    return text.includes(PERSONAL) || text.includes(UNNAMED);
  });
}
