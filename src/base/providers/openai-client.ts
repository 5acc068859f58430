import OpenAI from "openai";
import type { Endpoint } from "./adapter.ts";
import { NO_TIMEOUT_MS, patientFetch } from "./patient-fetch.ts";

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
    timeout: NO_TIMEOUT_MS,
    fetch: (url, init) => patientFetch(url, { ...init, headers }),
  });
}
