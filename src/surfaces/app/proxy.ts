import { CarrelError } from "../../base/core/errors.ts";

const CONNECT_MS = 15_000;

/** For development: relays a smee channel's webhooks to this machine. Their signatures are checked as usual. */
export async function relay(
  source: string,
  target: string,
  log: (message: string) => void,
): Promise<{ stop(): Promise<void> }> {
  const { SmeeClient } = await import("smee-client");
  let connected = false;
  const client = new SmeeClient({
    source,
    target,
    maxConnectionTimeout: CONNECT_MS,
    logger: {
      info: () => {},
      error: () =>
        connected && log("The webhook proxy had a fault. What it lost is found in the next round."),
    },
  });
  try {
    await client.start();
  } catch (error) {
    await client.stop();
    throw new CarrelError(
      "usage",
      "Carrel could not connect to the webhook proxy.",
      "Check the network and the channel's address, or start without --proxy and WEBHOOK_PROXY_URL.",
      { cause: error },
    );
  }
  connected = true;
  return client;
}
