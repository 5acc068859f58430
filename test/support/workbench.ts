import type { Machine } from "../../src/base/core/machine.ts";
import { runtimeOn } from "../../src/features.ts";
import { serveWorkbench } from "../../src/surfaces/web/serve.ts";
import type { Cli } from "./cli.ts";

export interface Bench {
  /** The link that is printed, with its token. */
  link: string;
  origin: string;
  cookie: string;
  get(path: string): Promise<Response>;
  page(path: string): Promise<string>;
  post(
    path: string,
    fields: Record<string, string> | FormData,
    headers?: Record<string, string>,
  ): Promise<Response>;
  close(): Promise<void>;
}

/** The workbench on a library, and a client that has followed its link. */
export async function benchFor(cli: Cli, port = 0, more: Partial<Machine> = {}): Promise<Bench> {
  const machine = { env: cli.env, now: () => new Date(cli.time), ...more };
  const { url: link, close } = await serveWorkbench(
    { folder: cli.dir, machine: runtimeOn(machine) },
    { port },
  );
  const { origin } = new URL(link);
  const cookie = (await fetch(link, { redirect: "manual" })).headers.get("set-cookie")?.split(";")[0] ?? "";
  const get = (path: string) => fetch(`${origin}${path}`, { headers: { cookie } });
  const post: Bench["post"] = (path, fields, headers) =>
    fetch(`${origin}${path}`, {
      method: "POST",
      body: fields instanceof FormData ? fields : new URLSearchParams(fields),
      headers: { cookie, origin, ...headers },
    });
  return { link, origin, cookie, get, page: async (path) => (await get(path)).text(), post, close };
}
