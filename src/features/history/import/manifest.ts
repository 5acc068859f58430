import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../../base/core/decode.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { series } from "../../../base/core/words.ts";
import {
  assertWithinLimit,
  CONVERSATIONS,
  fileSource,
  folderMembers,
  type Member,
  PART,
  wholeFile,
  zipMembers,
} from "./members.ts";

const MANIFEST = /^manifest.*\.json$/i;
const ZIP_NAME = /([^/\\?#"=]+\.zip)(?:[?#]|$)/i;
/** The zip files of an export that hold no conversations. */
const OTHER_PART = /^(?:projects|memories|users|light_metadata|metadata|feedback|files|design_chats)\b/i;

/** The value of a file that is one JSON object, or else null. */
export function objectIn(bytes: Buffer): object | null {
  try {
    const json: unknown = JSON.parse(decodeText(bytes)?.text ?? "");
    return typeof json === "object" && !Array.isArray(json) ? json : null;
  } catch {
    return null;
  }
}

/** The zip files that Claude's manifest names, wherever in it. Null if this is no manifest. */
export function partsNamedIn(name: string, json: object | null): string[] | null {
  if (!json || "chat_messages" in json || "mapping" in json || "actor" in json) return null;
  const names = new Set<string>();
  const values: unknown[] = [json];
  for (const value of values) {
    const file = typeof value === "string" ? ZIP_NAME.exec(value)?.[1] : undefined;
    if (file) names.add(file);
    if (typeof value === "object" && value) for (const inner of Object.values(value)) values.push(inner);
  }
  const isManifest = "data_files" in json || (names.size > 0 && MANIFEST.test(name));
  if (!isManifest) return null;
  const parts = [...names].filter((file) => PART.test(file));
  return parts.length > 0 ? parts : [...names].filter((file) => !OTHER_PART.test(file));
}

export function partsMissing(name: string, missing: string[]): CarrelError {
  return new CarrelError(
    "bad-input",
    `Claude's export is in several files, and ${name} came without ${series(missing) || "its zip files"}.`,
    "Follow the links in the manifest, save what they give in its folder, and import again; or import each zip file alone. Nothing was imported.",
  );
}

/** The conversations in a manifest's zip files. Its links are hers to follow, so nothing is downloaded. */
export async function manifestMembers(name: string, parts: string[], folder: string): Promise<Member[]> {
  const wanted = parts.length > 0 ? parts : partsIn(folder);
  const found = (part: string): string | undefined =>
    [part, part.slice(0, -".zip".length)].map((one) => join(folder, one)).find(existsSync);
  const missing = wanted.filter((part) => !found(part));
  if (wanted.length === 0 || missing.length > 0) throw partsMissing(name, missing);
  const members: Member[] = [];
  for (const part of wanted.toSorted((a, b) => a.localeCompare(b, "en", { numeric: true }))) {
    const path = found(part) ?? "";
    members.push(
      ...(statSync(path).isDirectory()
        ? folderMembers(part, path)
        : await zipMembers(part, fileSource(path))),
    );
    assertWithinLimit(name, members);
  }
  return members;
}

/** A folder that holds an export: unpacked, or as zip files with or without their manifest. */
export async function exportIn(name: string, folder: string): Promise<Member[]> {
  const files = readdirSync(folder).sort();
  const isUnpacked = files.some((file) => CONVERSATIONS.test(file));
  const listed = files.flatMap((file) => {
    const source = !isUnpacked && MANIFEST.test(file) && fileSource(join(folder, file));
    return (source && partsNamedIn(file, objectIn(wholeFile(file, source).read()))) || [];
  });
  const parts = [...new Set([...listed, ...partsIn(folder)])];
  const zipped = parts.length > 0 ? await manifestMembers(name, parts, folder) : [];
  const members = [...(isUnpacked || parts.length === 0 ? folderMembers(name, folder) : []), ...zipped];
  assertWithinLimit(name, members);
  return members;
}

function partsIn(folder: string): string[] {
  return readdirSync(folder).filter((file) => PART.test(file));
}
