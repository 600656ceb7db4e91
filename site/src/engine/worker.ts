// Runs the WebAssembly module off the page's thread, on files that it reads in place.
import { BlockReader, type FileNode } from "./block_reader";
import type { Answer, Call, CallName, Reply, Start } from "./protocol";

type OnProgress = (done: number, total: number, caseId: string) => void;
type Binding = (request: string, onProgress?: OnProgress) => string | Answer<CallName>;
type Read = (
  stream: { node: FileNode },
  heap: Int8Array,
  offset: number,
  length: number,
  position: number,
) => number;

interface Module extends Record<CallName, Binding> {
  HEAPU8: Uint8Array;
  WORKERFS: { stream_ops: { read: Read } };
  FS: {
    ErrnoError: new (code: number) => Error;
    mkdir(path: string): void;
    chdir(path: string): void;
    mount(type: unknown, options: object, path: string): void;
    unmount(path: string): void;
  };
}

/** Defined ahead of this script in the offline file. */
declare const createVoxtally: (options: object) => Promise<Module>;

const FOLDER = "/files";
const EIO = 29;
const READS_ALL_FILES: CallName[] = ["score", "pair"];
const MOST_PRELOADED_BYTES = 8 << 20;

function reply(message: Reply, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

function blockRead({ FS }: Module, reader: BlockReader): Read {
  return ({ node }, heap, offset, length, position) => {
    try {
      const bytes = reader.read(node, position, length);
      heap.set(bytes, offset);
      return bytes.length;
    } catch {
      // The file has changed since it was chosen. Any other exception would leave the thread that
      // asked waiting for ever.
      throw new FS.ErrnoError(EIO);
    }
  };
}

async function load({ threads, addresses }: Start): Promise<Module> {
  const create: typeof createVoxtally = addresses
    ? (await import(/* @vite-ignore */ addresses.script)).default
    : createVoxtally;
  const module = await create({
    threads,
    mainScriptUrlOrBlob: addresses?.script,
    locateFile: () => addresses?.wasm,
  });
  module.FS.mkdir(FOLDER);
  return module;
}

/** Few enough bytes to copy into the module, where its threads read them without this worker. */
function canPreload(files: Blob[], reader: BlockReader): boolean {
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  return bytes <= MOST_PRELOADED_BYTES && files.every((file) => reader.hasFetched(file));
}

async function run(module: Module, { name, request, files }: Call): Promise<Answer<CallName>> {
  const reader = new BlockReader();
  const contents = files.map(({ blob }) => blob);
  if (READS_ALL_FILES.includes(name)) await reader.fetchAhead(contents);
  const preload = canPreload(contents, reader);
  const blobs = files.map(({ path, blob }) => ({ name: path, data: blob }));
  module.WORKERFS.stream_ops.read = blockRead(module, reader);
  module.FS.mount(module.WORKERFS, { blobs }, FOLDER);
  module.FS.chdir(FOLDER);
  const answer = module[name](JSON.stringify({ ...request, preload }), (done, total, caseId) => {
    const memoryBytes = module.HEAPU8.length;
    reply({ type: "progress", progress: { done, total, caseId, memoryBytes } });
  });
  module.FS.chdir("/");
  module.FS.unmount(FOLDER);
  return typeof answer === "string" ? { problems: [], ...JSON.parse(answer) } : answer;
}

let loading: Promise<Module> | undefined;

addEventListener("message", async ({ data }: MessageEvent<Start & Call>) => {
  loading ??= load(data);
  try {
    const answer = await run(await loading, data);
    reply({ type: "answer", answer }, "values" in answer ? [answer.values.buffer] : []);
  } catch (error) {
    reply({ type: "crash", message: String(error) });
  }
});
