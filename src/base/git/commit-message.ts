import { flattened } from "../core/words.ts";

const SUBJECT_CHARACTERS = 120;
const ACTOR_CHARACTERS = 200;
const REASON_CHARACTERS = 1000;

/** A forge closes or reopens the issue that is named straight after one of these words. */
const CLOSING_KEYWORD =
  /(?<![a-z])((?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|reopen(?:s|ed)?)[\s:]*)(?=[([]?(?:(?:[\w.-]+\/[\w.-]+|[\w.-]{1,100})?[#!]\d|gh-\d|https?:\/\/\S+\/(?:issues|pulls?)\/\d))/gi;

/** Each of these would keep a forge from running its checks on the commit. */
const SKIP_CHECKS = /\[((?:skip|no) (?:ci|actions)|(?:ci|actions) skip)\]/gi;

const TRAILER_KEY = /^(actor|reason|skip-checks|[\w-]+-by)\s*:/i;

/** A subject and exactly two trailers, whatever the three texts hold. */
export function commitMessage(commit: { subject: string; actor: string; reason: string }): string {
  // Git takes a line that starts with dashes for the end of the message.
  const subject = oneLine(commit.subject, SUBJECT_CHARACTERS)
    .replace(/^[-\s]+/, "")
    .replace(TRAILER_KEY, "$1 -");
  const actor = oneLine(commit.actor, ACTOR_CHARACTERS) || "unknown";
  const reason = oneLine(commit.reason, REASON_CHARACTERS) || "none given";
  return `${subject || "Update the library"}\n\nActor: ${actor}\nReason: ${reason}\n`;
}

function oneLine(text: string, limit: number): string {
  const flat = flattened(text);
  const harmless = flat
    .slice(0, limit * 2 + 1)
    .replace(CLOSING_KEYWORD, (keyword) => `${keyword.trimEnd()} issue `)
    .replace(SKIP_CHECKS, "($1)");
  const characters = [...harmless];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : harmless;
}
