// Adds two files to the built site: the service worker, and the scorer as one HTML file.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { build, type Plugin, type Rolldown } from "vite";

const SITE = import.meta.dirname;

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("base64");
}

/** An entry and all that it imports as one classic script, with fonts and images inside. */
async function bundle(entry: string, define: Record<string, string> = {}) {
  const [{ output }] = (await build({
    configFile: false,
    root: SITE,
    logLevel: "warn",
    define,
    build: {
      write: false,
      lib: { entry: resolve(SITE, entry), formats: ["iife"], name: "voxtally", cssFileName: "all" },
    },
  })) as [Rolldown.RolldownOutput];
  const style = output.find(({ fileName }) => fileName.endsWith(".css"));
  return { script: output[0].code, style: style?.type === "asset" ? String(style.source) : "" };
}

/** Text in which the HTML parser finds neither the end of a script nor the start of a comment. */
function inline(script: string): string {
  return script.replace(/<(?=\/script|!--)/gi, "\\x3C");
}

async function singleFile(): Promise<string> {
  const module = await readFile(resolve(SITE, "../build/wasm/voxtally-single.js"), "utf8");
  const worker = await bundle("src/engine/worker.ts");
  const page = await bundle("src/offline/single_file.tsx");
  const script = inline(page.script);
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${sha256(script)}' 'wasm-unsafe-eval'`,
    `style-src 'sha256-${sha256(page.style)}'`,
    "worker-src blob:",
    "img-src data:",
    "font-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>voxtally</title>
<style>${page.style}</style>
<script id="engine" type="text/plain">${inline(`${module}\n;${worker.script}`)}</script>
<script type="module">${script}</script>
</head>
<body></body>
</html>
`;
}

export function offline(): Plugin {
  return {
    name: "voxtally-offline",
    apply: "build",
    enforce: "post",
    async generateBundle(_, output) {
      const files = Object.keys(output).filter((name) => name.startsWith("assets/"));
      const index = output["index.html"];
      const id = sha256(`${files.sort()}${index?.type === "asset" && index.source}`);
      const worker = await bundle("service-worker/main.ts", {
        RELEASE: JSON.stringify({ id, files }),
      });
      this.emitFile({ type: "asset", fileName: "sw.js", source: worker.script });
      this.emitFile({
        type: "asset",
        fileName: "voxtally-offline.html",
        source: await singleFile(),
      });
    },
  };
}
