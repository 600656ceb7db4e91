// A benchmark's public files: downloaded once, checked against their hashes, and kept.

import type { ServedFile } from "#formats";
import type { MountedFile } from "../../engine/protocol";

const PARALLEL_DOWNLOADS = 6;

const downloads = new Map<string, Promise<Blob>>();

/** Undefined over plain HTTP, or where the browser's settings forbid storage. */
function openCache(benchmark: string): Promise<Cache | undefined> {
  const name = `${new URL(".", location.href)} files ${benchmark}`;
  return Promise.resolve(globalThis.caches?.open(name)).catch(() => undefined);
}

async function download({ path, url, sha256 }: ServedFile): Promise<Response> {
  const digest = sha256.replace(/../g, (byte) => String.fromCharCode(Number.parseInt(byte, 16)));
  const response = await fetch(url, { integrity: `sha256-${btoa(digest)}` }).catch(() => undefined);
  if (response?.ok) return response;
  // A wrong hash and a network error fail alike, so a second request tells them apart.
  const served = await fetch(url, { method: "HEAD" }).catch(() => undefined);
  throw new Error(
    served?.ok
      ? `${path} does not match its published hash, so it was not used. Tell the maintainer.`
      : `${path} could not be downloaded. Check the network, and reload the page.`,
  );
}

async function load(file: ServedFile, cache: Cache | undefined): Promise<Blob> {
  const kept = await cache?.match(file.url);
  if (kept) return kept.blob();
  const response = await download(file);
  // If the disk is full, the file is used without being cached.
  await cache?.put(file.url, response.clone()).catch(() => {});
  return response.blob();
}

export async function fetchFiles(
  benchmark: string,
  files: ServedFile[],
  onBytes?: (bytes: number) => void,
): Promise<MountedFile[]> {
  const cache = await openCache(benchmark);
  const fetched: MountedFile[] = [];
  const waiting = files.entries();
  let bytes = 0;
  async function work() {
    for (const [index, file] of waiting) {
      const blob = downloads.get(file.url) ?? load(file, cache);
      downloads.set(file.url, blob);
      blob.catch(() => downloads.delete(file.url));
      fetched[index] = { path: file.path, blob: await blob };
      bytes += file.size;
      onBytes?.(bytes);
    }
  }
  await Promise.all(Array.from({ length: PARALLEL_DOWNLOADS }, work));
  return fetched;
}

/** Forgets the files of a benchmark's earlier releases. */
export async function keepOnly(benchmark: string, files: ServedFile[]): Promise<void> {
  const cache = await openCache(benchmark);
  const current = new Set(files.map(({ url }) => new URL(url, location.href).href));
  for (const request of (await cache?.keys()) ?? []) {
    if (!current.has(request.url)) await cache?.delete(request);
  }
}

export function totalBytes(files: ServedFile[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}
