// The site's imports leave out ".ts", as its bundler allows and Node does not.
import { registerHooks } from "node:module";

registerHooks({
  resolve: (name, context, next) => next(name.replace(/^\.{1,2}\/(.*\/)?\w+$/, "$&.ts"), context),
});
