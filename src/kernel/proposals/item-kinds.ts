import type { Item } from "../record/rows.ts";
import { AMENDMENT_ITEM } from "./amendments/item.ts";
import { ARTIFACT_ITEM } from "./artifacts/item.ts";
import { GRANT_ITEM } from "./grants/item.ts";
import type { ItemKind } from "./item-kind.ts";
import { MAP_ITEM } from "./map/item.ts";
import { MIGRATION_ITEM } from "./migration/item.ts";
import { VOICE_ITEM } from "./voices/item.ts";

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
