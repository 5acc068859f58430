import type { Repository } from "./repository.ts";

const BYTES_PER_WRITE = 8 * 1024 * 1024;

/** Stores many blobs with few processes, and without holding them all in memory. */
export class BlobWriter {
  private readonly repository: Repository;
  private contents: Buffer[] = [];
  private bytes = 0;

  constructor(repository: Repository) {
    this.repository = repository;
  }

  async write(content: Buffer): Promise<void> {
    this.contents.push(content);
    this.bytes += content.length;
    if (this.bytes >= BYTES_PER_WRITE) await this.flush();
  }

  async flush(): Promise<void> {
    const { contents } = this;
    [this.contents, this.bytes] = [[], 0];
    if (contents.length > 0) await this.repository.writeBlobs(contents);
  }
}
