import type { Worker } from "./worker.ts";

export async function confirmFixes(_worker: Worker): Promise<void> {}
