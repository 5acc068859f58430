import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./fingerprint.js";

/** Notices that a package lacks: for what was compiled into it, or for what its licence asks of a bundle. */
const COMPILED_IN = {
  "@citation-js/plugin-csl": "scripts/csl-notice.txt",
  "@hyzyla/pdfium": "scripts/pdfium-notices.txt",
  citeproc: "scripts/citeproc-notice.txt",
};

/** Folders that are copied beside a bundle, and have licences of their own. */
const COPIED = { "pdfjs-dist": ["cmaps", "iccs", "standard_fonts", "wasm"] };

/** The notices of every package that esbuild put into a bundle, which their licences ask to go with it. */
export function licencesOf({ inputs }) {
  const folders = Object.keys(inputs).flatMap(
    (file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  );
  return [...new Set(folders)]
    .sort()
    .map((folder) => noticeOf(join(ROOT, folder)))
    .join(`\n${"-".repeat(80)}\n\n`);
}

function noticeOf(folder) {
  const {
    name,
    version,
    license = "see below",
  } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = ["", ...(COPIED[name] ?? [])].flatMap((part) =>
    readdirSync(join(folder, part), { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)(?!.*quickjs)/i.test(entry.name))
      .map((entry) => readFileSync(join(folder, part, entry.name), "utf8").trim()),
  );
  if (COMPILED_IN[name]) texts.push(readFileSync(join(ROOT, COMPILED_IN[name]), "utf8").trim());
  return `${[`${name} ${version} (${license})`, ...texts].join("\n\n")}\n`;
}
