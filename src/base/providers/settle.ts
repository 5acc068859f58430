import pRetry from "p-retry";
import { alternating, type Ending, type Endpoint, type Progress, type Stop } from "./adapter.ts";
import {
  type Circumstances,
  explainFailure,
  explainStop,
  isOverloadInStream,
  isRejection,
} from "./problems.ts";
import type { CallOptions, Completion, ModelRequest, Settings } from "./provider.ts";
import type { Service } from "./services.ts";

const OUTCOMES: Record<Stop, Completion["outcome"]> = {
  finished: "complete",
  "tool-use": "tool-use",
  refused: "refused",
  "output-limit": "truncated",
  "context-limit": "truncated",
  "left-unfinished": "truncated",
  "off-schema": "invalid",
  unknown: "failed",
};

const AFTER_OVERLOAD = { retries: 2, minTimeout: 500, randomize: true };

/** Runs one call under its deadline, and makes a completion of however it ends. */
export async function settle(
  service: Service,
  locate: () => Endpoint,
  request: ModelRequest,
  settings: Settings,
  { signal, onText }: CallOptions,
): Promise<Completion> {
  const progress: Progress = { stage: "preparing", text: "", usage: null, model: null, sent: {}, raw: null };
  const circumstances: Circumstances = { service, settings, progress, key: null };

  function show(text: string): void {
    if (text === progress.text || signal.aborted) return;
    progress.text = text;
    try {
      onText?.(text);
    } catch {
      // A display that has gone away must not lose a reply that is being paid for.
    }
  }

  try {
    const endpoint = locate();
    circumstances.key = endpoint.key;
    const adapter = await service.load();
    const shown: ModelRequest = {
      ...request,
      messages: alternating(request.messages),
      schema: settings.schemas === false ? null : request.schema,
    };
    const attempt = (): Promise<Ending> => {
      show("");
      return adapter({ endpoint, request: shown, settings, signal, progress, show });
    };
    const ending = await untilAborted(signal, () =>
      pRetry(attempt, { ...AFTER_OVERLOAD, signal, shouldRetry: isOverloadInStream }),
    );
    return completionOf(ending, circumstances);
  } catch (error) {
    const problem = explainFailure(error, signal, circumstances);
    const failed: Completion = {
      ...reported(progress),
      outcome: "failed",
      toolCalls: [],
      carry: "",
      problem,
    };
    return isRejection(error) ? { ...failed, rejected: true } : failed;
  }
}

/** OpenAI's SDK does not watch the signal while it waits to retry. */
export function untilAborted<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const giveUp = (): void => reject(signal.reason);
    signal.addEventListener("abort", giveUp, { once: true });
    work()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", giveUp));
  });
}

function completionOf(ending: Ending, circumstances: Circumstances): Completion {
  const stop = observedStop(ending);
  return {
    ...reported(circumstances.progress),
    outcome: OUTCOMES[stop],
    toolCalls: stop === "tool-use" ? ending.toolCalls : [],
    carry: JSON.stringify(ending.carry),
    problem: explainStop(stop, ending.detail, circumstances),
    ...(stop === "unknown" && { rejected: true }),
  };
}

/** Some servers report a plain stop after calling a tool, and some report a call that they never made. */
function observedStop({ stop, toolCalls }: Ending): Stop {
  if (stop === "finished" && toolCalls.length > 0) return "tool-use";
  return stop === "tool-use" && toolCalls.length === 0 ? "unknown" : stop;
}

function reported({ stage: _stage, ...known }: Progress): Omit<Progress, "stage"> {
  return known;
}
