import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type Actor, agent, CARREL, describeActor } from "../src/base/core/actor.ts";
import { jsonFile, sha256 } from "../src/base/core/hash.ts";
import type { Machine } from "../src/base/core/machine.ts";
import { padded } from "../src/base/core/shards.ts";
import { commitMessage } from "../src/base/git/commit-message.ts";
import { add } from "../src/features/holdings/add.ts";
import { init } from "../src/features/holdings/init.ts";
import { chance } from "../src/features/sittings/engine/sitting.ts";
import { FEATURES, runtimeOn } from "../src/features.ts";
import { sealContext } from "../src/kernel/agents/calling/context.ts";
import type { Library } from "../src/kernel/library/library.ts";
import { openLibrary } from "../src/kernel/library/locate.ts";
import { renderEdge } from "../src/kernel/map/renderers/v2.ts";
import { edgeGist, edgeHash } from "../src/kernel/map/tuple.ts";
import { sessionIn } from "../src/kernel/operations/session.ts";
import { nodeWrite } from "../src/kernel/proposals/map-files.ts";
import { type CallManifest, requestHash } from "../src/kernel/record/call-manifest.ts";
import { type RecordFile, sealEntry } from "../src/kernel/record/entry.ts";
import type { NewEvent } from "../src/kernel/record/event.ts";
import { entryPath, manifestPath, turnPath } from "../src/kernel/record/paths.ts";

const TURNS_PER_CONVERSATION = 20;
const VOCABULARY = 20_000;
const SYLLABLES = [..."bdfgklmnprstvz"].flatMap((consonant) =>
  [..."aeiou"].map((vowel) => consonant + vowel),
);
const RESEARCHER: Actor = { kind: "person", name: "Researcher", id: null };
const TIME = "2026-01-01T00:00:00Z";

/** Made-up words whose frequencies follow Zipf's law, as those of prose do once its stop words are gone. */
export function writer(seed: string): { word(): string; sentences(count: number): string } {
  let state = Math.floor(chance(seed, "words")() * 2 ** 31) + 1;
  const word = (): string => {
    state = (state * 48271) % 2147483647;
    const rank = Math.floor(50 * (VOCABULARY / 50) ** (state / 2147483647));
    return `${[1, 70, 4900].map((unit) => SYLLABLES[Math.floor(rank / unit) % 70]).join("")}t`;
  };
  const sentence = (): string => `The ${Array.from({ length: 10 }, word).join(" ")}.`;
  return { word, sentences: (count) => Array.from({ length: count }, sentence).join(" ") };
}

export interface Shape {
  turns: number;
  works: number;
  /** At most one for every two turns. */
  edges: number;
  /** So many of the edges are about `HUB`. */
  atHub?: number;
  findings?: number;
  /** Whether the works come with a catalogue, which gives them authors, years and tags. */
  catalogued?: boolean;
}

export const HUB = "drought";

/**
 * The documents go through `add`. The history is sealed by Carrel's own code, and handed to git in one stream: an entry
 * and a model call for each exchange.
 */
export async function generateLibrary(folder: string, shape: Shape, machine: Machine): Promise<void> {
  await init(folder, runtimeOn(machine));
  const notes = `${folder}-notes`;
  writeNotes(notes, shape);
  const library = await openLibrary(folder, runtimeOn(machine));
  try {
    await add(await sessionIn(library), [notes], { merge: true });
    const { repository, home, main } = library;
    const map = new Map<string, RecordFile>();
    const git = spawn("git", ["fast-import", "--quiet"], {
      cwd: folder,
      stdio: ["pipe", "ignore", "inherit"],
    });
    await Promise.all([pipeline(Readable.from(history(library, shape, map)), git.stdin), once(git, "exit")]);
    const heading = {
      subject: "Add the map",
      actor: describeActor(RESEARCHER),
      reason: "To measure",
      at: TIME,
    };
    const commit = await repository.commit({ parents: [main.commit], files: [...map.values()], ...heading });
    await home.advance("main", main.commit, commit);
    await repository.git(["repack", "-a", "-d", "-q", "--window=0"]);
  } finally {
    await library.close();
    rmSync(notes, { recursive: true });
  }
}

function writeNotes(folder: string, { works, catalogued }: Shape): void {
  const { sentences, word } = writer("notes");
  mkdirSync(folder);
  const titles = Array.from({ length: works }, (_, number) => {
    const title = `On ${word()} and ${word()}`;
    writeFileSync(join(folder, `${number}.md`), `# ${title}\n\n${sentences(8)}\n\n${sentences(8)}\n`);
    return title;
  });
  if (!catalogued) return;
  const name = (): string => word().replace(/^./, (first) => first.toUpperCase());
  const entries = titles.map(
    (title, number) =>
      `@${number % 5 ? "article" : "book"}{work${number}, title = {${title}}, author = {${name()}, ${name()}}, ` +
      `year = {${1950 + (number % 75)}}, keywords = {topic-${number % 40}}, file = {${number}.md}}\n`,
  );
  writeFileSync(join(folder, "catalogue.bib"), entries.join(""));
}

