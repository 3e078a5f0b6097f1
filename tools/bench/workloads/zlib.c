// Compresses at three levels, and expands again.

#include "zlib.h"
#include "workload.h"

static uint8_t text[200000], packed[sizeof text], unpacked[sizeof text];

int main(void) {
  fill_compressible(text, sizeof text);
  for (int level = 1; level <= 9; level += 4) {
    uLongf packed_size = sizeof packed, size = sizeof unpacked;
    CHECK(compress2(packed, &packed_size, text, sizeof text, level) == Z_OK);
    CHECK(uncompress(unpacked, &size, packed, packed_size) == Z_OK);
    CHECK(size == sizeof text && !memcmp(text, unpacked, size));
    print_digest("packed", packed, packed_size);
  }
  printf("crc %lx\n", crc32(0, text, sizeof text));
}
