import { agent } from "../../../base/core/actor.ts";
import { CarrelError, misuse } from "../../../base/core/errors.ts";
import { clip, code, plain } from "../../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../../base/core/words.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { titleOf } from "../../../kernel/library/manifest.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { waitingNotice } from "../../../kernel/library/view.ts";
import type { Command } from "../../../kernel/operations/slash-command.ts";
import { wordsAt } from "../../../kernel/proposals/display/quotation.ts";
import { termsOf } from "../../../kernel/search/terms.ts";
import { hitsText } from "../../search/hits.ts";
import { verificationText } from "../../verification/text.ts";
import { verifyWith } from "../../verification/verify.ts";

const HITS = 8;
const WORKS_LISTED = 50;

export const help: Command = {
  name: "help",
  takes: "",
  does: "shows this list",
  run({ worker: { commands } }) {
    const listed = (decides: boolean): string =>
      commands
        .filter((command) => Boolean(command.decides) === decides)
        .map(({ name, takes, does }) => `- \`${`/${name} ${takes}`.trim()}\` ${does}`)
        .join("\n");
    return paragraphs(
      "Write a question, and it is answered from your holdings and checked against them. A command begins a line.",
      listed(false),
      "For an administrator:",
      listed(true),
    );
  },
};

export const verify: Command = {
  name: "verify",
  takes: "CLAIM",
  does: "checks any claim against the holdings",
  asks: true,
  async run({ worker: { library }, argument, pointer, desk }) {
    if (!argument) throw misuse(verify, "There is no claim to check.");
    const verification = await verifyWith(desk(), Reading.at(library, pointer));
    const { unscored } = verification;
    if (unscored && !unscored.cause.startsWith("no-"))
      throw new CarrelError("model-failed", "Not checked.", unscored.message);
    return (draft) => {
      draft.add({
        type: "text.verified",
        text: pointer,
        verification,
        threshold: 100,
        actor: agent("verifier"),
      });
      return verificationText(library, verification, (claim) => wordsAt(library, claim));
    };
  },
};

export const search: Command = {
  name: "search",
  takes: "WORDS",
  does: "searches the holdings, the map and past conversations",
  run({ worker, argument }) {
    if (!argument) throw misuse(search, "There is nothing to search for.");
    // This answer goes on the record, where a later /withhold cannot reach it, so other turns are linked and not quoted.
    return hitsText(worker.library, argument, worker.search.findEverywhere(argument, HITS), {
      quoteTurns: false,
    });
  },
};

export const holdings: Command = {
  name: "holdings",
  takes: "[WORDS]",
  does: "lists the works that the library holds",
  run: ({ worker: { library }, argument }) => holdingsText(library, argument),
};

function holdingsText(view: LibraryView, words: string): string {
  const wanted = termsOf(words);
  const lines = view.main
    .works()
    .map((work) =>
      [titleOf({ ...work, title: clip(work.title, 200) }), clip(work.authors.join(", "), 80), work.year]
        .filter(Boolean)
        .join(" · "),
    )
    .filter((line) => wanted.length === 0 || wanted.every((term) => termsOf(line).includes(term)))
    .sort((a, b) => a.localeCompare(b, "en"));
  const quarantined = wanted.length > 0 ? [] : view.main.quarantined();
  return paragraphs(
    `The library holds ${count(lines.length, "work")}${wanted.length > 0 ? " with those words in the title or authors" : ""}.`,
    lines
      .slice(0, WORKS_LISTED)
      .map((line) => `- ${plain(line)}`)
      .join("\n"),
    lines.length > WORKS_LISTED &&
      `These are the first ${WORKS_LISTED}. Narrow the list with \`/holdings WORDS\`.`,
    quarantined.length > 0 &&
      `In quarantine: ${quarantined
        .slice(0, WORKS_LISTED)
        .map(({ name, flags }) => `${code(name)} (${flags.join(", ")})`)
        .join(", ")}.`,
    waitingNotice(view),
  );
}