/** The files of its edges and nodes are put into `map`. */
function* history(library: Library, shape: Shape, map: Map<string, RecordFile>): Generator<Buffer> {
  const { state, main } = library;
  const legend = main.rules.legend();
  const copies = main.manifest.copies.all();
  const { sentences, word } = writer("turns");
  let { link, commit: parent } = state.head.get();
  let { proposal } = state.counters.get();
  const { turns, edges, atHub = 0, findings = 0 } = shape;
  const exchangesPerEdge = Math.floor(turns / 2 / edges);

  for (let number = 1; number < turns; number += 2) {
    const conversation = `c${Math.ceil(number / TURNS_PER_CONVERSATION)}`;
    const [asked, answered] = [`t${number}`, `t${number + 1}`];
    const [question, reply] = [sentences(1), sentences(3)];
    const call = callOn(asked, question, main.commit);
    const files = [
      ...call.files,
      { path: turnPath(asked), content: Buffer.from(question) },
      { path: turnPath(answered), content: Buffer.from(reply) },
    ];
    const said = (turn: string, text: string) =>
      ({ type: "turn.recorded", turn, conversation, sha256: sha256(text), bytes: text.length }) as const;
    const answer = { binding: "offline", citations: [], recalled: [], framing: [], truncated: false };
    const events: NewEvent[] = [
      { ...said(asked, question), kind: "message", actor: RESEARCHER },
      call.event,
      { ...said(answered, reply), kind: "reply", answers: asked, answer, actor: agent("performer") },
      { type: "turn.settled", turn: asked },
    ];
    if (number % TURNS_PER_CONVERSATION === 1)
      events.unshift({ type: "conversation.opened", conversation, title: "", template: "default" });
    const exchange = (number - 1) / 2;
    if (exchange < findings)
      events.push({
        type: "finding.raised",
        kind: "low-score",
        about: answered,
        message: sentences(1),
        turn: answered,
      });
    const place = exchange / exchangesPerEdge;
    if (Number.isInteger(place) && place < edges) {
      const tuple = {
        subject: place < atHub ? HUB : word(),
        operator: "causes",
        object: `${word()}-level`,
        mechanism: `way-${place}`,
      };
      const pointers = [`turn:${answered}#0-${reply.indexOf(".") + 1}`, `doc:${copies[place]?.id}#200-300`];
      const filed = { tuple, seq: padded(place + 1), filed: TIME, pointers };
      const edge = edgeHash(tuple, legend);
      const reason = "To measure";
      events.push({
        type: "proposal.opened",
        proposal: ++proposal,
        kind: "edges",
        title: "An edge",
        reason,
        conversation,
      });
      for (const code of [tuple.subject, tuple.object]) {
        const node = { code, label: code.replace("-", " "), aliases: [] };
        const file = nodeWrite(node);
        if (!map.has(file.path)) events.push({ type: "node.proposed", node });
        if ("content" in file) map.set(file.path, file);
      }
      events.push(
        { type: "edge.proposed", proposal, edge, gist: edgeGist(tuple, legend), ...filed, conversation },
        {
          type: "proposal.merged",
          proposal,
          head: null,
          items: [`edge:${edge}`],
          reason,
          reasonFrom: "proposal",
          commit: main.commit,
        },
      );
      const { path, body } = renderEdge(filed, legend);
      map.set(path, { path, content: Buffer.from(body) });
    }
    const heading = { subject: `Answer ${asked}`, reason: "To measure" };
    const entry = sealEntry(FEATURES, { ...heading, actor: CARREL, events, files }, link, TIME);
    link = { entry: (link?.entry ?? 0) + 1, hash: sha256(entry) };
    yield commitOf(commitMessage({ ...heading, actor: describeActor(CARREL) }), parent, [
      { path: entryPath(link.entry), content: entry },
      ...files,
    ]);
    parent = null;
  }
}

function callOn(turn: string, text: string, main: string): { event: NewEvent; files: RecordFile[] } {
  const pointer = `turn:${turn}`;
  const { parts, sections, blobs } = sealContext([
    { kind: "user", pieces: [`Asked as ${pointer}:\n`, { pointer, text }] },
  ]);
  const call = { role: "performer", binding: "offline", outcome: "complete" } as const;
  const manifest: CallManifest = {
    ...{ format: 1, time: TIME, ...call, settings: {}, codec: "turn/v2", main, edges: [], parent: null },
    ...{
      prompt: { path: "prompts/performer.md", sha256: sha256("") },
      sections: parts,
      request: requestHash(sections),
    },
    ...{ problem: null, model: null, usage: null, response: null },
  };
  const content = jsonFile(manifest);
  const tokens = { input: 0, cached: 0, output: 0 };
  return {
    event: { type: "call.made", manifest: sha256(content), ...call, turn, tokens, payer: RESEARCHER.name },
    files: [{ path: manifestPath(sha256(content)), content }, ...blobs],
  };
}

function commitOf(message: string, parent: string | null, files: RecordFile[]): Buffer {
  const data = (content: Buffer | string): string => `data ${Buffer.byteLength(content)}\n${content}\n`;
  const committer = `committer Carrel <carrel@localhost> ${Date.parse(TIME) / 1000} +0000\n`;
  const changes = files.map(({ path, content }) => `M 100644 inline ${path}\n${data(content)}`).join("");
  return Buffer.from(
    `commit refs/heads/record\n${committer}${data(message)}${parent ? `from ${parent}\n` : ""}${changes}\n`,
  );
}
