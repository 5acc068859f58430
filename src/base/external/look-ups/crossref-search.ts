import { z } from "zod";
import { readJson } from "../../core/hash.ts";
import type { Machine } from "../../core/machine.ts";
import { CROSSREF_URL, listingOf, Work } from "./crossref.ts";
import type { Results } from "./open-copy.ts";
import { encoded, REAL_TIME, Service } from "./service.ts";

/** Crossref allows one search a second to those who send no e-mail address. */
const GAP_MS = 1000;

const Reply = z.object({ message: z.object({ "total-results": z.int(), items: z.array(z.unknown()) }) });
const Item = Work.extend({ DOI: z.string() });

/** Crossref's search, which has a rate of its own. It is sent the words and nothing else. */
export class CrossrefSearch extends Service {
  constructor(env: Machine["env"]) {
    super(env.CARREL_CROSSREF_URL || CROSSREF_URL, GAP_MS, REAL_TIME);
  }

  search(words: string, most: number): Promise<Results | "failed"> {
    return this.get<Results>(`/works?query.bibliographic=${encoded(words)}&rows=${most}`, (status, body) => {
      const reply = status === 200 ? readJson(body, Reply) : null;
      if (!reply) return "failed";
      const works = reply.message.items.flatMap((item) => {
        const work = Item.safeParse(item).data;
        if (!work) return [];
        const { csl, retracted } = listingOf(work);
        return { record: { ...csl, DOI: work.DOI }, retracted, copies: [] };
      });
      return { total: reply.message["total-results"], works };
    });
  }
}
