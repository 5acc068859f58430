/** Growing folders fan out by about a hundred a level: wide folders make every commit large. */

export function padded(number: number): string {
  return String(number).padStart(6, "0");
}

/** 123456 is filed under `12/34`. */
export function numberShards(number: number): string {
  const digits = padded(number);
  return `${digits.slice(0, -4)}/${digits.slice(-4, -2)}`;
}

export function numberedPath(folder: string, number: number, extension: string): string {
  return `${folder}/${numberShards(number)}/${padded(number)}.${extension}`;
}

export function hashShards(hash: string, levels: 1 | 2): string {
  return levels === 1 ? hash.slice(0, 2) : `${hash.slice(0, 2)}/${hash.slice(2, 4)}`;
}
