import { z } from "zod";
import { CarrelError, messageOf } from "../core/errors.ts";
import { inMib } from "../core/limits.ts";
import type { Connection } from "./connection.ts";
import type { Forge, ForgeAddress } from "./forge.ts";
import { ApiAssets } from "./responses.ts";

const DOWNLOAD_MS = 120_000;
const GITHUB_PICTURES = "https://private-user-images.githubusercontent.com";
const Rendered = z.object({ body_html: z.string().nullish() });

export function attachmentCalls({ transport }: Connection, address: ForgeAddress): Pick<Forge, "attachment"> {
  const doing = "find an attached file";
  return {
    async attachment({ thread, comment }, id, mostBytes) {
      const path = `${transport.repo}/issues/${comment === null ? thread : `comments/${comment}`}`;
      if (address.kind === "github") {
        const accept = "application/vnd.github.full+json";
        const post = await transport.find({ doing, path, accept, shape: Rendered });
        const url = signedPicture(address, post?.body_html ?? "", id);
        return url ? { name: null, bytes: await download(url, {}, mostBytes) } : null;
      }
      // The token can read other repositories' files too, so it fetches only what this post is known to have.
      const assets = await transport.find({ doing, path: `${path}/assets`, shape: ApiAssets });
      const asset = assets?.find(({ uuid }) => uuid === id);
      if (!asset) return null;
      if (asset.size > mostBytes) throw tooLarge(mostBytes);
      const url = `${address.web}/attachments/${encodeURIComponent(asset.uuid)}`;
      const headers = { authorization: `token ${await transport.token()}` };
      return { name: asset.name, bytes: await download(url, headers, mostBytes) };
    },
  };
}

/** GitHub gives no token a picture, but renders it with a link that is signed for a few minutes. */
function signedPicture({ web }: ForgeAddress, html: string, id: string): string | undefined {
  const origins = [GITHUB_PICTURES, new URL(web).origin];
  return Array.from(html.matchAll(/<img\s(?:[^<>]*?\s)?src="([^"]+)"/g), ([, src = ""]) =>
    src.replaceAll("&amp;", "&"),
  ).find((src) => src.includes(id) && URL.canParse(src) && origins.includes(new URL(src).origin));
}

/** No redirect is followed, so neither the request nor a token goes to a place that the forge's answer chose. */
async function download(url: string, headers: Record<string, string>, mostBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  try {
    const signal = AbortSignal.timeout(DOWNLOAD_MS);
    const response = await fetch(url, { headers, redirect: "manual", signal });
    if (!response.ok) {
      await response.body?.cancel();
      const isElsewhere = response.status < 400;
      throw new Error(isElsewhere ? "it is kept on another server" : `the answer was ${response.status}`);
    }
    for await (const chunk of response.body ?? []) {
      bytes += chunk.length;
      if (bytes > mostBytes) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw new CarrelError("not-found", `It could not be downloaded: ${messageOf(error)}.`, "");
  }
  if (bytes > mostBytes) throw tooLarge(mostBytes);
  return Buffer.concat(chunks);
}

function tooLarge(mostBytes: number): CarrelError {
  return new CarrelError("over-limit", `It is over the limit of ${inMib(mostBytes)}.`, "");
}
