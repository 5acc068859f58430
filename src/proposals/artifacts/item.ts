import type { ItemKind } from "../item-kind.ts";

export const ARTIFACT_ITEM: ItemKind = { files: () => [], isOn: () => true, name: () => "", text: () => "" };
