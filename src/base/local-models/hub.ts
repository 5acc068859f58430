import { mkdirSync, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { CarrelError, messageOf, systemCode } from "../core/errors.ts";
import type { Machine } from "../core/machine.ts";
import { fileHash } from "./files.ts";
import type { PinnedFile, PinnedModel } from "./pins.ts";

const SILENCE_MS = 60_000;
/** How often a download is taken up again after a break. It is not, if the last try brought nothing. */
const TRIES = 5;
const BY_FOLDER = "or bring the files in a folder, and name it: `carrel models install FOLDER`.";

export function hubOf({ env }: Machine): URL {
  const address = `${(env.HF_ENDPOINT?.trim() || "https://huggingface.co").replace(/\/+$/, "")}/`;
  const hub = /^https?:\/\//.test(address) && URL.canParse(address) ? new URL(address) : null;
  if (hub && !hub.username && !hub.password) return hub;
  throw new CarrelError(
    "usage",
    "HF_ENDPOINT is not a plain web address.",
    "Begin it with https://, with no name or password in it, or unset it.",
  );
}

/** Fetches one pinned file into `folder`, going on from whatever of it is there, and returns its path. */
export async function fetchPinned(
  machine: Machine,
  { repository, revision }: PinnedModel,
  file: PinnedFile,
  folder: string,
  onBytes: (bytes: number) => void,
): Promise<string> {
  const url = new URL(`${repository}/resolve/${revision}/${file.path}`, hubOf(machine));
  const path = join(folder, file.sha256);
  const held = (): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  mkdirSync(folder, { recursive: true });
  for (let tries = 1; held() < file.bytes; tries++) {
    const before = held();
    const broke = await append(url, path, before, file.bytes, machine.interrupted, onBytes);
    machine.interrupted?.throwIfAborted();
    if (broke === null) break;
    if (held() < file.bytes && (held() <= before || tries === TRIES))
      throw new CarrelError(
        "home-unreachable",
        `${url.host} could not be reached, or stopped sending (${broke}).`,
        `Check the network and install again, which goes on from what has arrived; ${BY_FOLDER}`,
      );
  }
  if ((await fileHash(path)) === file.sha256) return path;
  rmSync(path, { force: true });
  throw new CarrelError(
    "model-failed",
    `What ${url.host} sent as ${file.path} has the wrong hash, so it was thrown away.`,
    `Install again, on another network if this one asks you to sign in; ${BY_FOLDER}`,
  );
}

/** One request. Returns why the connection broke, if it did. A refusal, or a fault of the disk, is thrown. */
async function append(
  url: URL,
  path: string,
  from: number,
  limit: number,
  interrupted: AbortSignal | undefined,
  onBytes: (bytes: number) => void,
): Promise<string | null> {
  const stop = new AbortController();
  const silence = setTimeout(() => stop.abort(new Error("no answer for a minute")), SILENCE_MS);
  const signal = interrupted ? AbortSignal.any([stop.signal, interrupted]) : stop.signal;
  const file = await open(path, "a");
  try {
    const headers = { "accept-encoding": "identity", ...(from > 0 && { range: `bytes=${from}-` }) };
    const response = await fetch(url, { headers, signal }).catch(causeOf);
    if (typeof response === "string") return response;
    // What is here is longer than what the server has, so the hash will tell against it.
    if (response.status === 416) return null;
    if (!response.ok || !response.body)
      throw new CarrelError(
        "home-unreachable",
        `${url.host} answered ${response.status} for ${url.pathname}.`,
        `Try again later, or set HF_ENDPOINT to a mirror that has it; ${BY_FOLDER}`,
      );
    // A server that knows no ranges sends the whole file.
    let unwanted = response.status === 206 ? 0 : from;
    const reader = response.body.getReader();
    for (let bytes = from; bytes < limit; ) {
      const read = await reader.read().catch(causeOf);
      if (typeof read === "string") return read;
      if (read.done) break;
      const fresh = read.value.subarray(unwanted);
      unwanted -= read.value.length - fresh.length;
      await file.appendFile(fresh);
      bytes += fresh.length;
      silence.refresh();
      onBytes(Math.min(bytes, limit));
    }
    return null;
  } finally {
    clearTimeout(silence);
    stop.abort();
    await file.close();
  }
}

function causeOf(error: unknown): string {
  const cause = error instanceof Error ? (error.cause ?? error) : error;
  return messageOf(cause) || (systemCode(cause) ?? "no reason was given");
}
