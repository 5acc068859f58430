import { CarrelError, misuse } from "../../../base/core/errors.ts";
import { LIMITS } from "../../../base/core/limits.ts";
import { clip, code, plain } from "../../../base/core/markdown-text.ts";
import { paragraphs } from "../../../base/core/words.ts";
import { notFromAnEdit, wasEdited } from "../../../kernel/operations/edited.ts";
import { type SlashCommand, whereToDecide } from "../../../kernel/operations/slash-command.ts";
import { ensureBranch } from "../../../kernel/proposals/branches.ts";
import { branchOf } from "../../../kernel/proposals/contents.ts";
import { hasFiles } from "../../../kernel/proposals/unsent-files.ts";
import { proposeFiles } from "../intake/propose.ts";
import { proposalsHolding } from "../standing.ts";
import { fetchedText, withFetched } from "./request.ts";
import { namesListed, type Wanted, wantedBy } from "./wanted.ts";

/** Well within the claim on the turn, so that no other run fetches the same. */
const FETCHING_MS = 6 * 60_000;

export const ADD_COMMAND: SlashCommand = {
  name: "add",
  takes: "IDENTIFIERS",
  does: "fetches works by DOI, arXiv number, PMID or web address, and proposes them with an open copy if there is one",
  async run({ worker: { library, progress }, turn, argument }) {
    if (wasEdited(turn)) throw notFromAnEdit("add", turn);
    const request = { actor: turn.actor, wanted: wantedIn(argument), progress };
    const signal = AbortSignal.timeout(FETCHING_MS);
    // What is proposed is on the record before the answer is. A run that is stopped between the two finds it waiting.
    return withFetched(library, { ...request, signal }, async ({ entries, arrivals, fetched }) => {
      const text = fetchedText(library, fetched);
      if (fetched.every(({ outcome }) => outcome === "failed")) throw new CarrelError("not-found", text, "");
      const reason = `${turn.actor.name} asked for this in ${turn.id}`;
      const made = await proposeFiles(library, { actor: turn.actor, entries, arrivals, reason, progress });
      const { files } = made;
      // An earlier run may have proposed the same, and been lost before it pushed them.
      const unsent = proposalsHolding(library, made).find((number) => !library.home.tip(branchOf(number)));
      const proposal = made.proposal ?? unsent ?? null;
      if (proposal !== null && (await hasFiles(library, proposal))) await ensureBranch(library, proposal);
      return paragraphs(
        text,
        ...files.map(({ name, outcome, reason }) => {
          if (outcome === "duplicate" && made.proposal === proposal)
            return `${code(name)} is held already, or waiting.`;
          return reason && `${code(name)} goes to quarantine. ${plain(reason)}`;
        }),
        proposal === null
          ? "Nothing new was proposed."
          : `This is now proposed. ${whereToDecide(library, proposal)}`,
      );
    });
  },
};

/** It never names a file: on a forge, that would be one of the server's. */
function wantedIn(argument: string): Wanted[] {
  const words = namesListed(argument);
  if (words.length === 0) throw misuse(ADD_COMMAND, "Give a DOI, an arXiv number, a PMID or a web address.");
  const wanted = words.map((word) => {
    const one = wantedBy(word);
    if (one) return one;
    throw new CarrelError(
      "usage",
      `${code(clip(word, 60))} is no DOI, arXiv number, PMID or web address, so nothing was fetched.`,
      "Write them as in `/add 10.1234/abc arXiv:2101.00010 PMID:123456`. To look for a title, use `/find WORDS`.",
    );
  });
  if (wanted.length <= LIMITS.filesPerPost) return wanted;
  throw new CarrelError(
    "over-limit",
    `One \`/add\` takes at most ${LIMITS.filesPerPost} works, so nothing was fetched.`,
    "Send them in several messages.",
  );
}
