import { CARREL } from "../../base/core/actor.ts";
import { paragraphs } from "../../base/core/words.ts";
import { threadUrl } from "../../base/forge/address.ts";
import type { Display, Pull } from "../../base/forge/forge.ts";
import { calling, callingOwner } from "../../base/forge/quiet.ts";
import type { Library } from "../library/library.ts";
import { byCarrel } from "../record/entry.ts";
import type { Proposal } from "../record/rows.ts";
import { type ChangedHead, changedHead } from "./changed-head.ts";
import { CHANGED_MARK, changeNotice, pastChangeNotice } from "./changed-head-text.ts";
import { settleClosure, settleReopening } from "./closures.ts";
import { branchOf, keysOf, proposalOn } from "./contents.ts";
import { frozenHead } from "./decided-head.ts";
import { holdsUntick } from "./display/boxes.ts";
import { descriptionOf } from "./display/description.ts";
import { heldUpNote } from "./display/held-up.ts";
import { proposalTitle } from "./display/proposal-text.ts";
import { awaitOpener, closeDuplicates, openSole, outlivingTwin } from "./duplicates.ts";
import type { ForgeLink } from "./landings.ts";

export const PULLS_FORBIDDEN = {
  kind: "pulls-forbidden",
  about: "repository",
  message:
    "This repository does not let Actions open pull requests, so proposals wait on their branches. Under Settings, " +
    "Actions, General, tick “Allow GitHub Actions to create and approve pull requests”.",
};

function proposalDisplay(library: Library, proposal: Proposal, lead = ""): Display {
  const description = descriptionOf(library, proposal);
  const text = paragraphs(lead, proposal.status === "open" && heldUpNote(library), description.text);
  return callingOwner(library.forge, { marker: `proposal:${proposal.number}`, ...description, text });
}

/** One closing brings a server several webhooks, whose runs would each undo it and say so. By pull request. */
const BEING_UNDONE = new Map<string, Promise<void>>();

/** The pull requests of one run. It lists the open ones when it first needs them. */
export class PullRequests {
  /** The pull request of each proposal, as far as this run has seen. The record learns of it at the next take-in. */
  readonly numbers = new Map<number, number>();
  /** The proposals whose pull request this run opened. */
  readonly opened = new Set<number>();
  private readonly library: Library;
  private readonly link: ForgeLink;
  private readonly changes = new Map<string, ChangedHead | null>();
  /** How many proposals there were before this run. */
  private readonly earlier: number;
  private listing: Pull[] | null = null;

  constructor(library: Library, link: ForgeLink) {
    this.library = library;
    this.link = link;
    this.earlier = library.state.proposals.size();
    library.pullsSeen = this.numbers;
  }

  numberOf(proposal: Proposal): number | null {
    return this.numbers.get(proposal.number) ?? proposal.pull;
  }

  async open(): Promise<Pull[]> {
    this.listing ??= (await this.link.forge.openPulls()).filter((pull) => pull.base === "main");
    return this.listing;
  }

  forget(): void {
    this.listing = null;
  }

  /** Takes in what was done to one proposal's pull request, and undoes what nobody had the right to do. */
  async settle(number: number, pull: Pull): Promise<void> {
    const { library, link } = this;
    const proposal = library.state.proposals.get(number);
    if (!proposal || pull.merged) return;
    if (proposal.status === "open" && !pull.open) {
      await this.settleClosed(proposal, pull);
      this.forget();
    } else if (proposal.status !== "open" && pull.open) {
      const reopened =
        proposal.status === "rejected" && (await settleReopening(library, link, proposal, pull));
      if (proposal.status === "merged" || proposal.emptied)
        await link.forge.editPull(pull.number, { open: false });
      else if (!reopened)
        await this.undo(pull, "An administrator refused this, and only an administrator can reopen it.");
      this.forget();
    }
  }

  private async settleClosed(proposal: Proposal, pull: Pull): Promise<void> {
    const { library, link } = this;
    const { number } = proposal;
    const closing = await link.forge.closing(pull.number);
    const twin = await outlivingTwin(library, link.forge, number, pull, closing);
    if (twin) {
      this.numbers.set(number, twin.number);
      return this.settle(number, twin);
    }
    const waiting = keysOf(library.state.waitingIn(number));
    if (await settleClosure(library, link, proposal, pull, closing)) {
      // Its description may have been brought up to date just after she closed it.
      const refused = library.state.proposals.get(number) ?? proposal;
      const described = await this.describe(refused, pull);
      const carried = library.state.items.among(waiting).some((item) => item.proposal !== number);
      if (carried && pull.title !== described.title) await link.forge.editPull(pull.number, described);
    } else if (library.home.tip(branchOf(number)) === (await frozenHead(library, pull))) {
      // It can be reopened only while its branch is as it was. Otherwise `ensure` opens another.
      const why = closing?.byDeletion
        ? "Deleting a branch refuses nothing, so Carrel has built it afresh. To refuse the proposal, close this and leave its branch."
        : "Only an administrator can refuse a proposal, so it is open again.";
      await this.undo(pull, why, closing?.by?.login);
    }
  }

