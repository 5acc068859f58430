import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { Actor } from "../../base/core/actor.ts";
import { HomeRefusal, systemCode } from "../../base/core/errors.ts";
import { readJson } from "../../base/core/hash.ts";
import { padded } from "../../base/core/shards.ts";
import type { Drafting } from "../record/drafting.ts";
import type { RecordFile } from "../record/entry.ts";
import type { NewEvent } from "../record/event.ts";
import { CallMade, TextsEmbedded } from "../record/events/agents.ts";
import { manifestPath } from "../record/paths.ts";
import type { Presence } from "./presence.ts";

const Paid = z.union([CallMade.extend({ actor: Actor }), TextsEmbedded.extend({ actor: Actor })]);
const Answer = z.object({
  /** Names the request, so that whoever makes the same one can have this answer. */
  asked: z.string(),
  manifest: z.string(),
  outcome: z.enum(["complete", "tool-use"]),
  text: z.string(),
  toolCalls: z.array(z.object({ id: z.string(), name: z.string(), input: z.unknown() })),
  carry: z.string(),
});
export type Answer = z.infer<typeof Answer>;
const Note = z.object({
  event: Paid,
  files: z.array(z.object({ path: z.string(), base64: z.base64() })),
  answer: Answer.optional(),
});
/** Begins the name of a folder whose process ended without reaching the record. */
const LEFT = "left-";

/** A request to a model, as the record should have it. */
export interface PaidCall {
  event: z.infer<typeof Paid>;
  files: RecordFile[];
  /** Set once the model has answered in full. */
  answer?: Answer | undefined;
}

/** Keeps on disk each call that the record does not have yet, so that another process can record it, and use its answer. */
export class CallNotes {
  private readonly folder: string;
  private readonly presence: Presence;
  /** By file, what each of our own notes is known by. */
  private readonly own = new Map<string, string | null>();
  /** Paid for by an earlier process, and used by nobody. By request. */
  private readonly unused = new Map<string, Answer>();
  /** Folders whose notes the home would not take. They wait for a later process. */
  private readonly refused = new Set<string>();
  private count = 0;

  constructor(folder: string, presence: Presence) {
    this.folder = folder;
    this.presence = presence;
  }

  /** Notes a call that is about to be made, and returns the way to correct the note. */
  begin(call: PaidCall): (call: PaidCall) => void {
    const file = join(this.folder, this.presence.id, `${padded(++this.count)}.json`);
    mkdirSync(join(this.folder, this.presence.id), { recursive: true });
    this.write(file, call);
    return (corrected) => {
      this.own.set(file, keyOf(corrected.event));
      try {
        this.write(file, corrected);
      } catch (error) {
        // The earlier note stands. A full disk must not cost her a reply that is paid for.
        if (!systemCode(error)) throw error;
      }
    };
  }

  /** Drops the notes of the calls among events that are now on the record. */
  recorded(events: NewEvent[]): void {
    for (const key of events.flatMap((event) => keyOf(event) ?? [])) {
      const [file] = [...this.own].find(([, noted]) => noted === key) ?? [];
      if (file && this.own.delete(file)) rmSync(file, { force: true });
    }
  }

  /** Puts on the record what other processes left. `write` adds one entry. */
  async recordOrphans(write: (decide: (draft: Drafting) => Answer[]) => Promise<Answer[]>): Promise<void> {
    for (const id of namesIn(this.folder)) {
      if (this.refused.has(id) || !(id.startsWith(LEFT) || this.presence.hasDied(id))) continue;
      try {
        for (const answer of await write((draft) => this.draftLeftBy(id, draft)))
          this.unused.set(answer.asked, answer);
        this.discard(id);
      } catch (error) {
        // What the home refuses once it may always refuse, and that must not bar every later write.
        if (!(error instanceof HomeRefusal)) throw error;
        this.refused.add(id);
      }
    }
  }

  /** The answer that an earlier process got to this very request. It is given out once. */
  takeAnswer(asked: string): Answer | undefined {
    const answer = this.unused.get(asked);
    this.unused.delete(asked);
    return answer;
  }

  /** Leaves to the next process whatever this one could not record. */
  close(): void {
    const { id } = this.presence;
    if (namesIn(join(this.folder, id)).length === 0) this.discard(id);
    else renameSync(join(this.folder, id), join(this.folder, LEFT + id));
  }

  /** Drafts another process's calls, but for those that it had recorded, and returns their answers. */
  private draftLeftBy(id: string, draft: Drafting): Answer[] {
    const answers: Answer[] = [];
    for (const name of namesIn(join(this.folder, id)).filter((one) => one.endsWith(".json"))) {
      const note = readJson(
        unlessGone(() => readFileSync(join(this.folder, id, name))),
        Note,
      );
      if (!note) continue;
      const { event, files, answer } = note;
      if (event.type === "call.made" && draft.state.stored.get(manifestPath(event.manifest))) continue;
      draft.add(event);
      draft.attach(...files.map(({ path, base64 }) => ({ path, content: Buffer.from(base64, "base64") })));
      if (answer) answers.push(answer);
    }
    return answers;
  }

  private discard(id: string): void {
    rmSync(join(this.folder, id), { recursive: true, force: true });
  }

  private write(file: string, { event, files, answer }: PaidCall): void {
    const encoded = files.map(({ path, content }) => ({ path, base64: content.toString("base64") }));
    writeFileSync(`${file}.new`, JSON.stringify({ event, files: encoded, answer }), { mode: 0o600 });
    renameSync(`${file}.new`, file);
  }
}

function keyOf(event: NewEvent): string | null {
  if (event.type === "call.made") return event.manifest;
  return event.type === "texts.embedded" ? `${event.binding} ${event.texts} ${event.tokens.input}` : null;
}

function namesIn(folder: string): string[] {
  return unlessGone(() => readdirSync(folder).sort()) ?? [];
}

/** Another process may have recorded the same notes just now, and deleted them. */
function unlessGone<Value>(read: () => Value): Value | null {
  try {
    return read();
  } catch (error) {
    if (systemCode(error) === "ENOENT") return null;
    throw error;
  }
}
