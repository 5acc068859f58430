import { resolve } from "node:path";
import { z } from "zod";
import { operation, Reason } from "../../kernel/operations/operation.ts";
import { mapBlastRadius } from "./blast-radius.ts";
import { mapImport } from "./import/import.ts";

export const showBlastRadius = operation({
  name: "map blast-radius",
  does: "lists every edge, reply and artifact that leaned on an edge or a work",
  returns: "`{edges, personal, replies, artifacts: [{kind, name, version}]}`; each edge also has `status`",
  needs: "reader",
  input: z.object({
    target: z.array(z.string()).describe("an edge's number, or a work's DOI, file name or title"),
  }),
  run: ({ library }, { target }) =>
    library.database.transaction(() => mapBlastRadius(library, target.join(" "))),
  json: ({ value }) => value,
  text: ({ text }) => text,
  on: {
    cli: { usage: "<target...>" },
    slash: { name: "blast-radius", takes: "EDGE|WORK", input: (words) => ({ target: [words] }) },
  },
});

export const importEdges = operation({
  name: "map import",
  does: "proposes the edges in v1 or v2 files that were made elsewhere",
  returns: "`{proposal, url, files}`",
  needs: "administrator",
  input: z.object({ paths: z.array(z.string()).describe("files or folders"), reason: Reason }),
  run: ({ session, administrator, cwd }, { paths, reason }) =>
    mapImport(
      session,
      administrator,
      paths.map((path) => resolve(cwd, path)),
      reason,
    ),
  json: ({ value }) => value,
  text: ({ text }) => text,
  exit: ({ value }) => (value.files.every(({ outcome }) => outcome === "refused") ? 2 : 0),
  verbatim: true,
  on: { cli: { usage: "<paths...> --reason <text>" } },
});