  /** What people have changed on a proposal's branch. */
  async changeOn(number: number): Promise<ChangedHead | null> {
    const { library, link, changes } = this;
    const [proposal, head] = [library.state.proposals.get(number), library.home.tip(branchOf(number))];
    if (proposal?.status !== "open" || !head) return null;
    const key = `${head} ${library.state.head.get().commit}`;
    if (!changes.has(key)) changes.set(key, await changedHead(library, link, proposal, head));
    return changes.get(key) ?? null;
  }

  /** Every title and description comes from here, so that none loses the notice of a person's change. */
  async describe(
    proposal: Proposal,
    pull: Pull | null,
    lead?: string,
  ): Promise<{ title: string; display: Display }> {
    const { library } = this;
    const [title, display] = [proposalTitle(library, proposal), proposalDisplay(library, proposal, lead)];
    const isOver = pull?.open === false || proposal.status !== "open";
    const change = isOver ? null : await this.changeOn(proposal.number);
    const notice = change
      ? await changeNotice(library, change)
      : isOver && pastChangeNotice(pull?.body ?? "");
    if (!notice) return { title, display };
    return { title: title + CHANGED_MARK, display: { ...display, text: `${notice}\n\n${display.text}` } };
  }

  /** The open pull request of a branch, once any others that a race opened are closed. */
  private async soleOpen(branch: string): Promise<Pull | null> {
    const open = (await this.open()).filter((pull) => pull.branch === branch);
    if (open.length < 2) return open[0] ?? null;
    this.forget();
    return closeDuplicates(this.library, this.link.forge, branch);
  }

  async closeDecided(): Promise<void> {
    for (const listed of await this.open()) {
      const proposal = this.library.state.proposals.get(proposalOn(listed.branch) ?? 0);
      if (!proposal || proposal.status === "open") continue;
      // The listing may be older than the decision, and must not pass for a reopening.
      const pull = await this.link.forge.pull(listed.number);
      if (pull?.open) await this.settle(proposal.number, pull);
      else this.forget();
    }
  }

  private async undo({ number, open }: Pull, text: string, login?: string): Promise<void> {
    const { forge } = this.link;
    const key = threadUrl(forge.address, number);
    if (BEING_UNDONE.has(key)) return BEING_UNDONE.get(key);
    const undo = async (): Promise<void> => {
      if ((await forge.pull(number))?.open !== open) return;
      await forge.editPull(number, { open: !open });
      await forge.createComment(
        number,
        calling(this.library.forge, login, { marker: `undone:${number}`, text }),
      );
    };
    const undoing = undo().finally(() => BEING_UNDONE.delete(key));
    BEING_UNDONE.set(key, undoing);
    return undoing;
  }

  /** Looks first, then creates, edits or does nothing. `isNew` says that this run made the branch. */
  async ensure(number: number, isNew: boolean): Promise<void> {
    const { library, link } = this;
    const branch = branchOf(number);
    const listed = await this.soleOpen(branch);
    // The record learns of a pull request only at the next take-in, and its branch may be deleted before that.
    const everOpened = !isNew || number <= this.earlier || library.state.proposals.get(number)?.pull !== null;
    let pull = listed ?? (everOpened ? await link.forge.pullFrom(branch) : null);
    if (pull) this.numbers.set(number, pull.number);
    if (pull?.merged) return;
    if (pull && !pull.open) {
      // Another worker may have closed it, for a decision that this one has not read yet.
      await library.refresh();
      await this.settle(number, pull);
      pull = await this.soleOpen(branch);
    }
    const proposal = library.state.proposals.get(number);
    if (proposal?.status !== "open") return;
    const { title, display } = await this.describe(proposal, pull);
    if (!pull && !isNew) {
      pull = await awaitOpener(link.forge, branch);
      if (pull) this.forget();
    }
    if (pull) {
      this.numbers.set(number, pull.number);
      if (link.forge.shows(pull.body, display)) return;
      // A box may have been unticked since the listing.
      const { body } = (display.boxes?.length && (await link.forge.pull(pull.number))) || pull;
      if (!holdsUntick(library, number, body)) await link.forge.editPull(pull.number, { title, display });
      return;
    }
    const created = await openSole(library, link.forge, branch, { title, display });
    if (created === "forbidden") {
      const heading = byCarrel("Note that pull requests are forbidden", "The forge refused to open one");
      await library.append(heading, (draft) => draft.finding(PULLS_FORBIDDEN, CARREL));
    } else {
      this.numbers.set(number, created.number);
      this.opened.add(number);
      this.listing?.push(created);
    }
  }
}
