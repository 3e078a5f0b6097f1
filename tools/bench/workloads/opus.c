// Encodes and decodes stereo sound with CELT at rising bit rates, losing some frames.

#include "celt.h"
#include "workload.h"

enum { RATE = 48000, CHANNELS = 2, FRAME = 960, FRAMES = 30 };

int main(void) {
  CELTEncoder *encoder = malloc(celt_encoder_get_size(CHANNELS));
  CELTDecoder *decoder = malloc(celt_decoder_get_size(CHANNELS));
  CHECK(!celt_encoder_init(encoder, RATE, CHANNELS, 0) && !celt_decoder_init(decoder, RATE, CHANNELS));
  for (int frame = 0; frame < FRAMES; frame++) {
    int16_t sound[FRAME * CHANNELS];
    uint8_t packed[400];
    for (int at = 0; at < FRAME * CHANNELS; at++)
      sound[at] = at * (at & 1 ? 150 : 90 + frame) % 16000 - 8000 + (int)(random_word() % 500);
    int size = celt_encode_with_ec(encoder, sound, FRAME, packed, 40 + 10 * frame, NULL);
    CHECK(size > 0);
    CHECK(celt_decode_with_ec(decoder, frame % 10 == 9 ? NULL : packed, size, sound, FRAME, NULL, 0) ==
          FRAME);
    print_digest("packed", packed, size);
    print_digest("sound", sound, sizeof sound);
  }
}
