import { z } from "zod";
import { CarrelError, messageOf } from "../core/errors.ts";
import type { Progress, Stop } from "./adapter.ts";
import type { Settings } from "./provider.ts";
import { MODELS_PAGE, type Service } from "./services.ts";

export interface Circumstances {
  service: Service;
  settings: Settings;
  progress: Progress;
  /** Known here only so that it can be kept out of quotations. */
  key: string | null;
}

const QUOTE_CHARACTERS = 300;
const OVERLOAD = /overloaded|server_error|api_error|\b5\d\d\b/;

const word = z.string().catch("");

/** The fields of both SDKs' errors. Reading them by shape keeps the SDKs unloaded. */
const SdkError = z.object({
  status: z.number().catch(0),
  type: word,
  code: z.coerce.string().catch(""),
  errorCode: word,
  apiMessage: word,
  error: z.object({ message: word }).catch({ message: "" }),
});

export function explainStop(stop: Stop, detail: string | null, circumstances: Circumstances): string | null {
  const { service, settings } = circumstances;
  const { model } = settings;
  const reason = quotation("The reason given", detail, circumstances);
  switch (stop) {
    case "finished":
    case "tool-use":
      return null;
    case "refused":
      return `${model} declined to answer.${reason} Harmless research can trigger this: reword the request, or choose another model. One that follows it in its list in carrel.yml is asked by itself.`;
    case "output-limit":
      return `${model} used up its ${settings.maxOutputTokens} output tokens, thinking included, before it had finished. Ask for less at once, or raise the limit on output tokens.`;
    case "context-limit":
      return `The conversation and the reply together were more than ${model} can hold. Send less at once, or start a new conversation.`;
    case "left-unfinished":
      return `${service.label} stopped ${model} before it had finished.${reason} Try again, asking for less at once.`;
    case "off-schema":
      return `${model} did not answer in the required form. Try again, or choose another model.`;
    case "unknown":
      return `${model} stopped in a way that Carrel does not know, so its reply was not used.${reason} Try again; if it recurs, upgrade Carrel or choose another model.`;
  }
}

/** Why a call threw: it was stopped, it ran out of time, or it met an error. */
export function explainFailure(error: unknown, signal: AbortSignal, circumstances: Circumstances): string {
  if (!signal.aborted) return explainError(error, circumstances);
  const { settings } = circumstances;
  const cancelled = z.object({ name: z.literal("AbortError") }).safeParse(signal.reason).success;
  return cancelled
    ? `The call to ${settings.model} was stopped before it had finished. Try again when you are ready.`
    : `${settings.model} did not finish in the time allowed. Try again, ask for less at once, or choose a faster model.`;
}

type Fault = { status: number; codes: string; message: string };

function faultOf(error: unknown): Fault {
  const fault = SdkError.parse(typeof error === "object" && error !== null ? error : {});
  const codes = `${fault.type} ${fault.code} ${fault.errorCode}`;
  return { status: fault.status, codes, message: fault.apiMessage || fault.error.message };
}

/** The SDKs retry an overload that has a status of its own, but not one that is reported inside a stream. */
export function isOverloadInStream(error: unknown): boolean {
  const { status, codes } = faultOf(error);
  return status === 0 && OVERLOAD.test(codes);
}

/** The service is up and takes the key, and turned this one request away. */
export function isRejection(error: unknown): boolean {
  const fault = faultOf(error);
  const isOfAccount = [lacksWorkspace, hasExpired, lacksCredit].some((is) => is(fault));
  return [400, 413, 422].includes(fault.status) && !isOfAccount && !fault.codes.includes("model_not_found");
}

function lacksWorkspace({ status, message }: Fault): boolean {
  return status < 429 && /workspace[- _]id|workspace.*not found/i.test(message);
}

function hasExpired({ status, codes, message }: Fault): boolean {
  return status < 429 && /expired/i.test(`${codes} ${message}`);
}

/** Anthropic has also reported an empty account as a plain 400, with no code to go by. */
function lacksCredit({ status, codes, message }: Fault): boolean {
  return (
    status === 402 || /billing|insufficient_quota|spend_limit/.test(codes) || /credit balance/.test(message)
  );
}

