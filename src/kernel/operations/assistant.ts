import { isDeepStrictEqual } from "node:util";
import type { Actor } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { parsePointer } from "../../base/core/pointer.ts";
import { count } from "../../base/core/words.ts";
import { disclosed } from "../disclosure/disclose.ts";
import { legible } from "../disclosure/reading.ts";
import { forgeFor } from "../library/forge-access.ts";
import type { Role, Sight } from "../library/governance/roles.ts";
import type { Library } from "../library/library.ts";
import type { Drafting } from "../record/drafting.ts";
import { judgeLandings, type Session } from "./session.ts";

const CLIENT_NAME_CHARACTERS = 60;

/** Release 0.1 put this role in every library. Nobody chose its sight of the transcript, so that does not count. */
const UNCHOSEN: Role = {
  for: "Consults the library from another program, through `carrel mcp`.",
  sees: ["exchange", "transcript", "holdings", "map"],
  answers: "prose",
  may: ["propose"],
};

export function inForce(contract: Role): Role {
  return isDeepStrictEqual(contract, UNCHOSEN)
    ? { ...UNCHOSEN, sees: ["exchange", "holdings", "map"] }
    : contract;
}

export function contractOf({ main }: Library, role: string): Role {
  const contract = main.rules.role(role);
  if (contract) return inForce(contract);
  throw new CarrelError(
    "bad-governance",
    `roles.yml has no role ${role}.`,
    "Add it as Carrel's docs/reference/mcp.md shows, and commit; or choose another with --role.",
  );
}

/** An outside agent, for as long as it is connected. */
export class Assistant {
  readonly library: Library;
  readonly role: string;
  readonly actor: Actor;
  /** The pointers of the passages that it was given. It cites one by its place here, counting from 1. */
  readonly given: string[] = [];
  /** Opened by its first turn or proposal. */
  conversation: string | null = null;
  /** How many of `given` the record has been told of. */
  private recorded = 0;
  private latest: Promise<unknown> = Promise.resolve();

  /** `client` is whatever the program calls itself, so it has no part in the id, by which budgets are kept. */
  constructor(library: Library, role: string, client: string) {
    const name = client.replace(/[^\p{L}\p{N}._-]+/gu, " ").trim();
    const short = [...legible(name)].slice(0, CLIENT_NAME_CHARACTERS).join("") || "an unnamed client";
    this.library = library;
    this.role = role;
    this.actor = { kind: "agent", name: `${role} via ${short}`, id: `mcp:${role}` };
  }

  /** Does one call at a time, on the library as it now stands. The session has no administrator, whoever is at the keyboard. */
  attend<Result>(work: (session: Session) => Result | Promise<Result>): Promise<Result> {
    const { library, actor } = this;
    const result = this.latest.then(async () => {
      await library.refresh();
      const session = { library, actor, administrator: null, forge: await forgeFor(library), progress() {} };
      await judgeLandings(session);
      contractOf(library, this.role);
      const result = await work(session);
      await this.recordReading();
      return result;
    });
    this.latest = result.catch(() => undefined);
    return result;
  }

  async finish(): Promise<void> {
    await this.latest;
  }

  sees(sight: Sight): boolean {
    return contractOf(this.library, this.role).sees.includes(sight);
  }

  assertSees(sight: Sight): void {
    if (!this.sees(sight)) throw this.refusal(`see the ${sight}`);
  }

  assertMayPropose(): void {
    if (!contractOf(this.library, this.role).may.includes("propose")) throw this.refusal("propose");
  }

  /** Words as it may read them: with nothing hidden in them, and no personal name. */
  discreet(words: string): string {
    return disclosed(this.library, legible(words));
  }

  /** The caller keeps the id only once the entry is written, since a lost race gives out another. */
  conversationIn(draft: Drafting): string {
    const { template } = this.library.main.rules.settings();
    return this.conversation ?? draft.conversation({ title: this.actor.name, template }, this.actor);
  }

  /** Whether it said this itself, on any connection. */
  isOwn(turn: string): boolean {
    return this.library.state.turns.get(turn)?.actor.id === this.actor.id;
  }

  /** What it is given of her conversations goes on the record before it leaves. */
  private async recordReading(): Promise<void> {
    const { library, actor, given } = this;
    const passages = given
      .slice(this.recorded)
      .filter((one) => one.startsWith("turn:") && !this.isOwn(parsePointer(one).id));
    const heading = {
      subject: `Note that an assistant read ${count(passages.length, "passage")} of the transcript`,
      actor,
      reason: "roles.yml lets it see the transcript",
    };
    if (passages.length > 0)
      await library.append(heading, (draft) => draft.add({ type: "transcript.read", passages }));
    this.recorded = given.length;
  }

  private refusal(act: string): CarrelError {
    return new CarrelError(
      "not-allowed",
      `The role ${this.role} may not ${act}.`,
      "Only the library's owner can change that, in roles.yml, as Carrel's docs/reference/mcp.md explains.",
    );
  }
}
