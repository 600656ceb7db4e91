// Included before each source of libjpeg-turbo. It leaves out what decoding with the default
// settings never reaches, since the library has no switches for that.
#define JPEG_INTERNALS
#include "jinclude.h"
#include "jpeglib.h"

#undef DCT_FLOAT_SUPPORTED
#undef DCT_IFAST_SUPPORTED
#undef QUANT_1PASS_SUPPORTED
#undef QUANT_2PASS_SUPPORTED
#undef UPSAMPLE_MERGING_SUPPORTED
