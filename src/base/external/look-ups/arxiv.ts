import { dateIn } from "../../citations/dates.ts";
import { nameOf } from "../../citations/names.ts";
import type { Machine } from "../../core/machine.ts";
import { elements, wordsOf, yearIn } from "./markup.ts";
import { type Found, REAL_TIME, Service, type Timing } from "./service.ts";

/** arXiv's terms of use allow one request in three seconds. */
const GAP_MS = 3000;
/** The feed has no field for a withdrawal. It is announced in the comment or the abstract. */
const WITHDRAWN =
  /\b(?:this|the) (?:paper|article|manuscript|submission|preprint|work) (?:has been|is|was) (?:withdrawn|retracted)\b(?! from)/i;

/** arXiv's API. It is sent an arXiv number and nothing else. */
export class Arxiv extends Service {
  constructor(env: Machine["env"], timing: Timing = REAL_TIME) {
    super(env.CARREL_ARXIV_URL || "https://export.arxiv.org", GAP_MS, timing);
  }

  find(id: string): Promise<Found> {
    return this.get(`/api/query?id_list=${encodeURIComponent(id)}`, read);
  }
}

function read(status: number, body: string): Found | null {
  if (body.startsWith("Rate exceeded")) return null;
  const [entry = ""] = elements(body, "entry");
  const field = (name: string): string => wordsOf(elements(entry, name)[0]);
  // A number that arXiv refuses comes back as an entry, titled "Error".
  if (field("id").includes("/api/errors")) return "unlisted";
  if (status !== 200 || !body.includes("<feed")) return "failed";
  if (!field("title")) return "unlisted";
  const comment = field("arxiv:comment");
  const authors = elements(entry, "name").map(wordsOf);
  const id = /\/abs\/(.+?)(?:v\d+)?$/.exec(field("id"))?.[1];
  const issued = dateIn(field("published"));
  return {
    csl: {
      type: "article",
      title: field("title"),
      ...(authors.length > 0 && { author: authors.map(nameOf) }),
      ...(issued && { issued }),
      publisher: "arXiv",
      ...(id && { number: `arXiv:${id}`, URL: `https://arxiv.org/abs/${id}` }),
      ...(field("summary") && { abstract: field("summary") }),
    },
    title: field("title"),
    authors,
    year: yearIn(field("published")),
    type: null,
    retracted:
      /^(?:paper )?withdrawn\b(?! from)/i.test(comment) || WITHDRAWN.test(`${comment} ${field("summary")}`),
  };
}
