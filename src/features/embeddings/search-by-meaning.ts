import { count } from "../../base/core/words.ts";
import { recordLocalCall } from "../../kernel/agents/embeddings/local-call.ts";
import { withoutKeys } from "../../kernel/library/pasted-secrets.ts";
import type { Contexts } from "../../kernel/operations/operation.ts";
import { assertPrivate, sessionIn } from "../../kernel/operations/session.ts";
import { agentsFor, callsOf } from "../../kernel/reconciler/agent-context.ts";
import { Meaning } from "../../kernel/search/embeddings/meaning.ts";
import { noticeOf } from "../../kernel/search/embeddings/vector-source.ts";
import { Search } from "../../kernel/search/search.ts";

/** Searches with the service that carrel.yml names. That spends tokens, so it goes on the record. */
export async function withService<Found>(
  { library, warn }: Contexts["library"],
  asked: string[],
  work: (meaning: Meaning, queries: string[]) => Promise<Found>,
): Promise<Found> {
  const session = await sessionIn(library);
  await assertPrivate(session);
  const { actor } = session;
  const setUp = { template: library.main.rules.settings().template };
  const agents = agentsFor(library, new Search(library), { setUp, payer: actor });
  const { embeddings: hosted } = agents;
  const notices = new Map<string, string>();
  if (hosted) hosted.report = (shortfall) => notices.set(shortfall.cause, noticeOf(shortfall));
  const meaning = new Meaning(library, {
    models: agents.models,
    hosted,
    tell: warn,
    called: (call) => recordLocalCall(agents.view, agents.caller, agents.cast.performer, call),
  });
  const queries = asked.map((query) => withoutKeys(library, query).text);
  const found = await work(meaning, queries);
  const subject = `Search for ${count(queries.length, "query", "queries")}`;
  await library.append({ subject, actor, reason: `${actor.name} asked` }, callsOf(agents));
  for (const notice of notices.values()) warn(notice);
  return found;
}
