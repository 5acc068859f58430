import { createHash } from "node:crypto";
import { createReadStream, existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../core/errors.ts";
import type { Card } from "./card.ts";

/** Null when there is no such file. */
export async function fileHash(path: string): Promise<string | null> {
  const hash = createHash("sha256");
  try {
    for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(chunk);
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EISDIR"].includes(systemCode(error) ?? "")) return null;
    throw error;
  }
  return hash.digest("hex");
}

/** What is wrong with a model's files, if they are not those that its card names. */
export async function damageIn(folder: string, card: Card): Promise<string | null> {
  for (const [file, wanted] of [
    ["model.onnx", card.sha256],
    ["tokenizer.json", card.tokenizer],
  ] as const) {
    const found = await fileHash(join(folder, file));
    if (found === null) return `its ${file} is missing`;
    if (wanted && found !== wanted) return `its ${file} has the wrong hash`;
  }
  return null;
}

/** Fills a folder beside `target`, and renames it into place only if `fill` succeeds. So `target` is never half written. */
export async function replaceFolder(target: string, fill: (staged: string) => Promise<void>): Promise<void> {
  const [staged, old] = [`${target}.new`, `${target}.old`];
  const clear = (): void => {
    for (const folder of [staged, old]) rmSync(folder, { recursive: true, force: true });
  };
  clear();
  try {
    await fill(staged);
    if (existsSync(target)) renameSync(target, old);
    renameSync(staged, target);
  } finally {
    clear();
  }
}
