import { AMENDMENT_ITEM } from "../../features/amendments/proposal-kind.ts";
import { MAP_ITEM } from "../../features/curation/proposal-kind.ts";
import { ARTIFACT_ITEM } from "../../features/drafts/proposal-kind.ts";
import { GRANT_ITEM } from "../../features/grants/proposal-kind.ts";
import { MIGRATION_ITEM } from "../../features/migration/proposal-kind.ts";
import { VOICE_ITEM } from "../../features/sittings/voices/proposal-kind.ts";
import type { Item } from "../record/rows.ts";
import type { ItemKind } from "./item-kind.ts";

const KINDS: Record<string, ItemKind> = {
  amendment: AMENDMENT_ITEM,
  grant: GRANT_ITEM,
  artifact: ARTIFACT_ITEM,
  map: MAP_ITEM,
  migration: MIGRATION_ITEM,
  voice: VOICE_ITEM,
};

/** Edges and files are left out: they are proposed many at a time, and have their own handling. */
export function kindsOf(items: Item[]): { kind: ItemKind; id: string }[] {
  return items.flatMap(({ key }) => {
    const [name = "", id = ""] = key.split(":");
    const kind = KINDS[name];
    return kind ? { kind, id } : [];
  });
}
