import {
  GlobalWorkerOptions,
  getDocument,
  type PDFDocumentLoadingTask,
  type PDFDocumentProxy,
  VerbosityLevel,
} from "pdfjs-dist/legacy/build/pdf.mjs";
import { create } from "../../browser/dom.ts";
import { request, wordsOf } from "../../browser/server.ts";

const FILES = new URL("/assets/pdf/", location.href).href;
GlobalWorkerOptions.workerSrc = `${FILES}worker.js`;

const styled = new Promise((settle) => {
  const href = `${FILES}viewer.css`;
  document.head.prepend(create("link", { rel: "stylesheet", href, onload: settle, onerror: settle }));
});

interface OpenFile {
  url: string;
  task: Promise<PDFDocumentLoadingTask>;
  readers: number;
}

/** Those that are being read, and the last that was, since the next citation is often of the same work. */
const open = new Set<OpenFile>();

/** The document stays open until `done`. What is thrown says in her words why it cannot be shown. */
export async function openPdf(url: string, done: AbortSignal): Promise<PDFDocumentProxy> {
  done.throwIfAborted();
  const file = [...open].find((one) => one.url === url) ?? { url, task: load(url), readers: 0 };
  open.add(file);
  file.readers++;
  done.addEventListener("abort", () => file.readers--);
  for (const other of open) if (other.readers === 0) close(other);
  try {
    const [task] = await Promise.all([file.task, styled]);
    return await task.promise.catch((error) => Promise.reject(new Error(troubleWith(error))));
  } catch (error) {
    close(file);
    throw error;
  }
}

async function load(url: string): Promise<PDFDocumentLoadingTask> {
  const data = await request(url)
    .then((response) => response.arrayBuffer())
    .catch((error) => Promise.reject(new Error(`The PDF could not be fetched. ${wordsOf(error)}`)));
  return getDocument({
    data,
    cMapUrl: `${FILES}cmaps/`,
    iccUrl: `${FILES}iccs/`,
    standardFontDataUrl: `${FILES}standard_fonts/`,
    wasmUrl: `${FILES}wasm/`,
    // Fonts then come as bytes, for which the policy needs no `font-src`.
    useSystemFonts: false,
    verbosity: VerbosityLevel.ERRORS,
  });
}

function close(file: OpenFile): void {
  open.delete(file);
  file.task.then((task) => task.destroy()).catch(() => undefined);
}

function troubleWith(error: unknown): string {
  const name = error instanceof Object && "name" in error ? error.name : "";
  if (name === "PasswordException") return "The PDF is locked with a password.";
  return name === "InvalidPDFException"
    ? "The PDF is damaged."
    : `The PDF could not be opened (${wordsOf(error)}).`;
}
