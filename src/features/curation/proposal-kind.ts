import { jsonFile } from "../../base/core/hash.ts";
import { code as literal, plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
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

/** The methods of an `ItemKind`, for one change that has been looked up. */
type Handling = { [Method in "files" | "isOn" | "name" | "text"]: () => ReturnType<ItemKind[Method]> };

/** Why a change that was sound when it was proposed must now write nothing; null when it stands. */
function whyVoid(view: LibraryView, { code, fields, byAgent }: Change<"node.amended">): string | null {
  const held = view.main.registry.get(code)?.dewey;
  if (byAgent && held && fields.dewey && fields.dewey !== held)
    return "keeps the number that it has been given since";
  const same = fields["same-as"];
  return same && accountOf(view, same) !== accountOf(view, code)
    ? "is not joined to the other node, since only one of them is personal now"
    : null;
}

function nodeChange(view: LibraryView, change: Change<"node.amended">): Handling {
  const { code, fields } = change;
  return {
    files() {
      const node = nodeAt(view, code);
      if (!node || whyVoid(view, change)) return [];
      const aliases = [...new Set([...node.aliases, ...(fields.aliases ?? [])])];
      // A name can also stand in the mechanism of an edge between other nodes.
      const marks = Object.keys(fields).length === 0;
      const edges = marks ? view.main.filedEdges() : view.main.edgesAt(code);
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
    isOn: () => view.main.registry.get(code) !== null,
    name: () => `a change to ${labelOf(view, code)}`,
    text() {
      const lapsed = whyVoid(view, change);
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
}

function renumbering(view: LibraryView, { edge, seq, reason }: Change<"edge.renumbered">): Handling {
  return {
    files() {
      const filed = view.main.map.get(edge);
      return filed ? edgeRewrites(view, { ...filed, seq }) : [];
    },
    isOn: () => view.main.map.get(edge)?.seq === seq,
    name: () => `the number ${shortSeq(seq)}`,
    text() {
      const filed = view.state.edges.get(edge);
      return `The edge “${filed ? plain(readAloud(view, filed.tuple)) : ""}” moves to ${literal(shortSeq(seq))}. Reason: ${plain(reason)}`;
    },
  };
}

function titleAt({ main }: LibraryView, id: string): string {
  const work = main.manifest.works.get(id);
  return work ? titleOf(main.corrected(work)) : "";
}

function retraction(view: LibraryView, change: Change<"retraction.proposed">): Handling {
  const { of, id, time, reason, successor } = change;
  const subject = (): string => {
    const edge = of === "edge" && view.state.edges.get(id);
    return edge ? `edge ${shortSeq(edge.seq)}, “${readAloud(view, edge.tuple)}”` : `“${titleAt(view, id)}”`;
  };
  const tombstone = { id, time, reason, edge: of === "edge" || undefined, successor };
  return {
    files: () => [{ path: manifestEntryPath("tombstones", id), content: jsonFile(tombstone) }],
    isOn: () => view.main.manifest.tombstones.get(id) !== null,
    name: () => `the retraction of ${subject()}`,
    text() {
      const fate = successor ? `is superseded by “${plain(titleAt(view, successor))}”` : "is retracted";
      return paragraphs(
        `If you approve, ${plain(subject())} ${fate}. It stays readable, and counts as evidence no more.`,
        `Reason: ${plain(reason)}`,
        "### Blast radius",
        blastRadiusText(view, blastRadius(view, of === "edge" ? [`edge:${id}`] : supportsIn(view, id))),
        "Each edge stays on the map until you `/retract` or `/supersede` it. One that is left with no evidence is marked so.",
      );
    },
  };
}

function handlingOf(view: LibraryView, id: string): Handling | null {
  const change = view.state.of(CurationTables).changes.get(id);
  if (change?.type === "node.amended") return nodeChange(view, change);
  if (change?.type === "edge.renumbered") return renumbering(view, change);
  return change && retraction(view, change);
}

/** A change to what is already on the map or in the holdings. */
export const MAP_ITEM: ItemKind = {
  prefix: "map",
  follows: "edges",
  files: (view, id) => handlingOf(view, id)?.files() ?? [],
  isOn: (view, id) => handlingOf(view, id)?.isOn() ?? false,
  name: (view, id) => handlingOf(view, id)?.name() ?? "",
  text: (view, id) => handlingOf(view, id)?.text() ?? "",
};
