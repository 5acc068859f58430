import type { Hono } from "hono";
import type { Workbench } from "../requests.ts";
import { exportPages } from "./draft-export.ts";
import { draftPages } from "./drafts.ts";
import { frontierPages } from "./frontier.ts";
import { libraryExportPages } from "./library-exports.ts";
import { manuscriptPages } from "./manuscript.ts";
import { statementPages } from "./statement.ts";
import { tablePages } from "./tables.ts";

const PAGES = [
  draftPages,
  exportPages,
  statementPages,
  tablePages,
  manuscriptPages,
  frontierPages,
  libraryExportPages,
];

export function writingPages(app: Hono, bench: Workbench): void {
  for (const addTo of PAGES) addTo(app, bench);
}
