import type { DescriptionEdit } from "../../base/forge/forge.ts";
import { WEBHOOK_PATIENCE_MS } from "../../base/forge/witness.ts";
import type { Witness } from "../../kernel/reconciler/worker.ts";

const MOST_KEPT = 200;

/** The edits of descriptions that one repository's webhooks have told of, each kept until a run has seen to it. */
export class WitnessedEdits implements Witness {
  /** A run that another event started may see an edit before its webhook has come. */
  readonly patienceMs = WEBHOOK_PATIENCE_MS;
  #edits: DescriptionEdit[] = [];
  readonly #settled = new WeakSet<DescriptionEdit>();
  #runs = 0;

  add(edit: DescriptionEdit): void {
    this.#edits = [...this.#edits, edit].slice(-MOST_KEPT);
  }

  edits(): DescriptionEdit[] {
    return this.#edits;
  }

  /** Nothing is forgotten while any run is under way, since that one may have read the description before. */
  async during<Result>(run: () => Promise<Result>): Promise<Result> {
    const known = this.#edits;
    this.#runs += 1;
    try {
      const result = await run();
      for (const edit of known) this.#settled.add(edit);
      return result;
    } finally {
      this.#runs -= 1;
      if (this.#runs === 0) this.#edits = this.#edits.filter((edit) => !this.#settled.has(edit));
    }
  }
}
