// The files that the WebAssembly build adds to the package, as far as the package uses them.

declare module "#cli";

declare module "#serial" {
  export { default } from "#threaded";
}

declare module "#threaded" {
  export interface Engine {
    FS: {
      filesystems: { MEMFS: unknown };
      mkdirTree(path: string): void;
      mount(type: unknown, options: object, path: string): void;
      unmount(path: string): void;
      writeFile(path: string, content: Uint8Array): void;
    };
    describe(): string;
    score(request: string, progress: (done: number, total: number) => void): unknown;
    scoreArrays(request: string, next: () => unknown): unknown;
  }

  export default function create(settings: { threads: number }): Promise<Engine>;
}
