import { stringify } from "yaml";
import { jsonFile, sha256 } from "../../base/core/hash.ts";
import type { FileWrite } from "../../base/git/repository.ts";
import { isPersonal, personalNodes } from "../../kernel/disclosure/personal.ts";
import { FORMATS_PATH, type Formats, installed } from "../../kernel/library/governance/formats.ts";
import {
  readSealList,
  type SealList,
  type SealMark,
  sealListFile,
  sealPaths,
} from "../../kernel/library/seal.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { ProposedStep } from "./record.ts";

/** Whether approved `main` stands where this step starts from. */
export function applies({ main }: LibraryView, { step, from, migration }: ProposedStep): boolean {
  const { current, beside } = main.rules.formats();
  return current === from && (step === "begin" ? !beside : beside?.proposal === migration);
}

/** What a step writes on approved `main` as that now stands. */
export function stepFiles(view: LibraryView, proposed: ProposedStep): FileWrite[] {
  if (!applies(view, proposed)) return [];
  const { step, from, to, proposal, comparisons } = proposed;
  const { beside, sealed } = view.main.rules.formats();
  const stating = (formats: Formats): FileWrite => ({ path: FORMATS_PATH, content: formatsFile(formats) });
  switch (step) {
    case "begin": {
      const unsealed = sealed.includes(to) || undefined;
      return [
        ...alignment(view, to).writes,
        ...(unsealed ? Object.values(sealPaths(to)).map(removal) : []),
        stating({
          current: from,
          beside: { renderer: to, proposal, comparisons, unsealed },
          sealed: sealed.filter((id) => id !== to),
        }),
      ];
    }
    case "mend":
      return alignment(view, to).writes;
    case "seal":
      return [
        ...sealing({ renderer: from, successor: to, proposal }, currentList(view)),
        stating({ current: to, sealed: [...sealed, from] }),
      ];
    case "abandon": {
      if (!beside?.unsealed)
        return [
          ...view.main.sideFiles.where("renderer", to).map(({ path }) => removal(path)),
          sealed.length === 0 ? removal(FORMATS_PATH) : stating({ current: from, sealed }),
        ];
      const { writes, list } = alignment(view, to);
      return [
        ...writes,
        ...sealing({ renderer: to, successor: from, proposal }, list),
        stating({ current: from, sealed: [...sealed, to] }),
      ];
    }
  }
}

/** The writes that leave a renderer's files holding just the map, and the hashes of those files afterwards. */
export function alignment(view: LibraryView, id: string): { writes: FileWrite[]; list: SealList } {
  const { main } = view;
  const [renderer, legend] = [installed(id), main.rules.legend()];
  const held = new Map(main.sideFiles.where("renderer", id).map((file) => [file.path, file.sha256]));
  const anyPersonal = personalNodes(view).length > 0;
  const list: SealList = new Map();
  const writes: FileWrite[] = [];
  for (const edge of main.map.all()) {
    let file = renderer.render(edge, legend, edge.veiled);
    // An edge whose veiling is still to be merged is not written plainly in one more place.
    if (held.get(file.path) !== sha256(file.body) && anyPersonal && isPersonal(view, edge.tuple))
      file = renderer.render(edge, legend, true);
    const hash = sha256(file.body);
    list.set(file.path, hash);
    if (held.get(file.path) !== hash) writes.push({ path: file.path, content: Buffer.from(file.body) });
  }
  const extra = [...held.keys()].filter((path) => !list.has(path));
  return { writes: [...extra.map(removal), ...writes], list };
}

/** The one change that a seal allows: an edge that has become personal is veiled, and listed anew. */
export function sealedVeilings(view: LibraryView): FileWrite[] {
  const { main, state } = view;
  if (personalNodes(view).length === 0) return [];
  const legend = main.rules.legend();
  return main.rules.formats().sealed.flatMap((id) => {
    const listPath = sealPaths(id).list;
    const list = readSealList(main.sealLists.get(listPath)?.text ?? "");
    const writes = main.sideFiles.where("renderer", id).flatMap(({ path, edge, seq, veiled }) => {
      const filed = !veiled && state.edges.get(edge ?? "");
      if (!filed || !seq || !isPersonal(view, filed.tuple)) return [];
      const file = installed(id).render({ ...filed, seq }, legend, true);
      list.delete(path);
      list.set(file.path, sha256(file.body));
      const write = { path: file.path, content: Buffer.from(file.body) };
      return file.path === path ? [write] : [removal(path), write];
    });
    return writes.length > 0 ? [...writes, { path: listPath, content: sealListFile(list) }] : [];
  });
}

/** An edge counts as filed only while its file is exactly its rendering. */
function currentList({ main }: LibraryView): SealList {
  const [renderer, legend] = [installed(main.rules.formats().current), main.rules.legend()];
  return new Map(
    main.filedEdges().map((edge) => [edge.path, sha256(renderer.render(edge, legend, edge.veiled).body)]),
  );
}

function sealing(mark: SealMark, list: SealList): FileWrite[] {
  const paths = sealPaths(mark.renderer);
  return [
    { path: paths.list, content: sealListFile(list) },
    { path: paths.mark, content: jsonFile(mark) },
  ];
}

function removal(path: string): FileWrite {
  return { path, remove: true };
}

export function formatsFile({ current, beside, sealed }: Formats): Buffer {
  const heading = "# How the map's files are written. `carrel migrate` changes this; see MIGRATION.md.\n";
  return Buffer.from(heading + stringify({ current, beside, sealed }));
}
