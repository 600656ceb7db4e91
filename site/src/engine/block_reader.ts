// Reads for WORKERFS. Each read of a file is a round trip to the browser's main process, and the
// core makes many small ones, for headers, zip entries and hashes. So recent blocks are kept.

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

export interface FileNode {
  id: number;
  contents: Blob;
}

const BLOCK_BYTES = 1 << 20;
const KEPT_BYTES = 16 << 20;
const FETCHED_BYTES = 64 << 20;
const FETCHES_AT_ONCE = 8;

/** The checksums of the blocks that earlier reads gave, by where they start. */
const checksums = new WeakMap<Blob, Map<number, number>>();

/** FNV-1a. */
function checksumOf(bytes: Uint8Array): number {
  let sum = 0x811c9dc5;
  for (let at = 0; at < bytes.length; at++) sum = Math.imul(sum ^ (bytes[at] ?? 0), 0x01000193);
  return sum;
}

/**
 * Chromium refuses to read a file that has changed, but Firefox gives the new bytes. A table that
 * was parsed for the plan would then be scored as it was, and hashed as it is.
 */
function requireUnchanged(file: Blob, start: number, block: Uint8Array): void {
  const seen = checksums.get(file) ?? new Map<number, number>();
  const sum = checksumOf(block);
  if ((seen.get(start) ?? sum) !== sum) throw new Error("The file has changed.");
  checksums.set(file, seen.set(start, sum));
}

export class BlockReader {
  readonly #reader = new FileReaderSync();
  readonly #fetched = new Map<Blob, Uint8Array>();
  /** Oldest first. */
  readonly #blocks = new Map<string, Uint8Array>();
  #keptBytes = 0;

  /**
   * Fetches as many whole files as fit a fixed budget. These round trips overlap, whereas the
   * core's reads go one at a time. A file that fails is left for `read` to report.
   */
  async fetchAhead(files: Blob[]): Promise<void> {
    let room = FETCHED_BYTES;
    const waiting = files.values();
    const fetchInTurn = async () => {
      for (const file of waiting) {
        if (file.size > room) continue;
        room -= file.size;
        const bytes = new Uint8Array(await file.arrayBuffer());
        for (const start of checksums.get(file)?.keys() ?? []) {
          requireUnchanged(file, start, bytes.subarray(start, start + BLOCK_BYTES));
        }
        this.#fetched.set(file, bytes);
      }
    };
    await Promise.allSettled(Array.from({ length: FETCHES_AT_ONCE }, fetchInTurn));
  }

  /** Up to `length` bytes. Fewer, where a block or the file ends. */
  read({ id, contents }: FileNode, position: number, length: number): Uint8Array {
    if (position >= contents.size) return new Uint8Array();
    const whole = this.#fetched.get(contents);
    if (whole) return whole.subarray(position, position + length);
    const start = position - (position % BLOCK_BYTES);
    const key = `${id} ${start}`;
    const block = this.#blocks.get(key) ?? this.#keep(key, contents, start);
    return block.subarray(position - start, position - start + length);
  }

  #keep(key: string, file: Blob, start: number): Uint8Array {
    const part = file.slice(start, start + BLOCK_BYTES);
    const block = new Uint8Array(this.#reader.readAsArrayBuffer(part));
    requireUnchanged(file, start, block);
    for (const [oldKey, old] of this.#blocks) {
      if (this.#keptBytes + block.length <= KEPT_BYTES) break;
      this.#blocks.delete(oldKey);
      this.#keptBytes -= old.length;
    }
    this.#blocks.set(key, block);
    this.#keptBytes += block.length;
    return block;
  }
}
