import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "yaml";
import type { Actor } from "../../base/core/actor.ts";
import { sha256 } from "../../base/core/hash.ts";
import { code, plain } from "../../base/core/markdown-text.ts";
import { bullets, count, paragraphs } from "../../base/core/words.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { readYaml } from "../../kernel/library/yaml-file.ts";
import type { ItemKind } from "../../kernel/proposals/item-kind.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import type { RecordState } from "../../kernel/record/state.ts";
import { Grant, grantAt, grantPath } from "./grant-file.ts";
import { GrantTables } from "./record.ts";
import { isShared } from "./token/token.ts";

export const GRANT_ITEM: ItemKind = {
  prefix: "grant",
  files({ state }, id) {
    const proposed = state.of(GrantTables).proposed.get(id);
    return proposed ? [{ path: grantPath(proposed.grant), content: Buffer.from(proposed.file) }] : [];
  },
  isOn: ({ state, main }, id) =>
    main.rules.has(grantPath(state.of(GrantTables).proposed.get(id)?.grant ?? "")),
  name: ({ state }, id) => `grant ${state.of(GrantTables).proposed.get(id)?.grant}`,
  text({ state }, id) {
    const proposed = state.of(GrantTables).proposed.get(id);
    const read = readYaml(proposed?.file ?? "", Grant);
    if (!proposed || !("value" in read)) return "This grant cannot be read.";
    const { role, reason, execute } = read.value;
    return paragraphs(
      `Grant ${proposed.grant} would let the **${role}**, without asking you each time:`,
      termsOf(read.value),
      `Reason: ${plain(reason)}`,
      execute &&
        "A command runs in a sandbox. It sees the role's drafts and the system's programs, and has no network, no home folder and no library. Where there is no sandbox, it does not run.",
      `It cannot be passed on, and \`/revoke ${proposed.grant} REASON\` ends it at once.`,
    );
  },
  textOfFile(path, content) {
    const read = grantAt(path) ? readYaml(content, Grant) : null;
    if (!read || !("value" in read)) return null;
    const who = `As it now stands, this grant would let the **${read.value.role}**, without asking you each time:`;
    return paragraphs(who, termsOf(read.value));
  },
};

export function termsOf({ write, execute = {}, conversation, expires }: Grant): string {
  const terms = Object.entries(execute).map(
    ([name, { run, seconds }]) =>
      `run ${code(name)}, which is ${code(JSON.stringify(run))}, for at most ${count(seconds, "second")}`,
  );
  if (write)
    terms.unshift(
      `write drafts under ${code(`drafts/${write}/`)} on the record${isShared(write) ? ", while it holds the token" : ""}`,
    );
  const where = conversation ? `in conversation ${conversation}` : "in any conversation";
  return bullets([...terms, `${where}, until ${expires.slice(0, 16).replace("T", " ")} UTC`]);
}

/** "For 7 days" ends a little later each time that it is said. */
const SAME_END_MS = 10 * 60_000;

/** The grant on these terms that is waiting already, if there is one. */
export function waitingTwin(state: RecordState, grant: Grant): { proposal: number; name: string } | null {
  const twin = state
    .of(GrantTables)
    .proposed.all()
    .find(({ sha256, file, grant: name }) => {
      if (state.items.get(`grant:${sha256}`)?.status !== "waiting" || state.of(GrantTables).revoked.get(name))
        return false;
      const terms = Grant.safeParse(parse(file)).data;
      const apart = Math.abs(Date.parse(terms?.expires ?? "") - Date.parse(grant.expires));
      return apart < SAME_END_MS && isDeepStrictEqual({ ...terms, expires: grant.expires }, grant);
    });
  return twin ? { proposal: twin.proposal, name: twin.grant } : null;
}

/** A grant is named after its proposal, so that two can never share a name. */
export function proposeGrant(
  draft: Drafting,
  { main }: LibraryView,
  grant: Grant,
  actor: Actor,
): { proposal: number; name: string } {
  const powers = [grant.write && "write", grant.execute && "execute"].filter(Boolean).join(" and ");
  const title = `Let the ${grant.role} ${powers}`;
  const proposal = draft.proposal({ kind: "grant", title, reason: grant.reason }, actor);
  let name = `g${proposal}`;
  while (main.rules.has(grantPath(name))) name += "a";
  const file = `# Grant ${name}. It is in force from its merge until it expires, or until /revoke ${name}.\n${stringify(grant, { version: "1.1" })}`;
  draft.add({ type: "grant.proposed", proposal, grant: name, sha256: sha256(file), file, actor });
  return { proposal, name };
}
