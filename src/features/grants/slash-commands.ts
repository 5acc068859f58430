import { readEnd } from "../../base/core/dates.ts";
import { CarrelError, misuse } from "../../base/core/errors.ts";
import { timestamp } from "../../base/core/machine.ts";
import { code, plain } from "../../base/core/markdown-text.ts";
import { paragraphs, series } from "../../base/core/words.ts";
import { readGovernanceFile } from "../../kernel/library/governance/files.ts";
import type { Library } from "../../kernel/library/library.ts";
import {
  type Invocation,
  type SlashCommand,
  splitFirst,
  whereToDecide,
} from "../../kernel/operations/slash-command.ts";
import { useText } from "./actions.ts";
import { Grant, grantAt } from "./grant-file.ts";
import { grantsAt, isInForce } from "./grants.ts";
import { faultInExpiry, faultInHolder } from "./limits.ts";
import { proposeGrant, termsOf, waitingTwin } from "./proposal-kind.ts";
import { GrantTables } from "./record.ts";

const HOUR_MS = 3_600_000;
const UNIT_MS: Record<string, number> = {
  mi: HOUR_MS / 60,
  h: HOUR_MS,
  d: 24 * HOUR_MS,
  w: 7 * 24 * HOUR_MS,
  mo: 30 * 24 * HOUR_MS,
};
const USUAL_MS = 7 * 24 * HOUR_MS;
const USES_LISTED = 5;

