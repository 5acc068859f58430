import { z } from "zod";
import { readJson } from "../../core/hash.ts";
import type { Machine } from "../../core/machine.ts";
import { copyAt, type OpenCopy, Text } from "./open-copy.ts";
import { encoded, REAL_TIME, Service, type Timing } from "./service.ts";

/** Unpaywall states only a limit for the day, of 100,000. */
const GAP_MS = 100;

const Reply = z.object({
  oa_locations: z.array(z.object({ url_for_pdf: Text, url_for_landing_page: Text, version: Text })),
});

/** Unpaywall's API. It is sent a DOI and her e-mail address. */
export class Unpaywall extends Service {
  constructor(env: Machine["env"], timing: Timing = REAL_TIME) {
    super(env.CARREL_UNPAYWALL_URL || "https://api.unpaywall.org", GAP_MS, timing);
  }

  /** `refused`: it does not accept the e-mail address. */
  copiesOf(doi: string, email: string): Promise<OpenCopy[] | "refused" | "failed"> {
    const path = `/v2/${encoded(doi).replaceAll("%2F", "/")}?email=${encoded(email)}`;
    return this.get<OpenCopy[] | "refused">(path, (status, body) => {
      if (status === 404) return [];
      if (status === 422) return "refused";
      const reply = status === 200 ? readJson(body, Reply) : null;
      return (
        reply?.oa_locations.flatMap((one) =>
          copyAt(one.url_for_pdf ?? one.url_for_landing_page, one.version),
        ) ?? "failed"
      );
    });
  }
}
