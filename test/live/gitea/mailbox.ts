import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";

export interface Mail {
  to: string[];
  subject: string;
  /** The whole message, with its quoted-printable text decoded. */
  text: string;
}

/** An SMTP server on loopback, which keeps what it is sent and passes nothing on. */
export interface Mailbox {
  port: number;
  mails: Mail[];
  stop(): Promise<void>;
}

function mailOf(to: string[], lines: string[]): Mail {
  const bytes = lines
    .join("\n")
    .replaceAll("=\n", "")
    .replace(/=([0-9A-F]{2})/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  const text = Buffer.from(bytes, "latin1").toString();
  return { to, subject: /^Subject: (.*(?:\n .*)*)/m.exec(text)?.[1]?.replaceAll("\n", "") ?? "", text };
}

function receive(socket: Socket, mails: Mail[]): void {
  let to: string[] = [];
  let lines: string[] | null = null;
  const answer = (line: string): unknown => socket.write(`${line}\r\n`);
  answer("220 localhost");
  createInterface({ input: socket, crlfDelay: Number.POSITIVE_INFINITY })
    .on("error", () => socket.destroy())
    .on("line", (line) => {
      if (lines && line !== ".") return lines.push(line);
      if (lines) {
        mails.push(mailOf(to, lines));
        [to, lines] = [[], null];
      }
      if (line.startsWith("RCPT")) to.push(/<(.*)>/.exec(line)?.[1] ?? "");
      if (line === "DATA") lines = [];
      return answer({ DATA: "354 Go on", QUIT: "221 Goodbye" }[line] ?? "250 OK");
    });
}

export async function startMailbox(): Promise<Mailbox> {
  const mails: Mail[] = [];
  const server = createServer((socket) => receive(socket, mails)).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    port: (server.address() as AddressInfo).port,
    mails,
    stop: async () => void (await once(server.close(), "close")),
  };
}

/** What Gitea's app.ini needs in order to send its notifications here. */
export function mailSettings({ port }: Mailbox): string {
  return `[service]
ENABLE_NOTIFY_MAIL = true
[mailer]
ENABLED = true
PROTOCOL = smtp
SMTP_ADDR = 127.0.0.1
SMTP_PORT = ${port}
FROM = gitea@example.org
`;
}
