/** The names that each service gives to its own folder, on macOS, Windows and Linux. */
const SERVICES: [string, RegExp][] = [
  [
    "Google Drive",
    /^(Google ?Drive( File Stream)?|google-drive|gdrive|My Drive|Shared drives)$|^(GoogleDrive-.+@.+|google-drive:host=.+|My Drive \(.+\))$/i,
  ],
  ["Dropbox", /^(Dropbox|Dropbox \(.+\))$/i],
  ["iCloud", /^(iCloud ?Drive|com~apple~CloudDocs)$/i],
  ["OneDrive", /^(OneDrive|OneDrive - .+)$/i],
];

/** On macOS every such service keeps its folders under one of these, whatever the account is called. */
const MAC_CLOUD = /\/Library\/(?:CloudStorage\/(GoogleDrive|[^/-]+)|(Mobile Documents)(?:\/|$))/;

/** The service that syncs a folder, going by its real path. Null when there is none. */
export function syncingService(realPath: string): string | null {
  const path = realPath.replaceAll("\\", "/");
  const [, provider, iCloud] = MAC_CLOUD.exec(path) ?? [];
  if (iCloud) return "iCloud";
  const names = [...(provider ? [provider] : []), ...path.split("/")];
  return SERVICES.find(([, pattern]) => names.some((name) => pattern.test(name)))?.[0] ?? provider ?? null;
}
