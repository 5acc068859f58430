import OpenAI from "openai";
import type { Endpoint } from "./adapter.ts";

const LONGEST_RETRY_WAIT_SECONDS = 60;

/** Left to itself the SDK fills in a key, an organisation and extra headers from `process.env`. */
export function openAiClient({ baseUrl, key }: Endpoint): OpenAI {
  const apiKey = key ?? "none";
  const headers = {
    accept: "application/json",
    authorization: `Bearer ${apiKey}`,
    "content-type": "application/json",
    "user-agent": "carrel",
  };
  return new OpenAI({
    apiKey,
    baseURL: baseUrl,
    logLevel: "off",
    fetch: async (url, init) => withoutLongWait(await fetch(url, { ...init, headers })),
  });
}

/** The SDK sleeps as long as `Retry-After` asks, on a timer that would keep the process alive for hours. */
function withoutLongWait(response: Response): Response {
  const asked = response.headers.get("retry-after");
  if (response.ok || asked === null) return response;
  const seconds = Number.isNaN(Number(asked)) ? (Date.parse(asked) - Date.now()) / 1000 : Number(asked);
  if (seconds <= LONGEST_RETRY_WAIT_SECONDS) return response;
  const headers = new Headers(response.headers);
  headers.set("x-should-retry", "false");
  return new Response(response.body, { status: response.status, headers });
}
