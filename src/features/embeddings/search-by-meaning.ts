import { count } from "../../base/core/words.ts";
import { noticeOf } from "../../kernel/agents/embeddings/embeddings.ts";
import { withoutKeys } from "../../kernel/library/pasted-secrets.ts";
import type { Contexts } from "../../kernel/operations/operation.ts";
import { assertPrivate, sessionIn } from "../../kernel/operations/session.ts";
import { agentsFor, callsOf } from "../../kernel/reconciler/agent-context.ts";
import { fuse } from "../../kernel/search/embeddings/fusion.ts";
import type { Hit, Search } from "../../kernel/search/search.ts";

/** Fusion can lift a hit from below the limit, so this many are looked at. */
const CANDIDATES = 60;

/** Fuses each query's keyword hits with the passages nearest in meaning. It spends tokens, so it goes on the record. */
export async function searchByMeaning(
  { library, warn }: Contexts["library"],
  search: Search,
  { queries, limit }: { queries: string[]; limit: number },
  byKeyword: (query: string, limit: number) => Hit[],
): Promise<Hit[][]> {
  const session = await sessionIn(library);
  const { actor } = session;
  const setUp = { template: library.main.rules.settings().template };
  const agents = agentsFor(library, search, { setUp, payer: actor });
  const { embeddings } = agents;
  if (!embeddings) return queries.map((query) => byKeyword(query, limit));
  await assertPrivate(session);
  const { rankings, shortfall } = await embeddings.nearest(
    queries.map((query) => withoutKeys(library, query).text),
  );
  const hits = queries.map((query, place) => {
    const [keywords, near] = [byKeyword(query, Math.max(limit, CANDIDATES)), rankings[place] ?? []];
    embeddings.record(query, keywords, near, shortfall);
    return fuse(keywords, near).slice(0, limit);
  });
  const subject = `Search for ${count(queries.length, "query", "queries")}`;
  await library.append({ subject, actor, reason: `${actor.name} asked` }, callsOf(agents));
  if (shortfall) warn(noticeOf(shortfall));
  return hits;
}
