import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the same files work on any host and under any sub-path.
  base: "./",
  build: {
    outDir: "../build/site-app",
    emptyOutDir: true,
    modulePreload: { polyfill: false },
  },
  worker: { format: "es" },
});
