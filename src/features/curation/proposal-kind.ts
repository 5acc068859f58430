import { jsonFile } from "../../base/core/hash.ts";
import { code as literal, plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import type { FileWrite } from "../../base/git/repository.ts";
import { accountOf, isPersonal, labelOf, nodeAt, readAloud } from "../../kernel/disclosure/personal.ts";
import { manifestEntryPath, titleOf } from "../../kernel/library/manifest.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { describeDewey } from "../../kernel/map/dewey.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import type { ItemKind } from "../../kernel/proposals/item-kind.ts";
import { edgeRewrites, nodeWrite, writeOrMove } from "../../kernel/proposals/map-files.ts";
import { sealedVeilings } from "../migration/files.ts";
import { blastRadiusText } from "./blast-radius-text.ts";
import { CurationTables, type MapChange } from "./record.ts";
import { blastRadius, supportsIn } from "./reliance.ts";

type Change<Type extends MapChange["type"]> = Extract<MapChange, { type: Type }>;

/** An `ItemKind` for one type of change, handed the change itself. */
interface Handling<Type extends MapChange["type"]> {
  files(view: LibraryView, change: Change<Type>): FileWrite[];
  isOn(view: LibraryView, change: Change<Type>): boolean;
  name(view: LibraryView, change: Change<Type>): string;
  text(view: LibraryView, change: Change<Type>): string;
}

/** Why a change that was sound when it was proposed must now write nothing; null when it stands. */
function lapse(view: LibraryView, { code, fields, byAgent }: Change<"node.amended">): string | null {
  const held = view.main.registry.get(code)?.dewey;
  if (byAgent && held && fields.dewey && fields.dewey !== held)
    return "keeps the number that it has been given since";
  const same = fields["same-as"];
  return same && accountOf(view, same) !== accountOf(view, code)
    ? "is not joined to the other node, since only one of them is personal now"
    : null;
}

const NODE: Handling<"node.amended"> = {
  files(view, change) {
    const { code, fields } = change;
    const node = nodeAt(view, code);
    if (!node || lapse(view, change)) return [];
    const aliases = [...new Set([...node.aliases, ...(fields.aliases ?? [])])];
    // A name can also stand in the mechanism of an edge between other nodes.
    const marks = Object.keys(fields).length === 0;
    const edges = marks ? view.main.map.all() : view.main.edgesAt(code);
    const beside = view.main.rules.formats().beside?.renderer;
    const misfiled = edges.filter((edge) => {
      const copies = beside ? view.main.sideFiles.where("edge", edge.hash) : [];
      const personal = isPersonal(view, edge.tuple);
      return [edge, ...copies.filter(({ renderer }) => renderer === beside)].some(
        ({ veiled }) => veiled !== personal,
      );
    });
    return [
      ...writeOrMove(view.main.registry.get(code)?.path, nodeWrite({ ...node, ...fields, aliases })),
      ...misfiled.flatMap((edge) => edgeRewrites(view, edge)),
      ...(marks ? sealedVeilings(view) : []),
    ];
  },
  isOn: ({ main }, { code }) => main.registry.get(code) !== null,
  name: (view, { code }) => `a change to ${labelOf(view, code)}`,
  text(view, change) {
    const { code, fields } = change;
    const lapsed = lapse(view, change);
    if (lapsed) return `**${plain(labelOf(view, code))}** ${lapsed}.`;
    if (accountOf(view, code) !== null) {
      const wasPlain = view.main.registry.get(code)?.veiled === false;
      return paragraphs(
        "A personal node is written in hex, with its edges. `carrel map read --personal` decodes them, and that is recorded.",
        wasPlain &&
          "Their earlier, plain files stay in git's history, and show in this change as removed lines.",
      );
    }
    const { label, hanzi, aliases, dewey, "same-as": same } = fields;
    const changes = [
      same &&
        `is the same node as **${plain(labelOf(view, same))}**. Queries will follow both, and no edge is altered`,
      label && `is to be called ${plain(label)}`,
      hanzi && `is written ${plain(hanzi)}`,
      aliases && `is also known as ${aliases.map(plain).join("; ")}`,
      dewey && `is shelved at ${plain(describeDewey(dewey))}`,
    ].filter(Boolean);
    return `**${plain(labelOf(view, code))}** ${changes.join(", and ") || "is an ordinary node, and is written in plain text"}.`;
  },
};

const NUMBER: Handling<"edge.renumbered"> = {
  files(view, { edge, seq }) {
    const filed = view.main.map.get(edge);
    return filed ? edgeRewrites(view, { ...filed, seq }) : [];
  },
  isOn: ({ main }, { edge, seq }) => main.map.get(edge)?.seq === seq,
  name: (_, { seq }) => `the number ${shortSeq(seq)}`,
  text(view, { edge, seq, reason }) {
    const filed = view.state.edges.get(edge);
    return `The edge “${filed ? plain(readAloud(view, filed.tuple)) : ""}” moves to ${literal(shortSeq(seq))}. Reason: ${plain(reason)}`;
  },
};

function titleAt({ main }: LibraryView, id: string): string {
  const work = main.manifest.works.get(id);
  return work ? titleOf(main.corrected(work)) : "";
}

function subjectOf(view: LibraryView, { of, id }: Change<"retraction.proposed">): string {
  const edge = of === "edge" && view.state.edges.get(id);
  return edge ? `edge ${shortSeq(edge.seq)}, “${readAloud(view, edge.tuple)}”` : `“${titleAt(view, id)}”`;
}

const RETRACTION: Handling<"retraction.proposed"> = {
  files: (_, { of, id, time, reason, successor }) => [
    {
      path: manifestEntryPath("tombstones", id),
      content: jsonFile({ id, time, reason, edge: of === "edge" || undefined, successor }),
    },
  ],
  isOn: ({ main }, { id }) => main.manifest.tombstones.get(id) !== null,
  name: (view, change) => `the retraction of ${subjectOf(view, change)}`,
  text(view, change) {
    const { of, id, successor, reason } = change;
    const fate = successor ? `is superseded by “${plain(titleAt(view, successor))}”` : "is retracted";
    return paragraphs(
      `If you approve, ${plain(subjectOf(view, change))} ${fate}. It stays readable, and counts as evidence no more.`,
      `Reason: ${plain(reason)}`,
      "### Blast radius",
      blastRadiusText(view, blastRadius(view, of === "edge" ? [`edge:${id}`] : supportsIn(view, id))),
      "What leaned on it is only listed. Each edge stays on the map until you `/retract` or `/supersede` it.",
    );
  },
};

function bound<Type extends MapChange["type"]>(
  handling: Handling<Type>,
  change: Change<Type>,
): Omit<ItemKind, "prefix"> {
  return {
    files: (view) => handling.files(view, change),
    isOn: (view) => handling.isOn(view, change),
    name: (view) => handling.name(view, change),
    text: (view) => handling.text(view, change),
  };
}

function kindOf({ state }: LibraryView, id: string): Omit<ItemKind, "prefix"> | undefined {
  const change = state.of(CurationTables).changes.get(id);
  if (change?.type === "node.amended") return bound(NODE, change);
  if (change?.type === "edge.renumbered") return bound(NUMBER, change);
  return change ? bound(RETRACTION, change) : undefined;
}

/** A change to what is already on the map or in the holdings. */
export const MAP_ITEM: ItemKind = {
  prefix: "map",
  follows: "edges",
  files: (view, id) => kindOf(view, id)?.files(view, id) ?? [],
  isOn: (view, id) => kindOf(view, id)?.isOn(view, id) ?? false,
  name: (view, id) => kindOf(view, id)?.name(view, id) ?? "",
  text: (view, id) => kindOf(view, id)?.text(view, id) ?? "",
};
