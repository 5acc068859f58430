import { z } from "zod";
import { readJson } from "../../core/hash.ts";
import type { Machine } from "../../core/machine.ts";
import { crossrefRecord } from "./crossref-record.ts";
import { wordsOf } from "./markup.ts";
import { type Found, type Listing, REAL_TIME, Service, type Timing } from "./service.ts";

/** Crossref gives five records a second to those who send no e-mail address. */
const GAP_MS = 200;
const RETRACTIONS = ["retraction", "withdrawal", "removal"];
/** Some publishers say so only by changing the title. */
const RETRACTED_TITLE = /^(?:RETRACTED(?: ARTICLE| CHAPTER)?|WITHDRAWN): */;

const Person = z.looseObject({ given: z.string(), family: z.string(), name: z.string() }).partial();
/** From the publisher, or from Retraction Watch. */
const Update = z.object({
  type: z.string(),
  DOI: z.string().optional().catch(undefined),
  updated: z
    .object({ "date-parts": z.array(z.array(z.int())) })
    .optional()
    .catch(undefined),
});
const Work = z
  .looseObject({
    type: z.string(),
    title: z.array(z.string()),
    subtitle: z.array(z.string()),
    author: z.array(Person),
    issued: z.object({ "date-parts": z.array(z.array(z.int().nullable())) }),
    "updated-by": z.array(Update),
  })
  .partial();
const Reply = z.object({ "message-type": z.literal("work"), message: Work });

/** Crossref's REST API. It is sent a DOI and nothing else. */
export class Crossref extends Service {
  constructor(env: Machine["env"], timing: Timing = REAL_TIME) {
    super(env.CARREL_CROSSREF_URL || "https://api.crossref.org", GAP_MS, timing);
  }

  find(doi: string): Promise<Found> {
    const path = encodeURIComponent(Buffer.from(doi).toString());
    return this.get(`/works/${path}`, (status, body) => {
      if (status === 404) return "unlisted";
      const reply = status === 200 ? readJson(body, Reply) : null;
      return reply ? listingOf(reply.message) : "failed";
    });
  }
}

function listingOf(work: z.infer<typeof Work>): Listing {
  const [title, subtitle] = [wordsOf(work.title?.[0]), wordsOf(work.subtitle?.[0])];
  const whole = title && !title.includes(subtitle) ? `${title}: ${subtitle}` : title;
  const updates = (work["updated-by"] ?? []).map(({ type, DOI, updated }) => ({
    type,
    doi: DOI ?? null,
    date: updated?.["date-parts"][0]?.map((part) => String(part).padStart(2, "0")).join("-") || null,
  }));
  const isUndone = (since: string | null): boolean =>
    updates.some(({ type, date }) => type === "reinstatement" && since && date && date > since);
  const notice = updates.find(({ type, date }) => RETRACTIONS.includes(type) && !isUndone(date));
  return {
    title: whole.replace(RETRACTED_TITLE, "") || null,
    authors: (work.author ?? []).flatMap(
      ({ given = "", family = "", name }) => wordsOf(name ?? `${given} ${family}`) || [],
    ),
    year: work.issued?.["date-parts"][0]?.[0] ?? null,
    type: work.type ?? null,
    csl: crossrefRecord(work, whole.replace(RETRACTED_TITLE, "") || null),
    retracted: RETRACTED_TITLE.test(title) || notice !== undefined,
    ...(notice && (notice.doi || notice.date) && { notice: { doi: notice.doi, date: notice.date } }),
  };
}
