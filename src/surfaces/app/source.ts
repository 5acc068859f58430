import type { IncomingMessage, ServerResponse } from "node:http";
import type { DescriptionEdit } from "../../base/forge/forge.ts";
import type { Hosting } from "../../features/hosting/attend.ts";

export type WebhookHandler = (request: IncomingMessage, response: ServerResponse) => Promise<unknown>;
export type Access = Pick<Hosting, "forge" | "authorization">;

/** One repository that the server may attend. */
export interface ServedRepository {
  /** Differs whenever the repository, its address or the right to it does. */
  key: string;
  /** `owner/repo`, for the log. */
  name: string;
  /** The result is kept until a run fails, so a revoked token is not tried twice. */
  connect(): Promise<Access>;
}

/** What a source tells the server. All return at once. */
export interface Listener {
  hint(repository: ServedRepository, sweep: boolean): void;
  /** Comes before the hint of the same event. */
  edited(repository: ServedRepository, edit: DescriptionEdit): void;
  /** The set of repositories has changed. */
  catchUp(): void;
}

/** Where repositories and their events come from: all that differs between one way of signing in and another. */
export interface Source {
  /** Values that must never be logged. */
  secrets: string[];
  /** Where deliveries come, under the server's address. */
  webhookPath: string;
  repositories(): Promise<ServedRepository[]>;
  /** Makes the handler for deliveries. It checks each one's signature. */
  webhooks(listener: Listener): Promise<WebhookHandler>;
}