function explainError(error: unknown, circumstances: Circumstances): string {
  if (error instanceof CarrelError) return error.message;
  const { service, settings, progress, key } = circumstances;
  const { label, keyVariable, urlVariable, workspaceVariable, isKept } = service;
  const give = (variable: string, what: string): string =>
    isKept ? `Give ${what} on ${MODELS_PAGE}` : `Set ${variable} to ${what}`;
  const [itsKey, theKey] = isKept ? ["the key", "the key"] : [keyVariable, `the key in ${keyVariable}`];
  const address = isKept
    ? `what is connected on ${MODELS_PAGE}`
    : `the address in ${urlVariable} if you set one`;
  const fault = faultOf(error);
  const { status, codes, message } = fault;
  const said = quotation("It said", message, circumstances);

  if (workspaceVariable && lacksWorkspace(fault)) {
    return `${label} must be told which workspace this key acts in.${said} ${give(workspaceVariable, "the workspace's id")}. It begins with wrkspc_ and stands under Settings > Workspaces in the Claude Console.`;
  }
  if (hasExpired(fault)) {
    return `${label} says that the key has expired. Make a new one, and ${isKept ? `give it on ${MODELS_PAGE}` : `set ${keyVariable} to it`}.`;
  }
  // Never quoted: a server that rejects a key tends to repeat part of it.
  if (status === 401) {
    return key === null
      ? `${label} asks for a key. ${give(keyVariable, "it")}.`
      : `${label} did not accept the key. ${give(keyVariable, "one that is neither revoked nor expired")}.`;
  }
  if (lacksCredit(fault)) {
    return `${label} says that the account has no credit left, or has reached its spending limit. Add credit to the account that ${itsKey} belongs to, or choose another model.`;
  }
  if (status === 404 || codes.includes("model_not_found")) {
    return `${label} does not know the model "${settings.model}".${said} Check the name, that ${theKey} may use that model, and ${address}.`;
  }
  if (status === 403) {
    return `${label} does not allow this request.${said} Check what ${theKey} is permitted to use.`;
  }
  if (status === 429 || codes.includes("rate_limit")) {
    return `${label} has had too many requests from this account. Wait a minute and try again, or raise the rate limit of the account that ${itsKey} belongs to.`;
  }
  if (status === 413 || /context_length_exceeded|exceed_context_size/.test(codes)) {
    return `The request was more than ${settings.model} can hold. Send less at once, or choose a model with a larger context.`;
  }
  if (status >= 500 || status === 408 || OVERLOAD.test(codes)) {
    return `${label} is overloaded or out of order.${said} Try again in a few minutes.`;
  }
  if (status > 0 || message !== "") {
    return `${label} rejected the request${status > 0 ? ` (status ${status})` : ""}.${said} Check the settings for ${settings.model}, or choose another model.`;
  }
  switch (progress.stage) {
    case "preparing":
      return `Carrel could not prepare the request.${quotation("The error", messageOf(error), circumstances)} Please report this as a fault in Carrel.`;
    case "connecting":
      return service.defaultUrl === null
        ? `${label} could not be reached. Check that it is running, and ${isKept ? address : `that ${urlVariable} is its address`}.`
        : `${label} could not be reached. Check your connection, and ${address}.`;
    case "answered":
      return `${label} accepted the request but sent no reply that Carrel could read. Try again, and check ${address}.`;
    case "streaming":
      return `The reply from ${settings.model} broke off part-way. Try again; if it recurs, check your connection.`;
  }
}

/** A server's words reach the record and the forge, so they go as one short line without the key. */
function quotation(lead: string, words: string | null, { key }: Circumstances): string {
  const line = (key === null ? words : words?.replaceAll(key, "[key]"))
    ?.replace(/\bsk-[\w*.-]{4,}/g, "[key]")
    .replace(/\s+/g, " ")
    .trim();
  if (!line) return "";
  const characters = [...line];
  const cut = characters.length > QUOTE_CHARACTERS ? "…" : "";
  return ` ${lead}: "${characters.slice(0, QUOTE_CHARACTERS).join("")}${cut}".`;
}
