import { defineConfig } from "vite";
import { offline } from "./offline_plugin.ts";

export default defineConfig({
  // Relative addresses let the same files work on any host and under any sub-path.
  base: "./",
  plugins: [offline()],
  build: {
    outDir: "../build/site-app",
    emptyOutDir: true,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      output: {
        // Some hosts do not know that .mjs is JavaScript.
        assetFileNames: ({ names }) =>
          `assets/[name]-[hash]${names[0]?.endsWith(".mjs") ? ".js" : "[extname]"}`,
      },
    },
  },
  worker: { format: "es" },
});
