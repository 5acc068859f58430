import { messageOf } from "../../../base/core/errors.ts";
import { readsIt } from "../../../base/local-models/language.ts";
import type { Embedder, LocalModel } from "../../../base/local-models/models.ts";
import type { Shortfall } from "../../agents/calling/failure.ts";
import { EVERY_CONVERSATION, within } from "../../disclosure/personal-turns.ts";
import type { LibraryView } from "../../library/view.ts";
import { wordsInContext } from "./wording.ts";

/** An embedding model, on this machine or at a service. Its texts are empty where it is to be given nothing. */
export interface VectorSource {
  /** Names its vectors. */
  key: string;
  /** When this changes, so may the wording of any passage. */
  edition: string;
  /** The least cosine at which a passage is found by meaning alone. Without it, one is worked out. */
  floor?: number;
  /** Whether a query's vector is worth keeping. */
  isPaid: boolean;
  passage(pointer: string): string;
  query(words: string): string;
  /** Whether these passages may be embedded in passing, and need not wait for `carrel maintain`. */
  affords(texts: string[]): boolean;
  embed(texts: string[], of: "queries" | "passages"): Promise<ArrayLike<number>[] | Shortfall>;
}

/** It may read a turn about a personal matter, since nothing leaves the machine. Search decides who is shown it. */
export function localSource(view: LibraryView, model: Embedder): VectorSource {
  const everywhere = within(view, EVERY_CONVERSATION);
  const known = (text: string): string => (readsIt(model, text) ? text : "");
  return {
    key: model.sha256,
    edition: "",
    isPaid: false,
    passage: (pointer) => known(wordsInContext(everywhere, pointer)),
    query: known,
    affords: () => true,
    embed: (texts, of) => model.embed(texts, of).catch((error) => failureOf(model, error)),
  };
}

export function failureOf({ name }: LocalModel, error: unknown): Shortfall {
  const reason = messageOf(error).replace(/\.?\s*$/, ".");
  const remedy = reason.includes("carrel models") ? "" : " `carrel models install` puts it right.";
  return { cause: "failed", message: `The local model ${name} could not be run: ${reason}${remedy}` };
}

export function noticeOf({ message }: Shortfall, scope: "store" | "transcript" = "store"): string {
  return `Some or all of the ${scope === "store" ? "holdings" : "past conversations"} were searched by keyword alone. ${message}`;
}
