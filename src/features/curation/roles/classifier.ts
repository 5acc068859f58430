import { z } from "zod";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { type AgentContext, ask } from "../../../kernel/agents/calling/task.ts";
import { SHELVES, shelfFor } from "../../../kernel/agents/dewey-field.ts";
import { isPersonal, readAloud } from "../../../kernel/disclosure/personal.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import { isSettled } from "../../../kernel/disclosure/retracted.ts";
import { deweyFor } from "../../../kernel/map/dewey.ts";
import { type MapNode, namesOf } from "../../../kernel/map/node.ts";

const EDGES_PER_NODE = 3;

const Shelving = z.object({
  shelved: z.array(z.object({ concept: z.int(), shelf: shelfFor("this concept") })),
});

/** Dewey numbers by node code, for the nodes to which the model gave a shelf. Their edges show which sense is meant. */
export async function classify(
  agents: AgentContext,
  part: Part,
  nodes: MapNode[],
): Promise<Map<string, string> | Failure> {
  const { view } = agents;
  if (!part.sees.includes("map"))
    return {
      cause: "barred",
      message: `The ${part.role} may not see the map. To allow it, add map to its \`sees\` in roles.yml and the template.`,
    };
  const concepts = nodes.map((node) => ({
    names: namesOf(node),
    edges: view.main
      .edgesAt(node.code)
      .filter(({ hash, tuple }) => isSettled(view, hash) && !isPersonal(view, tuple))
      .slice(0, EDGES_PER_NODE),
  }));
  const listed = concepts.map(({ names, edges }, place) => {
    const uses = edges.map(({ tuple }) => `- ${readAloud(view, tuple)}\n`);
    return `Concept ${place + 1}: ${names.join("; ")}\n${uses.join("")}`;
  });
  const result = await ask(agents, {
    part,
    prompt: "scribe-shelves",
    codec: "shelves/v1",
    material: [{ whole: SHELVES }, `# Concepts\n\n${legible(listed.join("\n"))}`],
    edges: [...new Set(concepts.flatMap(({ edges }) => edges.map(({ hash }) => hash)))],
    shape: Shelving,
  });
  if ("cause" in result) return result;
  return new Map(
    nodes.flatMap(({ code }, place) => {
      const dewey = deweyFor(result.answer.shelved.find(({ concept }) => concept === place + 1)?.shelf);
      return dewey ? [[code, dewey] as const] : [];
    }),
  );
}
