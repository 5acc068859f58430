import type { Answer } from "../../../kernel/record/events/conversation.ts";

const ENDINGS = {
  asked: "**This reply was stopped** before its end",
  interrupted: "**This reply was interrupted** when Carrel was closed",
  failed: "**This reply broke off** before its end",
  limit: "**This reply was cut off** at its limit of tokens",
};

/** The mark on a reply that is not whole, wherever it is shown. */
export function unfinishedMark(answer: Answer | undefined): string {
  return answer?.truncated ? `${ENDINGS[answer.stopped ?? "limit"]}, so it was not checked.` : "";
}
