// Linked into programs for Node: Emscripten's getenv() does not see the process's variables.
Module.preRun = () => Object.assign(ENV, process.env);

// Emscripten takes the standard streams for terminals, which would put progress bars into logs.
Module.onRuntimeInitialized = () => {
  for (const descriptor of [0, 1, 2]) {
    FS.getStream(descriptor).tty = require("node:tty").isatty(descriptor);
  }
};

// Emscripten ends a program by throwing. After a run on threads, now and then nothing catches that,
// and Node would turn a success into status 1. By now all output has been written.
Module.onExit = (status) => process.exit(status);
