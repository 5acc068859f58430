import { createPublicKey, generateKeyPairSync, randomBytes, verify } from "node:crypto";
import type { App, Credential, Installation, RefChange, User, Webhook } from "./model.ts";
import { Pictures } from "./pictures.ts";
import type { Repo } from "./repo.ts";

const HOUR_MS = 3_600_000;

/** GitHub's clock. It keeps real time until a test moves or stops it. */
export class Clock {
  #offsetMs = 0;
  #stoppedAt: number | null = null;

  ms(): number {
    return (this.#stoppedAt ?? Date.now()) + this.#offsetMs;
  }

  /** As the API writes times: to the second. */
  now(): string {
    return new Date(this.ms()).toISOString().replace(/\.\d+/, "");
  }

  advance(seconds: number): void {
    this.#offsetMs += seconds * 1000;
  }

  /** From now on only `advance` moves it. */
  stop(): void {
    this.#stoppedAt ??= Date.now();
  }
}

export interface LoggedRequest {
  method: string;
  /** Without the API's prefix or the query. */
  path: string;
  query: Record<string, string>;
  body: unknown;
  login: string | null;
  apiVersion: string | null;
  status: number;
  response: unknown;
}

export interface LoggedPush {
  repo: string;
  login: string;
  /** What moved; empty when the push was refused. */
  changes: RefChange[];
}

let sharedKey: string | undefined;

/** Making a key takes a while, so a test file's Apps share one. */
function appKey(): string {
  sharedKey ??= generateKeyPairSync("rsa", { modulusLength: 2048 })
    .privateKey.export({ type: "pkcs1", format: "pem" })
    .toString();
  return sharedKey;
}

/** All that the fake knows outside any one repository. */
export abstract class World {
  /** The web's base URL, which is also git's. */
  readonly url: string;
  readonly pictures: Pictures;
  readonly api: string;
  readonly clock = new Clock();
  readonly repos: Repo[] = [];
  readonly users: User[] = [];
  readonly apps: App[] = [];
  readonly installations: Installation[] = [];
  /** Every API request, oldest first. Git's own requests are not among them. */
  readonly requests: LoggedRequest[] = [];
  /** The ids that each GraphQL query asked about. */
  readonly queries: string[][] = [];
  /** Every push over HTTP that reached git. */
  readonly pushes: LoggedPush[] = [];
  /** Webhooks not yet taken. As on GitHub, what the Actions token does starts nothing. */
  readonly webhooks: Webhook[] = [];
  /** Each organisation's account, with the members who may create its repositories. */
  readonly organisations = new Map<User, User[]>();
  /** Accounts whose private repositories cannot have rulesets. */
  readonly freePlan = new Set<User>();
  readonly actions: App;
  /** The most items on one page of a list, whatever is asked for. */
  longestPage = 100;
  readonly #tokens = new Map<string, Credential>();
  /** Beyond 32 bits, as GitHub's are. */
  #lastId = 5_000_000_000;

  constructor(url: string) {
    this.url = url;
    this.pictures = new Pictures(url);
    this.api = `${url}/api/v3`;
    this.actions = this.app("github-actions");
  }

  abstract createRepo(
    owner: User,
    name: string,
    options: { private: boolean; actionsMayOpenPulls: boolean },
  ): Promise<Repo>;

  nextId(): number {
    this.#lastId += 1;
    return this.#lastId;
  }

  userNamed(login: string): User | undefined {
    return this.users.find((user) => !user.deleted && user.login.toLowerCase() === login.toLowerCase());
  }

  /** The account with this login, made if need be. A login that ends in `[bot]` is a bot's. */
  account(login: string): User {
    const known = this.userNamed(login);
    if (known !== undefined) return known;
    const type = login.endsWith("[bot]") ? "Bot" : "User";
    const user: User = { login, id: 1000 + this.users.length, type, token: "", deleted: false };
    if (type === "User") user.token = this.classicToken(user, ["repo", "workflow"]);
    this.users.push(user);
    return user;
  }

  /** Registers an App. It posts as `<slug>[bot]`. */
  app(slug: string): App {
    const app = {
      id: 100 + this.apps.length,
      slug,
      bot: this.account(`${slug}[bot]`),
      get privateKey() {
        return appKey();
      },
      get publicKey() {
        return createPublicKey(appKey());
      },
    };
    this.apps.push(app);
    return app;
  }

  /** Installs an App on a repository. One owner's repositories share an installation. */
  install(app: App, repo: Repo): Installation {
    let installation = this.installations.find((one) => one.app === app && one.account === repo.owner);
    if (installation === undefined) {
      installation = { id: this.nextId(), app, account: repo.owner, repos: [] };
      this.installations.push(installation);
    }
    installation.repos.push(repo);
    return installation;
  }

  classicToken(user: User, scopes: string[]): string {
    return this.issueToken("ghp", { user, repos: null, installation: null, scopes }, Infinity);
  }

  issueToken(prefix: string, grant: Omit<Credential, "expires">, hours: number): string {
    const token = `${prefix}_${randomBytes(18).toString("hex")}`;
    this.#tokens.set(token, { ...grant, expires: this.clock.ms() + hours * HOUR_MS });
    return token;
  }

  /** Null when the token is unknown or has expired. */
  credential(token: string): Credential | null {
    const credential = this.#tokens.get(token);
    return credential && credential.expires > this.clock.ms() && !credential.user.deleted ? credential : null;
  }

  expire(token: string): void {
    this.#tokens.delete(token);
  }

  /** The App that signed a JWT. Its times are held against the real clock, which is the signer's. */
  appOf(jwt: string): App | null {
    const [header, payload, signature] = jwt.split(".");
    if (header === undefined || payload === undefined || signature === undefined) return null;
    try {
      const claims = JSON.parse(Buffer.from(payload, "base64url").toString());
      const app = this.apps.find((one) => String(one.id) === String(claims.iss));
      const secondsLeft = claims.exp - Date.now() / 1000;
      if (app === undefined || !(secondsLeft > 0 && secondsLeft <= 600)) return null;
      const signed = Buffer.from(`${header}.${payload}`);
      return verify("RSA-SHA256", signed, app.publicKey, Buffer.from(signature, "base64url")) ? app : null;
    } catch {
      return null;
    }
  }

  repoNamed(owner: string, name: string): Repo | undefined {
    return this.repos.find((repo) => repo.fullName.toLowerCase() === `${owner}/${name}`.toLowerCase());
  }

  /** Empties the queue of webhooks, and returns them oldest first. */
  takeWebhooks(): Webhook[] {
    return this.webhooks.splice(0);
  }
}
