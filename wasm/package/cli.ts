#!/usr/bin/env node
// The command line. WebAssembly cannot ask where its program lies, so it is told.
import { fileURLToPath } from "node:url";

process.env.VOXTALLY_RESOURCES ??= fileURLToPath(new URL("../share/voxtally", import.meta.url));
await import("#cli");
