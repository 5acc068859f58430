import { z } from "zod";
import { agent } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { type Candidate, Candidates, sayEdge } from "../../kernel/agents/candidates.ts";
import { Numbering } from "../../kernel/agents/numbering.ts";
import { isPersonal } from "../../kernel/disclosure/personal.ts";
import { legible, Reading } from "../../kernel/disclosure/reading.ts";
import { withoutKeys } from "../../kernel/library/pasted-secrets.ts";
import type { Assistant } from "../../kernel/operations/assistant.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { assertPrivate } from "../../kernel/operations/session.ts";
import { proposeEdges } from "../../kernel/proposals/edges.ts";
import { agentsFor, callsOf } from "../../kernel/reconciler/agent-context.ts";
import { Search } from "../../kernel/search/search.ts";
import { openProposals } from "../review/decide.ts";
import { verifyEdges } from "../watchers/roles/edge-verifier.ts";
import { isEvidence, mayRead } from "./passages.ts";

const Words = (most: number): z.ZodString => z.string().trim().min(1).max(most);

const Suggestion = z.object({
  subject: Words(80).describe("A concept, in one to four words."),
  operator: Words(40).describe(
    "The name of an operator in the legend. For a result with a direction, choose one with a sign. When unsure: related.",
  ),
  object: Words(80).describe("A concept, in one to four words."),
  mechanism: Words(120).optional().describe("Why it holds, in a few words, if the passages say."),
  evidence: z.array(z.int()).min(1).max(3).describe("The numbers of the passages that state this relation."),
});
type Suggestion = z.infer<typeof Suggestion>;

/** Files one edge as the scribe's are filed, with the verifier's opinion of it. It waits for an administrator. */
export const proposeEdge = operation({
  name: "propose_edge",
  does: "Proposes one edge for the map, resting on passages that you were given. It waits for the researcher: you cannot approve or merge it.",
  needs: "assistant",
  input: Suggestion,
  async run({ assistant, session }, suggestion) {
    assistant.assertMayPropose();
    const { library, actor } = session;
    const edge = candidateFor(assistant, suggestion);
    await assertPrivate(session);

    const setUp = { template: library.main.rules.settings().template };
    const agents = agentsFor(library, new Search(library), { setUp, payer: actor });
    // The turns that it cites are the exchange at hand.
    for (const pointer of edge.pointers) agents.caller.exchange.add(Reading.at(library, pointer).id);
    const verifier = agents.cast.partOf("verifier");
    const [opinion] = verifier.contract.may.includes("annotate")
      ? await verifyEdges(agents, verifier, [edge])
      : [];

    const addCalls = callsOf(agents);
    const heading = { subject: "Propose an assistant's edge", actor, reason: `${actor.name} asked` };
    const { conversation, filed } = await library.append(heading, (draft, time) => {
      addCalls(draft);
      const conversation = assistant.conversationIn(draft);
      const filed = proposeEdges(draft, time, { conversation, scribed: [edge], missed: [] }).has(edge.hash);
      if (filed && opinion) draft.add({ type: "edge.judged", ...opinion, actor: agent("verifier") });
      return { conversation, filed };
    });
    assistant.conversation = conversation;
    if (!filed) throw notNew();

    const proposal = library.state.items.get(`edge:${edge.hash}`)?.proposal ?? null;
    return {
      // As it was filed, which may claim less than was asked.
      edge: assistant.discreet(sayEdge(library, edge)),
      proposal,
      url: (await openProposals(session)).find(({ number }) => number === proposal)?.url ?? null,
      verifier: opinion
        ? {
            verdict: opinion.verdict,
            grounds: assistant.discreet(opinion.grounds),
            checkedBy: opinion.binding,
          }
        : null,
    };
  },
  on: { mcp: { adds: true } },
});

function candidateFor(assistant: Assistant, suggestion: Suggestion): Candidate {
  const { library, actor } = assistant;
  const numbering = new Numbering();
  const evidence = [...new Set(suggestion.evidence)].map((number, place) => {
    const reading = Reading.at(library, cited(assistant, number));
    numbering.show("", reading, [reading.span]);
    return place + 1;
  });
  const clean = (words = ""): string => withoutKeys(library, legible(words)).text;
  const subject = clean(suggestion.subject);
  const object = clean(suggestion.object);
  const mechanism = clean(suggestion.mechanism);
  const draft = { subject, operator: suggestion.operator, object, mechanism, evidence };
  const [edge] = new Candidates(library, new Map()).take([draft], numbering, actor.name, 1);
  const namesPersonal = [subject, object, mechanism].some((words) => assistant.discreet(words) !== words);
  if (!edge || namesPersonal || isPersonal(library, edge.tuple)) throw notNew();
  return edge;
}

/** It is checked again now: a turn may have been withheld, or a source retracted, since it was given. */
function cited(assistant: Assistant, number: number): string {
  const refusal = (problem: string): CarrelError =>
    new CarrelError(
      "bad-input",
      `Passage ${number} ${problem}, so nothing was proposed.`,
      "Cite passages that a tool gave you with evidence: true.",
    );
  const pointer = assistant.given[number - 1];
  if (!pointer) throw refusal("was not given to you");
  if (!mayRead(assistant, pointer)) throw refusal("can no longer be read");
  if (!isEvidence(assistant, pointer)) throw refusal("is an agent's words, which are not evidence");
  if (!Reading.at(assistant.library, pointer).text()) throw refusal("has no words");
  return pointer;
}

/** One refusal for every cause, so that it does not tell which edges are personal. */
function notNew(): CarrelError {
  return new CarrelError(
    "bad-input",
    "That edge was not filed: it was proposed before, does not join two concepts, or is not an assistant's to propose.",
    "Do not send it again in other words.",
  );
}
