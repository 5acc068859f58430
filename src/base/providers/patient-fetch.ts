import { withoutLongWait } from "./retry-after.ts";

/** For the SDKs, which by themselves give up after ten minutes and ask again. It is the longest that a timer can run. */
export const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** Where Node keeps what sends `fetch`'s requests, with any proxy. It is there from the first use of `fetch`. */
export const NODE_DISPATCHER = Symbol.for("undici.globalDispatcher.1");

interface Dispatcher {
  dispatch(options: object, handler: object): boolean;
}

const PATIENT: Dispatcher = {
  dispatch(options, handler) {
    const usual: Dispatcher = Reflect.get(globalThis, NODE_DISPATCHER);
    return usual.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);
  },
};

/**
 * Node ends a request after 300 seconds without headers, or without more of the body, and a local model can take longer
 * than that to read its prompt. Here only the caller's signal ends the wait.
 */
export async function patientFetch(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const dispatcher = PATIENT as NonNullable<RequestInit["dispatcher"]>;
  return withoutLongWait(await fetch(url, { ...init, dispatcher }));
}
