import { z } from "zod";
import { pointerTo } from "../../../base/core/pointer.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { isWithinLength } from "../../../kernel/agents/calling/prompt.ts";
import { type AgentContext, ask } from "../../../kernel/agents/calling/task.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import type { Turn } from "../../../kernel/record/rows.ts";

const Remarked = z.object({
  remark: z
    .string()
    .describe(
      "Your remark on the exchange, as an onlooker. Do not answer the question. Empty if you have none.",
    ),
});

export interface Remark {
  role: string;
  binding: string;
  text: string;
}

/** A voice from the gallery. It is shown the exchange and nothing else, has no tool, and may stay silent. */
export async function remarkOn(
  agents: AgentContext,
  part: Part,
  exchange: Turn[],
): Promise<Remark | Failure> {
  const material = exchange.flatMap(({ id, actor }): Piece[] => [
    `# ${actor.kind === "agent" ? `The ${actor.name} (a model)` : legible(actor.name)} said\n\n`,
    ...Reading.at(agents.view, pointerTo("turn", id)).quotations(),
    "\n\n",
  ]);
  const result = await ask(agents, {
    part,
    codec: "exchange/v1",
    material,
    shape: Remarked,
    complete: ({ remark }) => isWithinLength(part, remark),
  });
  return "cause" in result
    ? result
    : { role: part.role, binding: agents.caller.playing(part).binding, text: result.answer.remark.trim() };
}
