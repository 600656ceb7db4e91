// Runs the WebAssembly module off the page's thread, on files that it reads in place.
import type { Answer, Call, CallName, Reply, Start } from "./protocol";

type OnProgress = (done: number, total: number, caseId: string) => void;
type Binding = (request: string, onProgress?: OnProgress) => string | Answer<CallName>;

interface Module extends Record<CallName, Binding> {
  HEAPU8: Uint8Array;
  WORKERFS: { stream_ops: { read(...parts: unknown[]): number } };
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

function reply(message: Reply, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

/**
 * A file that changed after it was chosen can no longer be read. WORKERFS lets the browser's
 * exception through, which would leave the thread that asked waiting for ever.
 */
function reportFailedReads({ FS, WORKERFS: { stream_ops } }: Module): void {
  const { read } = stream_ops;
  stream_ops.read = (...parts) => {
    try {
      return read(...parts);
    } catch {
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
  reportFailedReads(module);
  module.FS.mkdir(FOLDER);
  return module;
}

function run(module: Module, { name, request, files }: Call): Answer<CallName> {
  const blobs = files.map(({ path, blob }) => ({ name: path, data: blob }));
  module.FS.mount(module.WORKERFS, { blobs }, FOLDER);
  module.FS.chdir(FOLDER);
  const answer = module[name](JSON.stringify(request), (done, total, caseId) => {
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
    const answer = run(await loading, data);
    reply({ type: "answer", answer }, "values" in answer ? [answer.values.buffer] : []);
  } catch (error) {
    reply({ type: "crash", message: String(error) });
  }
});
