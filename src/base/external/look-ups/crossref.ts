import { z } from "zod";
import { readJson } from "../../core/hash.ts";
import type { Machine } from "../../core/machine.ts";
import { wordsOf } from "./markup.ts";
import { type Found, type Listing, REAL_TIME, Service, type Timing } from "./service.ts";

/** Crossref gives five records a second to those who send no e-mail address. */
const GAP_MS = 200;
const RETRACTIONS = ["retraction", "withdrawal", "removal"];
/** Some publishers say so only by changing the title. */
const RETRACTED_TITLE = /^(?:RETRACTED(?: ARTICLE| CHAPTER)?|WITHDRAWN): */;

const Person = z.object({ given: z.string(), family: z.string(), name: z.string() }).partial();
const Work = z
  .object({
    type: z.string(),
    title: z.array(z.string()),
    subtitle: z.array(z.string()),
    author: z.array(Person),
    issued: z.object({ "date-parts": z.array(z.array(z.int().nullable())) }),
    "updated-by": z.array(z.object({ type: z.string() })),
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
  return {
    title: whole.replace(RETRACTED_TITLE, "") || null,
    authors: (work.author ?? []).flatMap(
      ({ given = "", family = "", name }) => wordsOf(name ?? `${given} ${family}`) || [],
    ),
    year: work.issued?.["date-parts"][0]?.[0] ?? null,
    type: work.type ?? null,
    retracted:
      RETRACTED_TITLE.test(title) ||
      (work["updated-by"] ?? []).some(({ type }) => RETRACTIONS.includes(type)),
  };
}
