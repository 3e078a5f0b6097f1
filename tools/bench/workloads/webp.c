// Runs the decoder's pixel routines on noise: prediction, transforms, filters and colour conversion.

#include "src/dsp/dsp.h"
#include "src/dsp/lossless.h"
#include "workload.h"

enum { WIDTH = 4096, BLOCKS = 400 };

static uint32_t above[WIDTH + 2], pixels[WIDTH], row[2 * WIDTH + 1];
static uint8_t luma[2][WIDTH], chroma[4][WIDTH / 2];

static void lossy(void) {
  static uint8_t area[32 * BPS];
  uint8_t *block = area + 8 * BPS + 8;
  int16_t coefficients[32];
  fill_random(area, sizeof area);
  for (int number = 0; number < BLOCKS; number++) {
    for (int at = 0; at < 32; at++)
      coefficients[at] = (int)(random_word() % 128) - 64;
    VP8PredLuma16[number % 7](block);
    VP8PredChroma8[number % 5](block + 8 * BPS);
    VP8PredLuma4[number % 10](block + 4);
    VP8Transform(coefficients, block, 1);
    VP8TransformAC3(coefficients, block + 4 * BPS);
    VP8SimpleVFilter16i(block, BPS, 40);
    VP8HFilter16(block, BPS, 60, 20, 2);
    VP8VFilter16i(block, BPS, 60, 20, 2);
    if (number % 20 == 19)
      print_digest("blocks", area, sizeof area);
  }
}

static void lossless(void) {
  fill_random(above, sizeof above);
  fill_random(pixels, sizeof pixels);
  for (int mode = 0; mode < 14; mode++) {
    VP8LMultipliers multipliers = {random_word(), random_word(), random_word()};
    VP8LPredictorsAdd[mode](pixels, above + 1, WIDTH, row + 1);
    VP8LTransformColorInverse(&multipliers, row + 1, WIDTH, pixels);
    VP8LAddGreenToBlueAndRed(pixels, WIDTH, pixels);
  }
  print_digest("pixels", pixels, sizeof pixels);
}

static void colours(void) {
  uint8_t *top = (uint8_t *)row, *bottom = (uint8_t *)(row + WIDTH);
  fill_random(luma, sizeof luma);
  fill_random(chroma, sizeof chroma);
  for (int mode = MODE_RGB; mode <= MODE_rgbA_4444; mode++) {
    WebPUpsamplers[mode](luma[0], luma[1], chroma[0], chroma[1], chroma[2], chroma[3], top, bottom, WIDTH);
    print_digest("upsampled", row, sizeof row);
    WebPSamplers[mode](luma[0], chroma[0], chroma[1], top, WIDTH);
    VP8LConvertFromBGRA(pixels, WIDTH, mode, bottom);
    print_digest("converted", row, sizeof row);
  }
}

int main(void) {
  VP8DspInit();
  VP8LDspInit();
  WebPInitAlphaProcessing();
  WebPInitSamplers();
  WebPInitUpsamplers();
  lossy();
  lossless();
  colours();
}
