import { pointerTo } from "../../../base/core/pointer.ts";
import { count } from "../../../base/core/words.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { isPersonal } from "../../../kernel/disclosure/personal.ts";
import { quotable } from "../../../kernel/disclosure/withdrawn.ts";
import type { Administrator } from "../../../kernel/library/administrator.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { edgeWitness, type LibraryView } from "../../../kernel/library/view.ts";
import { compareSeq, type Pin, shortSeq } from "../../../kernel/map/filing.ts";
import { type Legend, SUPERSEDES } from "../../../kernel/map/legend.ts";
import type { MapNode } from "../../../kernel/map/node.ts";
import { edgeAt, edgeEnd, edgeGist, edgeHash, operatorOf, type Tuple } from "../../../kernel/map/tuple.ts";
import { begin, fileEdge, type Proposing } from "../../../kernel/proposals/proposing.ts";
import type { Arrival } from "../../holdings/intake/gather.ts";
import { edgeAbout, edgeNamed, namesAnEdge, nodeFor, type Placed, tupleBetween } from "./ends.ts";
import { type ForeignEdge, type Problem, readEdgeFile } from "./reading.ts";

const TITLE = "Edges imported from files";

export interface ImportedEdgeFile {
  name: string;
  outcome: "proposed" | "duplicate" | "refused";
  /** Its number in this library, and its structural hash. */
  seq: string | null;
  hash: string | null;
  /** When this library filed it, and the time in its name. */
  time: string | null;
  originalTime: string | null;
  /** Why it was refused, or what she should know before she merges. */
  note: string | null;
}

export interface EdgeImport {
  /** Null when nothing was new. */
  proposal: number | null;
  files: ImportedEdgeFile[];
}

type Filed = { pin: Pin; isNew: boolean; note: string | null };
type EntryInProgress = Omit<Proposing, "proposal">;

/** One entry holds every file's turn and edge, so an import that is stopped has left all of itself or nothing. */
export function importEdgeFiles(
  library: Library,
  { actor }: Administrator,
  arrivals: Arrival[],
  given: string,
): Promise<EdgeImport> {
  const legend = library.main.rules.legend();
  const read = arrivals.map((arrival) => ({ name: arrival.name, file: readEdgeFile(arrival, legend) }));
  // Plain edges first: a node that one of them shows is no secret. Supersessions last, once their ends are filed.
  const stage = ({ written, veiled }: ForeignEdge): number =>
    operatorOf(written, legend).joins === "edges" ? 2 : Number(veiled);
  const sound = read
    .flatMap(({ file }) => ("problem" in file ? [] : file))
    .sort((a, b) => stage(a) - stage(b) || compareSeq(a.seq, b.seq));
  const reason = disclosed(library, given);
  return library.append(
    ({ files }: EdgeImport) => ({
      subject: `Import ${count(files.filter(({ outcome }) => outcome === "proposed").length, "edge")}`,
      actor,
      reason,
    }),
    (draft, time) => {
      const filing = new Filing({ draft, view: library, time, actor, reason });
      const results = new Map(sound.map((file) => [file, filing.take(file)]));
      for (const [file, result] of results)
        if (!("problem" in result)) results.set(file, filing.withReplacing(file, result));
      const files = read.map(({ name, file }) =>
        "problem" in file
          ? outcomeOf(name, null, file)
          : outcomeOf(name, file.time, results.get(file) ?? { problem: "" }),
      );
      return { proposal: filing.proposal, files };
    },
  );
}

function outcomeOf(name: string, originalTime: string | null, result: Filed | Problem): ImportedEdgeFile {
  if ("problem" in result)
    return {
      name,
      outcome: "refused",
      seq: null,
      hash: null,
      time: null,
      originalTime,
      note: result.problem,
    };
  const { pin, isNew, note } = result;
  return {
    name,
    outcome: isNew ? "proposed" : "duplicate",
    seq: pin.seq,
    hash: pin.hash,
    time: pin.filed,
    originalTime,
    note,
  };
}

