import { z } from "zod";
import { readJson } from "../../../base/core/hash.ts";
import type { Picture } from "../../../base/core/picture.ts";
import { type LocalModels, watched } from "../../../base/local-models/models.ts";
import type { Completion } from "../../../base/providers/provider.ts";
import { OFFLINE } from "../../library/governance/binding.ts";
import type { LibraryView } from "../../library/view.ts";
import type { KeptTo } from "../../record/events/conversation.ts";
import type { Search } from "../../search/search.ts";
import type { HostedEmbeddings } from "../embeddings/embeddings.ts";
import type { Caller } from "./caller.ts";
import type { Cast, Part } from "./cast.ts";
import type { Piece, Section } from "./context.ts";
import { type Failure, failureOf, needsModel } from "./failure.ts";
import { promptFor } from "./prompt.ts";
import type { Request } from "./request.ts";

/** All that an agent is handed: readers, and a way to call its model. */
export interface AgentContext {
  /** The scope that `view` and `search` keep to. */
  keptTo?: KeptTo | undefined;
  view: LibraryView;
  search: Search;
  cast: Cast;
  caller: Caller;
  models: LocalModels;
  /** Absent unless carrel.yml names an embedding model. */
  embeddings?: HostedEmbeddings | undefined;
}

/** One question to a role, with a typed answer that a model or the `offline` rules can give. */
export interface Task<Answer> {
  part: Part;
  /** The prompt's name, where it is not the role's; or a prompt that is put together already. */
  prompt?: string | Request["prompt"];
  codec: string;
  /** The turns that come before the material. */
  earlier?: Section[];
  material: Piece[];
  pictures?: Picture[];
  edges?: string[];
  shape: z.ZodType<Answer>;
  /** What else must hold of an answer of the right shape. */
  complete?(answer: Answer): boolean;
  /** Absent where plain rules cannot do the work. */
  offline?(models: LocalModels): Answer | Promise<Answer>;
}

/** A task as a request, and how to read what comes back. Unless `constrained`, the schema is only told in the prompt. */
export function framed<Answer>(
  agents: AgentContext,
  task: Task<Answer>,
  constrained: boolean,
): {
  request: Request;
  read(completion: Completion): Answer | null;
  judge(completion: Completion): Completion;
} {
  const { part, codec, edges = [], pictures } = task;
  const prompt = typeof task.prompt === "object" ? task.prompt : promptFor(agents.view, part, task.prompt);
  const schema = { whole: JSON.stringify(z.toJSONSchema(task.shape)) };
  const system: Piece[] = [{ whole: prompt.text }];
  const context: Section[] = [
    { kind: "system", pieces: system },
    ...(task.earlier ?? []),
    { kind: "user", pieces: task.material, pictures },
  ];
  if (constrained) context.unshift({ kind: "schema", pieces: [schema] });
  else system.push("\n\nAnswer with one JSON object and nothing else. Its JSON Schema:\n", schema);
  const read = ({ text }: Completion): Answer | null => {
    // A model that no schema holds may wrap its JSON in a code fence or a greeting.
    const answer = readJson(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1), task.shape);
    return answer !== null && (task.complete?.(answer) ?? true) ? answer : null;
  };
  const problem = `The ${part.role}'s model did not answer in the form that it was asked for. If this goes on, bind the role to another model.`;
  return {
    request: { part, prompt, codec, edges, context },
    read,
    judge: (completion) =>
      read(completion) === null ? { ...completion, outcome: "invalid", problem } : completion,
  };
}

/** `manifest` is that of the model's call, and is absent when the `offline` rules answered. */
export async function ask<Answer>(
  agents: AgentContext,
  task: Task<Answer>,
): Promise<{ answer: Answer; manifest?: string } | Failure> {
  const part = agents.caller.playing(task.part);
  const { request, read, judge } = framed(agents, { ...task, part }, agents.caller.constrains(part));
  if (part.binding === OFFLINE) {
    if (!task.offline) return needsModel(part);
    const { models, used } = watched(agents.models);
    const answer = await task.offline(models);
    return agents.caller.offline(request, answer, used) ?? { answer };
  }
  const made = await agents.caller.call(request, judge);
  if ("cause" in made) return made;
  const answer = made.completion.outcome === "complete" ? read(made.completion) : null;
  if (answer !== null) return { answer, manifest: made.manifest };
  const failure = failureOf(made.completion);
  return agents.caller.passOn(part, failure) ? ask(agents, task) : failure;
}
