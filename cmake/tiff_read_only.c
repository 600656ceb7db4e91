// libtiff calls these only on a file that is open for writing. Stubs keep its writer out.
#include "tiffiop.h"

int TIFFFlush(TIFF* tiff) { return 0; }
int TIFFFlushData1(TIFF* tiff) { return 0; }
int TIFFSetupStrips(TIFF* tiff) { return 0; }
