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

export class BlockReader {
  readonly #reader = new FileReaderSync();
  readonly #fetched = new Map<Blob, Uint8Array>();
  /** Oldest first. */
  readonly #blocks = new Map<string, Uint8Array>();
  #keptBytes = 0;

  /**
   * Fetches as many whole files as fit a fixed budget. Here the round trips overlap, which they
   * cannot once the core runs. A file that fails is left for `read` to report.
   */
  async fetchAhead(files: Blob[]): Promise<void> {
    let room = FETCHED_BYTES;
    const waiting = files.values();
    const fetchInTurn = async () => {
      for (const file of waiting) {
        if (file.size > room) continue;
        room -= file.size;
        this.#fetched.set(file, new Uint8Array(await file.arrayBuffer()));
      }
    };
    await Promise.allSettled(Array.from({ length: FETCHES_AT_ONCE }, fetchInTurn));
  }

  hasFetched(file: Blob): boolean {
    return this.#fetched.has(file);
  }

  /** Up to `length` bytes. Fewer, where a block or the file ends. */
  read({ id, contents }: FileNode, position: number, length: number): Uint8Array {
    if (position >= contents.size) return new Uint8Array();
    const whole = this.#fetched.get(contents);
    if (whole) return whole.subarray(position, position + length);
    const start = position - (position % BLOCK_BYTES);
    const key = `${id} ${start}`;
    const block =
      this.#blocks.get(key) ?? this.#keep(key, contents.slice(start, start + BLOCK_BYTES));
    return block.subarray(position - start, position - start + length);
  }

  #keep(key: string, part: Blob): Uint8Array {
    const block = new Uint8Array(this.#reader.readAsArrayBuffer(part));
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
