// Emscripten's flock() locks nothing. This one holds until the program ends.
#include <emscripten.h>

extern "C" int flock(int descriptor, int /*operation*/) {
  MAIN_THREAD_EM_ASM({ Module.lockUntilExit(FS.getStream($0).path); }, descriptor);
  return 0;
}
