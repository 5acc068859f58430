const MIB = 2 ** 20;

/** What one command may use, with all that it starts. */
export const LIMITS = { memoryBytes: 1024 * MIB, diskBytes: 64 * MIB, processes: 64, openFiles: 256 };

export const OVER = {
  memory: `it used more than ${LIMITS.memoryBytes / MIB} MiB of memory`,
  disk: `it wrote more than ${LIMITS.diskBytes / MIB} MiB`,
  processes: `it started more than ${LIMITS.processes} processes`,
};
