import { spawn } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Machine } from "../core/machine.ts";
import { withTemporaryFolder } from "../core/temporary-folder.ts";
import { killGroup, OWN_GROUP } from "./process-group.ts";

/** `redo` keeps printed text and reads the pictures around it. `force` reads every page as a picture. */
export type OcrMode = "redo" | "force";

export type Recognition = { pdf: Buffer; program: string } | { failure: "absent" | "time" | "refused" };

type Run = { output: string } | { failure: "absent" | "time" | "refused" };

const SECRET = /TOKEN|KEY|SECRET|PASSWORD/i;

/** A copy of a PDF with the words in its pictures added as text, on all pages or on `pages`, such as `2-4,7`. It is made in a temporary folder. */
export async function recognise(
  pdf: Buffer,
  mode: OcrMode,
  { env }: Machine,
  signal: AbortSignal,
  pages?: string,
): Promise<Recognition> {
  if (!env.PATH) return { failure: "absent" };
  const harmless = Object.entries(env).filter(([name]) => !SECRET.test(name));
  return withTemporaryFolder("carrel-ocr-", async (folder) => {
    const own = { ...Object.fromEntries(harmless), TMPDIR: folder, TEMP: folder };
    const version = await run(["--version"], own, signal);
    if ("failure" in version) return version;
    const [scan, copy] = [join(folder, "scan.pdf"), join(folder, "copy.pdf")];
    await writeFile(scan, pdf);
    const flags = [`--${mode}-ocr`, "--quiet", "--output-type", "pdf", "--optimize", "0"];
    const result = await run([...flags, ...(pages ? ["--pages", pages] : []), scan, copy], own, signal);
    if ("failure" in result) return result;
    const number = /\d+(?:\.\d+)+/.exec(version.output)?.[0] ?? "";
    return { pdf: await readFile(copy), program: `ocrmypdf ${number}`.trim() };
  });
}

function run(args: string[], env: Machine["env"], signal: AbortSignal): Promise<Run> {
  if (signal.aborted) return Promise.resolve({ failure: "time" });
  return new Promise((resolve) => {
    const child = spawn("ocrmypdf", args, { env, ...OWN_GROUP });
    const stop = (): void => killGroup(child);
    const finish = (result: Run): void => {
      signal.removeEventListener("abort", stop);
      process.off("exit", stop);
      resolve(result);
    };
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output = (output + chunk).slice(0, 1000);
      });
    }
    signal.addEventListener("abort", stop);
    process.on("exit", stop);
    child.on("error", () => finish({ failure: "absent" }));
    child.on("close", (code) =>
      finish(code === 0 ? { output } : { failure: signal.aborted ? "time" : "refused" }),
    );
  });
}
