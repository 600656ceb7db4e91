// Linked into programs for Node: Emscripten's getenv() does not see the process's variables.
Module.preRun = () => Object.assign(ENV, process.env);
