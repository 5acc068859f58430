import type { Machine } from "./base/core/machine.ts";
import { FeatureList, type Runtime } from "./kernel/feature-list.ts";

/**
 * Every feature, in the order in which their commands are listed and their chores are done. Each is loaded on demand,
 * and search comes first, so that a search starts without the rest.
 */
export const FEATURES = new FeatureList({
  search: () => import("./features/search/feature.ts"),
  conversation: () => import("./features/conversation/feature.ts"),
  verification: () => import("./features/verification/feature.ts"),
  watchers: () => import("./features/watchers/feature.ts"),
  holdings: () => import("./features/holdings/feature.ts"),
  reading: () => import("./features/reading/feature.ts"),
  scope: () => import("./features/scope/feature.ts"),
  reread: () => import("./features/reread/feature.ts"),
  history: () => import("./features/history/feature.ts"),
  review: () => import("./features/review/feature.ts"),
  unticking: () => import("./features/unticking/feature.ts"),
  alarms: () => import("./features/alarms/feature.ts"),
  map: () => import("./features/map/feature.ts"),
  curation: () => import("./features/curation/feature.ts"),
  legend: () => import("./features/legend/feature.ts"),
  amendments: () => import("./features/amendments/feature.ts"),
  drafts: () => import("./features/drafts/feature.ts"),
  catalogue: () => import("./features/catalogue/feature.ts"),
  tables: () => import("./features/tables/feature.ts"),
  frontier: () => import("./features/frontier/feature.ts"),
  statement: () => import("./features/statement/feature.ts"),
  findings: () => import("./features/findings/feature.ts"),
  status: () => import("./features/status/feature.ts"),
  usage: () => import("./features/usage/feature.ts"),
  custody: () => import("./features/custody/feature.ts"),
  migration: () => import("./features/migration/feature.ts"),
  embeddings: () => import("./features/embeddings/feature.ts"),
  localModels: () => import("./features/local-models/feature.ts"),
  sittings: () => import("./features/sittings/feature.ts"),
  grants: () => import("./features/grants/feature.ts"),
  backup: () => import("./features/backup/feature.ts"),
  upgrade: () => import("./features/upgrade/feature.ts"),
  upkeep: () => import("./features/upkeep/feature.ts"),
  fidelity: () => import("./features/fidelity/feature.ts"),
  frontPage: () => import("./features/front-page/feature.ts"),
  hosting: () => import("./features/hosting/feature.ts"),
  assistants: () => import("./features/assistants/feature.ts"),
});

export function runtimeOn(machine: Machine): Runtime {
  return { ...machine, features: FEATURES };
}