const CLAUSE = new RegExp(
  `^(?:${[
    /write\s+(?<folder>\S+)/,
    /execute\s+(?<name>\S+)\s+(?:`(?<ticked>[^`\n]+)`|["“](?<quoted>[^"”\n]+)["”])(?:\s+within\s+(?<seconds>\d+)\s*s(?:econds?)?)?/,
    /for\s+(?<amount>\d{1,4})\s*(?<unit>mi|mo|h|d|w)(?:n|nutes?|nths?|ours?|ays?|eeks?)?/,
    /until\s+(?<date>\S+ \S+ \d{4}|\S*\d)/,
    /(?<here>here)/,
  ]
    .map(({ source }) => source)
    .join("|")})(?:[,:;.]?\\s+|$)`,
  "i",
);

/** A limit that was not read must not pass for part of the reason, or the grant would be wider than she meant. */
const STRAY_LIMIT =
  /\b(?:for|within)\s+(?:\d\S*|an?|one|two|three|a few)(?:\s*(?:sec|min|hour|day|week|fortnight|month|year)|\b(?<=\d[smhdwy]))|\buntil\b|\bhere\W*$|^(?:write|execute|only)\b/i;

/** Splits at spaces, except inside quotes. Nothing is expanded. */
function wordsOf(line: string): string[] {
  return [...line.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(
    ([, double, single, bare]) => double ?? single ?? bare ?? "",
  );
}

function endOf(written: string): string {
  const read = readEnd(written);
  if ("problem" in read) throw misuse(grant, `${code(written)} ${read.problem}.`);
  return read.time;
}

function grantIn({ worker: { library }, conversation, argument }: Invocation): Grant {
  const now = library.machine.now().getTime();
  let [role, rest] = splitFirst(argument.replace(/^@/, ""));
  const unable = faultInHolder(library, { role });
  if (unable) throw misuse(grant, unable);
  const terms: Record<string, unknown> & { expires: string } = {
    expires: timestamp(new Date(now + USUAL_MS)),
  };
  for (let clause = CLAUSE.exec(rest); clause; clause = CLAUSE.exec(rest)) {
    const { folder, name, ticked, quoted, seconds, amount, unit = "", date, here } = clause.groups ?? {};
    const command = { run: wordsOf(ticked ?? quoted ?? ""), seconds: seconds && Number(seconds) };
    if (folder && terms.write) throw misuse(grant, "A grant has one folder.");
    if (folder) terms.write = folder.replace(/^drafts\/|\/$/g, "");
    if (name) terms.execute = { ...(terms.execute as object), [name]: command };
    if (amount)
      terms.expires = timestamp(new Date(now + Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0)));
    if (date) terms.expires = endOf(date);
    if (here) terms.conversation = conversation.id;
    rest = rest.slice(clause[0].length);
  }
  if (!terms.write && !terms.execute) throw misuse(grant, "Only `write` and `execute` can be granted.");
  const [stray] = STRAY_LIMIT.exec(rest) ?? [];
  if (stray)
    throw misuse(
      grant,
      `${code(stray)} looks like a term of the grant, and was not read as one. Put the terms first and the reason last.`,
    );
  if (!rest) throw misuse(grant, "Say why.");
  const fault =
    faultInHolder(library, { role, write: String(terms.write ?? "") }) ??
    faultInExpiry(terms.expires, timestamp(new Date(now)));
  if (fault) throw misuse(grant, fault);
  const parsed = Grant.safeParse({ role, reason: rest, ...terms });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw misuse(grant, `${code(issue?.path.join(".") ?? "")}: ${issue?.message}.`);
}

const grant: SlashCommand = {
  name: "grant",
  takes: 'ROLE [write FOLDER] [execute NAME "PROGRAM ARGUMENTS"] [here] [for N days] REASON',
  does: "proposes that a role may write drafts or run a command, for a time",
  run(invocation) {
    const { library } = invocation.worker;
    const terms = grantIn(invocation);
    return (draft) => {
      const { proposal, name } =
        waitingTwin(draft.state, terms) ?? proposeGrant(draft, library, terms, invocation.turn.actor);
      return paragraphs(
        `Grant ${name} would let the ${terms.role}:`,
        termsOf(terms),
        `It allows nothing until an administrator merges it. ${whereToDecide(library, proposal)}`,
      );
    };
  },
};

const grants: SlashCommand = {
  name: "grants",
  takes: "",
  does: "lists the grants, and what was done under them",
  run({ worker: { library } }) {
    const { revoked, uses } = library.state.of(GrantTables);
    const listed = grantsAt(library, timestamp(library.machine.now())).map((held) => {
      const revocation = revoked.get(held.name);
      const used = uses.last("grant", held.name, USES_LISTED).map((use) => `- ${useText(library, use)}`);
      return paragraphs(
        `**${plain(held.name)}**, to the ${held.role}: ${held.standing}${revocation ? ` by ${plain(revocation.by.name)}. ${plain(revocation.reason)}` : "."}`,
        held.refusal && plain(held.refusal),
        [termsOf(held), ...used].join("\n"),
      );
    });
    return paragraphs(...listed) || "There are no grants. Roles can only propose and annotate.";
  },
};

/** Grants that have been merged, and would come into force once main is judged or ratified. */
async function notYetApproved(library: Library): Promise<{ name: string; role: string }[]> {
  const { repository, home, main, machine } = library;
  const coming = [];
  for (const { path, oid } of await repository.list(home.tip("main") ?? "", "grants")) {
    const name = grantAt(path);
    if (!name || main.rules.has(path)) continue;
    const bytes = (await repository.readBlob(oid)) ?? Buffer.alloc(0);
    const read = readGovernanceFile(machine.features, path, bytes);
    if ("value" in read) coming.push({ name, role: Grant.parse(read.value).role });
  }
  return coming;
}

const revoke: SlashCommand = {
  name: "revoke",
  takes: "GRANT|ROLE|all [reason]",
  does: "ends grants at once, even in the middle of a run",
  needs: "administrator",
  async run({ worker: { library }, argument, administrator }) {
    const { actor } = await administrator();
    const [named, given] = splitFirst(argument.replace(/^@/, ""));
    const which = named.toLowerCase().replace(/[,:;.]$/, "");
    if (!which) throw misuse(revoke, "Say which grant.");
    // Stopping an agent is never held up for want of a reason.
    const reason = given || "No reason was given";
    const coming = await notYetApproved(library);
    return (draft, time) => {
      const live = grantsAt(library, time).filter(isInForce);
      const matching = [...live, ...coming].filter(({ name, role }) => [name, role, "all"].includes(which));
      const names = new Set(matching.map(({ name }) => name));
      // One that is only proposed, or was refused, can be ended by its name.
      const { proposed, revoked } = draft.state.of(GrantTables);
      if (proposed.where("grant", which).length > 0 && !revoked.get(which)) names.add(which);
      if (grantsAt(library, time).some(({ name, refusal }) => name === which && refusal)) names.add(which);
      if (names.size === 0 && revoked.get(which)) return `Revoked ${which} already, for good.`;
      if (names.size === 0) {
        const remedy =
          live.length > 0 ? `In force: ${series(live.map(({ name }) => name))}.` : "No grant is in force.";
        throw new CarrelError("not-found", `There is no grant ${code(which)} to revoke.`, remedy);
      }
      for (const name of names) draft.add({ type: "grant.revoked", grant: name, reason, actor });
      return `Revoked ${series([...names])}, for good. Any command that was running under ${names.size > 1 ? "them" : "it"} is stopped.`;
    };
  },
};

export const GRANT_COMMANDS = [grant, grants, revoke];
