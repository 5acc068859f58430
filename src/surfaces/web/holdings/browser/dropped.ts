/** A file, with its path from the folder that was dropped. */
export type Named = [file: File, path: string];

/** It must be called while the drop is being handled, for the items are gone afterwards. */
export async function filesDropped({ items }: DataTransfer): Promise<Named[]> {
  const found = [...items].map((item): Named[] | Promise<Named[]> => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesAt(entry) : file ? [[file, file.name]] : [];
  });
  return (await Promise.all(found)).flat();
}

/** A folder gives its entries a batch at a time. A hidden one may be huge, and is not entered. */
async function filesAt(entry: FileSystemEntry): Promise<Named[]> {
  const path = entry.fullPath.slice(1);
  const unread = (): Error =>
    new Error(`${path} cannot be opened, so nothing was added. Check that you may read it.`);
  if (entry.isFile)
    return new Promise((resolve, reject) =>
      (entry as FileSystemFileEntry).file(
        (file) => resolve([[file, path]]),
        () => reject(unread()),
      ),
    );
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: Named[][] = [];
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, () => reject(unread())),
    );
    if (entries.length === 0) return files.flat();
    for (const inner of entries) if (!inner.name.startsWith(".")) files.push(await filesAt(inner));
  }
}
