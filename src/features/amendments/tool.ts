import { z } from "zod";
import { agent } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { padded } from "../../base/core/shards.ts";
import type { Tool } from "../../kernel/agents/calling/tool.ts";
import { proposalHeading } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { proposeAmendment } from "./propose.ts";
import { AmendmentKind, AmendmentTables } from "./record.ts";

const Input = z.strictObject({
  kind: AmendmentKind,
  name: z.string(),
  definition: z.string().describe("What it means, in a sentence or two."),
  test: z.string().describe("How to tell whether it applies."),
  nearest: z.string().describe("The existing operator, node or role that comes closest."),
  because: z.string().describe("What is wrong with that entry for this purpose."),
  edges: z.array(z.int()).describe("The numbers of any edges that call for it."),
  reads: z.string().nullable().describe("For an operator, the words between A and B. Otherwise null."),
  symmetric: z.boolean().describe("For an operator, whether A to B means the same as B to A."),
});

export function proposeAmendmentTool({ library }: Worker, message: Turn): Tool {
  return {
    name: "propose_amendment",
    input: Input,
    offer({ contract, sees }) {
      if (!contract.may.includes("propose")) return null;
      const { rules } = library.main;
      const names = sees.includes("map") && rules.legend().operators.map(({ name }) => name);
      const operators = names ? ` Operators: ${names.join(", ")}.` : "";
      return (
        "Asks the researcher to add an operator, a node or a role to the library. Only she can approve it. Use it rarely: " +
        `when she asks, or when nothing that exists will do.${operators} Roles: ${Object.keys(rules.roles()).join(", ")}.`
      );
    },
    async run({ role, contract }, input) {
      if (!contract.may.includes("propose"))
        return { refused: `roles.yml does not let the ${role} propose.` };
      const asked = Input.safeParse(input).data;
      if (!asked)
        return {
          refused: "An amendment adds one operator, node or role, and has only the fields of this tool.",
        };
      const { kind, name, edges, reads, symmetric, ...made } = asked;
      const fields = { ...made, reads: reads ?? undefined, symmetric: String(symmetric) };
      const actor = agent(role);
      const reason = `It made the case in answer to ${message.id}`;
      try {
        return await library.append({ subject: `Propose a new ${kind}`, actor, reason }, (draft) => {
          if (draft.state.of(AmendmentTables).proposed.where("turn", message.id).length > 0)
            return { text: "You have made one amendment in this turn, which is the most." };
          const calling = edges.flatMap((seq) => draft.state.map.shelf.get(padded(seq))?.edge ?? []);
          proposeAmendment(draft, library, { kind, name, fields, edges: calling, actor, turn: message.id });
          return { text: "It is proposed. Nothing changes unless she approves it." };
        });
      } catch (error) {
        if (error instanceof CarrelError && error.isBadInput)
          return { text: `It was not proposed. ${error.message.split("\n")[0]}` };
        throw error;
      }
    },
  };
}

export function amendmentsMadeFor(view: LibraryView, { answers = "" }: Turn): string[] {
  return view.state
    .of(AmendmentTables)
    .proposed.where("turn", answers)
    .map(
      ({ kind, name, proposal }) =>
        `${proposalHeading(view, proposal)} asks you for the ${kind} “${plain(name)}”.`,
    );
}
