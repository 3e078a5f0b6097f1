// Compresses with LZMA's fast and normal modes, and expands again.

#include "lzma.h"
#include "workload.h"

static uint8_t text[100000], packed[sizeof text], unpacked[sizeof text + 1];

static size_t convert(lzma_stream *stream, const uint8_t *from, size_t size, uint8_t *to, size_t room) {
  stream->next_in = from;
  stream->avail_in = size;
  stream->next_out = to;
  stream->avail_out = room;
  CHECK(lzma_code(stream, LZMA_FINISH) == LZMA_STREAM_END);
  return stream->total_out;
}

int main(void) {
  fill_compressible(text, sizeof text);
  for (int preset = 1; preset <= 6; preset += 5) {
    lzma_stream stream = LZMA_STREAM_INIT;
    lzma_options_lzma options;
    CHECK(!lzma_lzma_preset(&options, preset));
    options.dict_size = 1 << 16;
    CHECK(lzma_alone_encoder(&stream, &options) == LZMA_OK);
    size_t size = convert(&stream, text, sizeof text, packed, sizeof packed);
    CHECK(lzma_alone_decoder(&stream, UINT64_MAX) == LZMA_OK);
    CHECK(convert(&stream, packed, size, unpacked, sizeof unpacked) == sizeof text);
    CHECK(!memcmp(text, unpacked, sizeof text));
    lzma_end(&stream);
    print_digest("packed", packed, size);
  }
}