/** Drafts the files of one import. The folds do not yet have what it has drafted, so it remembers that itself. */
class Filing {
  private readonly entry: EntryInProgress;
  private readonly view: LibraryView;
  private readonly legend: Legend;
  private readonly placed: Placed[] = [];
  private readonly drafted = new Map<string, Pin>();
  /** Each new node, and whether it is personal. */
  private readonly newNodes = new Map<string, boolean>();
  private readonly successors = new Map<string, string[]>();
  /** By the file's name and body: one that gives two edges is recorded once. */
  private readonly turns = new Map<string, string>();
  private opened: { proposing: Proposing; conversation: string } | null = null;

  constructor(entry: EntryInProgress) {
    this.entry = entry;
    this.view = entry.view;
    this.legend = entry.view.main.rules.legend();
  }

  get proposal(): number | null {
    return this.opened?.proposing.proposal ?? null;
  }

  take(file: ForeignEdge): Filed | Problem {
    const joinsEdges = operatorOf(file.written, this.legend).joins === "edges";
    const result = joinsEdges ? this.betweenEdges(file) : this.betweenNodes(file);
    if (!joinsEdges) this.placed.push({ file, pin: "problem" in result ? null : result.pin });
    return result;
  }

  /** Adds the supersession with which a file's name ends, once every file's own edge is filed. */
  withReplacing(file: ForeignEdge, own: Filed): Filed {
    if (!file.replacing) return own;
    const { old: object, mechanism } = file.replacing;
    const written = { subject: edgeEnd(own.pin.hash), operator: SUPERSEDES, object, mechanism };
    const result = this.betweenEdges({ ...file, written });
    const failed = "problem" in result;
    const note = failed ? `its edge is taken, but supersedes nothing: ${result.problem}` : result.note;
    const isNew = own.isNew || (!failed && result.isNew);
    return { ...own, isNew, note: [own.note, note].filter(Boolean).join("; ") || null };
  }

  private betweenNodes(file: ForeignEdge): Filed | Problem {
    const { written, veiled } = file;
    const [subject, object] = [nodeFor(this.view, written.subject), nodeFor(this.view, written.object)];
    if ("problem" in subject) return subject;
    if ("problem" in object) return object;
    if (subject.node.code === object.node.code) return { problem: "it joins a node to itself" };
    const tuple = tupleBetween(subject.node.code, object.node.code, written);
    const known = this.known(tuple);
    if (known) return known;
    const fresh = [subject, object].flatMap(({ node, isNew }) =>
      isNew && !this.newNodes.has(node.code) ? node : [],
    );
    const marks = veiled && !isPersonal(this.view, tuple);
    if (marks && fresh.length === 0 && !this.newNodes.get(tuple.subject) && !this.newNodes.get(tuple.object))
      return {
        problem:
          "it is personal, and neither of its nodes is personal here; mark one with /personal, and import it again",
      };
    for (const node of fresh) this.addNode(node, marks);
    const weaker = tuple.mechanism === null && operatorOf(tuple, this.legend)["without-mechanism"];
    const note =
      marks && fresh.length > 0
        ? "it is personal, so its new nodes are marked as your personal matter"
        : weaker
          ? `proposed as written, though the legend advises ${weaker} when no mechanism is given`
          : null;
    return { pin: this.file(file, tuple), isNew: true, note };
  }

