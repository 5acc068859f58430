import { randomUUID } from "node:crypto";
import type { Reply } from "./faults.ts";

export const PICTURES_PATH = "/private-user-images/";

/** Pictures that are pasted into posts. GitHub serves them from a host of their own, by a signed link and to no token. */
export class Pictures {
  readonly #web: string;
  readonly #files = new Map<string, Buffer>();

  constructor(web: string) {
    this.#web = web;
  }

  /** Returns what GitHub's editor writes into the post. */
  paste(bytes: Buffer): string {
    const id = randomUUID();
    this.#files.set(id, bytes);
    return `<img width="40" height="20" alt="Image" src="${this.#web}/user-attachments/assets/${id}" />`;
  }

  /** Of a post's HTML, only its pictures. */
  rendered(body: string): string {
    return [...this.#files.keys()]
      .filter((id) => body.includes(id))
      .map((id) => `<img width="40" alt="Image" src="${this.#web}${PICTURES_PATH}1/2-${id}.png?jwt=signed">`)
      .join("\n");
  }

  serve(url: URL, token: string): Reply {
    const bytes = this.#files.get(/\/2-(.*)\.png$/.exec(url.pathname)?.[1] ?? "");
    return bytes && token === "" && url.searchParams.get("jwt") === "signed"
      ? { status: 200, headers: { "content-type": "image/png" }, body: bytes }
      : { status: 404, body: { message: "Not Found" } };
  }
}
