import { code, plain } from "../../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../../base/core/words.ts";
import { proposalHeading } from "../../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { type InboxFile, inboxSummary } from "../../holdings/folder-inbox.ts";
import { type Crawled, crawlSummary, type ReportedDamage } from "./crawl.ts";

const PATHS_NAMED = 5;

export function crawlText(view: LibraryView, crawled: Crawled & { inbox: InboxFile[] }): string {
  const { damage, unchecked, confirmed, reopened, inbox } = crawled;
  const told = new Set(damage.flatMap(({ path, restore }) => (restore ? path : [])));
  const uncommitted = crawled.uncommitted.filter((path) => !told.has(path));
  const more = uncommitted.length > PATHS_NAMED ? ", and more" : "";
  return paragraphs(
    ...damage.map((one) => `**${one.kind}**: ${plain(one.message)}\n  ${nextStep(view, one)}`),
    ...unchecked.map(({ message }) => `**not checked**: ${plain(message)}`),
    confirmed.map((number) => `Finding ${number} is fixed: its file is whole again.`).join("\n"),
    reopened.map((number) => `Finding ${number} was marked fixed, and is reopened.`).join("\n"),
    inbox.length > 0 && plain(inboxSummary(view, inbox)),
    crawlSummary(crawled),
    uncommitted.length > 0 &&
      `In this folder, ${count(uncommitted.length, "file")} differed from what is committed: ` +
        `${uncommitted.slice(0, PATHS_NAMED).map(code).join(", ")}${more}. ` +
        "`git checkout HEAD -- PATH` puts a file back, and `carrel add PATH` brings a new one in.",
  );
}

function nextStep(view: LibraryView, { finding, proposal, status, restore }: ReportedDamage): string {
  if (restore) return `To restore, run: ${code(restore)}`;
  if (finding)
    return `This is finding ${finding}${status === "expected" ? ", which you marked as expected" : ""}.`;
  if (!proposal) return "Nothing is proposed until main is approved and the file can be read.";
  if (status === "waiting") return `${proposalHeading(view, proposal)} would mend this.`;
  return `${proposalHeading(view, proposal)} dealt with this file and was ${status}, so it is not proposed again.`;
}
