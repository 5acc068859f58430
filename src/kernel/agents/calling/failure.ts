import type { Capacity } from "../../../base/providers/capacity.ts";
import type { Completion } from "../../../base/providers/provider.ts";
import { CONNECT_A_MODEL } from "../../../base/providers/services.ts";
import type { LibraryView } from "../../library/view.ts";
import type { EventOf } from "../../record/event.ts";
import type { Part } from "./cast.ts";

/** Why a role gave no usable answer. `cause` is a call's outcome, or what kept the call from being made. */
export interface Failure {
  cause: string;
  message: string;
  /** As of a `Completion`. */
  rejected?: true;
}

/** Why some or all of the holdings were searched by keyword alone. */
export interface Shortfall extends Failure {
  cause: NonNullable<EventOf<"retrieval.made">["shortfall"]>;
}

export const STOPPED = { cause: "stopped", message: "Carrel was stopped before it asked the model." };

export const OUT_OF_TIME = {
  cause: "failed",
  message: "The calls before it took all the time allowed, so the model was not called. Try again.",
};

export function tooLongFor({ context }: Capacity): Failure {
  const message =
    `The prompt would not fit in the ${context.toLocaleString("en")} tokens that the model is said to hold, so it was not sent. ` +
    "Ask something shorter, or give the model a larger context and raise compatible.context-tokens in carrel.yml.";
  return { cause: "over-budget", message };
}

export function failureOf({ outcome, problem, rejected }: Completion): Failure {
  const message = problem ?? "The model gave no usable answer. Try again.";
  return { cause: outcome, message, ...(rejected && { rejected }) };
}

export function needsModel({ role }: Part): Failure {
  const message = `The ${role} needs a model, and is offline. ${CONNECT_A_MODEL}. Or name a model with \`/swap\`.`;
  return { cause: "offline", message };
}

/** Says why a role may not be called now; null when it may. */
export type CallGuard = (
  view: LibraryView,
  part: Part,
  conversation: string | undefined,
  time: string,
) => Failure | null;
