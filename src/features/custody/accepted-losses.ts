import type { Repository } from "../../base/git/repository.ts";
import type { KnownEvent } from "../../kernel/record/entry.ts";
import type { Report } from "./faults.ts";

/**
 * Tracks the approved commit of `main` while the record is read in order. Ratifying a rewritten `main` accepts the loss of
 * its sources, so faults about a missing source are kept back until the end, and dropped if such a ratification follows.
 */
export class AcceptedLosses {
  approved: string | null = null;
  /** How many faults a ratification has excused. */
  excused = 0;
  private readonly repository: Repository | null;
  private readonly onward: Report;
  private held: Parameters<Report>[] = [];

  constructor(repository: Repository | null, onward: Report) {
    this.repository = repository;
    this.onward = onward;
  }

  readonly report: Report = (rule, where, message) => {
    if (["event-pointer", "call-part"].includes(rule) && message.includes(" doc:"))
      this.held.push([rule, where, message]);
    else this.onward(rule, where, message);
  };

  async read(event: KnownEvent): Promise<void> {
    if (
      event.type === "main.ratified" &&
      this.approved &&
      (await this.repository?.isAncestor(this.approved, event.commit)) === false
    ) {
      this.excused += this.held.length;
      this.held = [];
    }
    if (event.type === "library.founded" || event.type === "library.moved" || event.type === "main.ratified")
      this.approved = event.commit;
    if (event.type === "landing.judged" && event.verdict === "approved") this.approved = event.to;
  }

  reportTheRest(): void {
    for (const fault of this.held.splice(0)) this.onward(...fault);
  }
}