  private betweenEdges(file: ForeignEdge): Filed | Problem {
    const { written } = file;
    const old = edgeNamed(this.view, written.object, file, this.placed);
    if ("problem" in old) return old;
    const isNamed = namesAnEdge(written.subject);
    const successor = isNamed
      ? edgeNamed(this.view, written.subject, file, this.placed)
      : edgeAbout(this.view, written.subject, old, this.placed);
    if ("problem" in successor) return successor;
    const tuple = tupleBetween(edgeEnd(successor.hash), edgeEnd(old.hash), written);
    const known = this.known(tuple);
    if (known) return known;
    if (file.veiled && tuple.mechanism && !isPersonal(this.view, tuple))
      return { problem: "it is personal, and its mechanism would be shown plainly here" };
    const { main, state } = this.view;
    const gone = [successor, old].find(({ hash }) => this.wasRejected(hash));
    if (gone) return { problem: `it names this library's edge ${shortSeq(gone.seq)}, which was rejected` };
    if (state.items.get(`edge:${successor.hash}`)?.status === "accepted" && !main.stands(successor.hash))
      return {
        problem: `its successor, this library's edge ${shortSeq(successor.seq)}, is no longer in force`,
      };
    if (this.leadsTo(successor.hash, old.hash))
      return { problem: "it would make an edge supersede itself, directly or in a ring" };
    this.successors.set(old.hash, [...(this.successors.get(old.hash) ?? []), successor.hash]);
    const note = isNamed
      ? null
      : `its successor is taken to be this library's edge ${shortSeq(successor.seq)}, the only other one about that node`;
    return { pin: this.file(file, tuple, [successor, old]), isNew: true, note };
  }

  private wasRejected(hash: string): boolean {
    return this.view.state.items.get(`edge:${hash}`)?.status === "rejected";
  }

  private leadsTo(from: string, to: string): boolean {
    const reached = new Set([from]);
    for (const hash of reached) {
      const recorded = this.view.state.edges
        .where("object", edgeEnd(hash))
        .filter((edge) => !this.wasRejected(edge.hash))
        .flatMap(({ subject }) => edgeAt(subject) ?? []);
      for (const next of [...recorded, ...(this.successors.get(hash) ?? [])]) reached.add(next);
    }
    return reached.has(to);
  }

  /** Null when the edge is new. An import cannot bring back what was rejected, however it is worded. */
  private known(tuple: Tuple): Filed | Problem | null {
    const { state, main } = this.view;
    const hash = edgeHash(tuple, this.legend);
    const same = this.drafted.get(hash) ?? state.edges.get(hash);
    const alike = same ? [same] : state.edges.where("gist", edgeGist(tuple, this.legend));
    const rejected = alike.find((edge) => this.wasRejected(edge.hash));
    if (rejected)
      return {
        problem: `it was rejected here, as edge ${shortSeq(rejected.seq)}; /reconsider brings that back`,
      };
    if (!same) return null;
    const note = main.manifest.tombstones.get(hash) ? "it was retracted here, and stays so" : null;
    return { pin: { seq: same.seq, filed: same.filed, hash }, isNew: false, note };
  }

  private addNode(node: MapNode, personal: boolean): void {
    const { draft, actor } = this.entry;
    this.newNodes.set(node.code, personal);
    draft.add({ type: "node.proposed", node, actor });
    const reason = "It came in a personal edge's file";
    if (personal) draft.add({ type: "node.marked", code: node.code, account: actor.name, reason, actor });
  }

  private file({ name, body, filed, time, sources }: ForeignEdge, tuple: Tuple, pins?: Pin[]): Pin {
    const { draft, actor, reason } = this.entry;
    const { template } = this.view.main.rules.settings();
    this.opened ??= {
      conversation: draft.conversation({ title: TITLE, template }, actor),
      proposing: begin(this.entry, { kind: "edges", title: TITLE, reason }),
    };
    const { proposing, conversation } = this.opened;
    const text = Buffer.from(body ? `${name}\n\n${body}` : `${name}\n`);
    const turn =
      this.turns.get(text.toString()) ??
      draft.turn({ conversation, kind: "imported", actor, text, said: filed ?? undefined });
    this.turns.set(text.toString(), turn);
    const held = [...new Set(sources)].filter(
      (source) => quotable(this.view, source) && edgeWitness(this.view).resolves(source),
    );
    const pointers = [pointerTo("turn", turn, { start: 0, end: text.length }), ...held];
    const pin = fileEdge(proposing, tuple, {
      pointers,
      conversation,
      originalTime: time,
      ...(pins && { pins }),
    });
    this.drafted.set(pin.hash, pin);
    return pin;
  }
}
