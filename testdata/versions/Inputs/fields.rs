//! Prints a digest of some functions that move bits and run loops. It gets `printf` from C.

#![cfg_attr(target_arch = "hexagon", no_std)]
#![no_main]

use core::ffi::{c_char, c_int};
use core::hint::black_box;

unsafe extern "C" {
    fn printf(format: *const c_char, ...) -> c_int;
}

#[unsafe(no_mangle)]
#[inline(never)]
pub fn set_channels(pixel: u32, channels: u32) -> u32 {
    let (green, alpha) = (channels >> 8 & 63, channels >> 28);
    pixel & !0x0f00_07e0 | green << 5 | alpha << 24
}

#[unsafe(no_mangle)]
#[inline(never)]
pub fn filter(samples: &[i16], gain: i16) -> u32 {
    let scaled = samples.iter().map(|&sample| (i32::from(sample) * i32::from(gain)) >> 15);
    scaled.fold(0, |sum, value| sum.rotate_left(3) ^ u32::from(value.clamp(-32768, 32767) as u16))
}

#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    let (mut state, mut samples) = (black_box(0x2545_f491_u32), [0; 40]);
    for round in 0..200 {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        samples[round % 40] = (state >> 12) as i16;
        let results = [set_channels(state, state.rotate_left(11)), filter(&samples[..round % 41], (state >> 16) as i16)];
        unsafe { printf(c"%x %x\n".as_ptr(), results[0], results[1]) };
    }
    0
}

#[cfg(target_arch = "hexagon")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
