/* Loops that were written after the rules, to see how general those are. Change no rule for one of them. */
#include "kernel.h"

LOOP(screen, u8, u8, o[i] = 255 - ((255 - a[i]) * (255 - b[i]) >> 8))
LOOP(unsharp, u8, u8, o[i] = CLAMP(a[i] + ((a[i] - b[i]) >> 1), 0, 255))
LOOP(studio_range, u8, u8, o[i] = 16 + ((a[i] * 220 + 128) >> 8))
LOOP(residual, u8, s16, o[i] = CLAMP(((a[i] + 32) >> 6) + (b[i] & 255), 0, 255))
LOOP(bipredict, u8, s16, o[i] = CLAMP((a[i] + b[i] + 64) >> 7, 0, 255))
LOOP(ten_to_eight, u8, u16, o[i] = MIN((a[i] + 2) >> 2, 255))
LOOP(chroma, u8, u32,
     o[i] = ((112 * (int)(a[i] & 255) - 74 * (int)(a[i] >> 8 & 255) - 38 * (int)(a[i] >> 16 & 255) + 128) >>
             8) +
            128)
LOOP(motion_mask, u8, u8, o[i] = ABS(a[i] - b[i]) > 20 ? 255 : 0)
LOOP(gradient, u8, s16, o[i] = MIN((ABS(a[i]) + ABS(b[i])) >> 3, 255))
LOOP(upsample_row, u8, u8, o[i] = (5 * a[i] + 3 * b[i] + 4) >> 3)
LOOP(crossfade, s16, s16, o[i] = (a[i] * 24576 + b[i] * 8192) >> 15)
LOOP(side_channel, s16, s16, o[i] = (a[i] - b[i]) >> 1)
LOOP(limiter, s16, s32, o[i] = CLAMP(a[i] >> 9, -30000, 30000))
LOOP(pcm_to_bytes, u8, s16, o[i] = (a[i] >> 8) + 128)
LOOP(magnitude, u16, s16, int x = ABS(a[i]); int y = ABS(b[i]); o[i] = MAX(x, y) + (MIN(x, y) >> 1))
LOOP(leaky_relu, s8, s8, o[i] = a[i] < 0 ? a[i] >> 3 : a[i])
LOOP(quantised_product, s8, s8, o[i] = CLAMP((a[i] * b[i] + 64) >> 7, -128, 127))
LOOP(zero_point, s16, u8, o[i] = (a[i] - 131) * 19)
LOOP(bias_and_narrow, u8, s32, o[i] = CLAMP((((a[i] >> 12) + (b[i] >> 12)) >> 10) + 7, 0, 255))
LOOP(argb1555, u16, u16, o[i] = 0x8000 | (a[i] >> 1 & 0x7fe0) | (a[i] & 31))
