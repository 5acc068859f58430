import { z } from "zod";
import { plain } from "../../../base/core/markdown-text.ts";
import type { Span } from "../../../base/core/span.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { isWithinLength } from "../../../kernel/agents/calling/prompt.ts";
import { type AgentContext, ask } from "../../../kernel/agents/calling/task.ts";
import { Sources } from "../../../kernel/agents/sources.ts";
import type { Form } from "../../../kernel/library/governance/roles.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { type Reply, replyOf } from "./performer.ts";
import { turnContext } from "./performer-context.ts";

const PASSAGES = 6;

const KINDS = { text: z.string(), number: z.number(), "yes-no": z.boolean(), list: z.array(z.string()) };

type Filled = Record<string, string | number | boolean | string[]>;

/** Answers a message in the form that roles.yml gives the role. Code finds the passages, and lays the answer out. */
export async function fillForm(
  agents: AgentContext,
  part: Part,
  form: Form,
  message: Turn,
): Promise<Reply | Failure> {
  const sources = new Sources(agents.view);
  const context = await turnContext(agents, part, message, sources);
  const hits = part.sees.includes("holdings")
    ? await agents.search.seek(context.question, "store", PASSAGES)
    : [];
  const fields = Object.entries(form).map(([name, kind]) => [
    name,
    Array.isArray(kind) ? z.enum(kind) : KINDS[kind],
  ]);
  const result = await ask(agents, {
    part,
    codec: "form/v1",
    earlier: context.sections.slice(0, -1),
    material: [
      ...hits.flatMap(({ pointer }) => sources.show(pointer)),
      ...(context.sections.at(-1)?.pieces ?? []),
    ],
    edges: context.edges.map(({ hash }) => hash),
    shape: z.strictObject(Object.fromEntries(fields)) as z.ZodType<Filled>,
    complete: (filled) => isWithinLength(part, Object.values(filled).flat().join(" ")),
  });
  if ("cause" in result) return result;
  const words = { ...laidOut(form, result.answer), truncated: false };
  return replyOf(agents.caller.playing(part), words, sources, context);
}

/** Only free text can be a claim, so headings, numbers and choices are framing. */
function laidOut(form: Form, filled: Filled): { text: string; framing: Span[] } {
  let text = "";
  const framing: Span[] = [];
  const frame = (words: string): void => {
    const start = Buffer.byteLength(text);
    text += words;
    framing.push({ start, end: Buffer.byteLength(text) });
  };
  for (const [name, kind] of Object.entries(form)) {
    const value = filled[name] ?? "";
    const heading = `${text && "\n\n"}**${name.charAt(0).toUpperCase()}${name.slice(1).replaceAll("-", " ")}:**`;
    const items = [value].flat().flatMap((item) => String(item).trim() || []);
    if (kind === "yes-no") frame(`${heading} ${value ? "yes" : "no"}`);
    else if (items.length === 0) frame(`${heading} none`);
    else if (kind !== "text" && kind !== "list") frame(`${heading} ${plain(String(value))}`);
    else {
      frame(heading);
      text += `\n\n${items.map((item) => (kind === "list" ? `- ${item.replace(/\s+/g, " ")}` : item)).join("\n")}`;
    }
  }
  return { text, framing };
}
