import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, sep } from "node:path";
import type { Hono } from "hono";
import { getMimeType } from "hono/utils/mime";
import { MATHS_STYLE } from "../../base/core/maths/style.ts";
import { packagePath } from "../../base/core/package-files.ts";

/** Serves what scripts/build-workbench.js made, the style of formulas, and no other file. */
export function assets(app: Hono): void {
  const folder = packagePath("dist", "workbench");
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.includes("."),
  );
  const files = new Map(names.map((name) => [name.replaceAll(sep, "/"), join(folder, name)]));
  app.get("/assets/maths.css", (context) => context.body(MATHS_STYLE, 200, { "content-type": "text/css" }));
  app.get("/assets/:name{.+}", async (context) => {
    const file = files.get(context.req.param("name"));
    if (!file) return context.notFound();
    const type = getMimeType(file) ?? "application/octet-stream";
    return context.body(new Uint8Array(await readFile(file)), 200, { "content-type": type });
  });
}
