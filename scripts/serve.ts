// A plain static server for this machine only. Like GitHub Pages, it adds no special headers.
//
//   node scripts/serve.ts FOLDER [PORT] [SUB-PATH]
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, normalize } from "node:path";
import { pipeline } from "node:stream/promises";

const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

export interface Site {
  url: string;
  close: () => void;
}

async function send(folder: string, base: string, url: string, response: ServerResponse) {
  const path = normalize(decodeURIComponent(new URL(url, "http://localhost").pathname));
  const file = join(folder, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
  const found = await stat(file);
  if (!path.startsWith(base) || !found.isFile()) throw new Error(`${path} is not in the site`);
  response.writeHead(200, {
    "Content-Type": TYPES[extname(file)] ?? "application/octet-stream",
    "Content-Length": found.size,
  });
  await pipeline(createReadStream(file), response);
}

/** Serves `folder` under `base`, which starts and ends with a slash. Port 0 takes a free one. */
export async function serve(folder: string, port = 0, base = "/"): Promise<Site> {
  const server = createServer((request, response) => {
    send(folder, base, request.url ?? "/", response).catch(() => {
      if (!response.headersSent) response.writeHead(404).end("Not found\n");
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`,
    close: () => server.close().closeAllConnections(),
  };
}

if (import.meta.main) {
  const [folder = "build/site", port = "8000", base = "/"] = process.argv.slice(2);
  const { url } = await serve(folder, Number(port), base);
  console.log(`Serving ${folder} at ${url} (Ctrl+C stops it)`);
}
