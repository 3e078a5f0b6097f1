//! LLVM 22's facts about AMDGPU. `make opcode-table` writes this file: do not edit it.

use crate::target::rows::{class, has, opcode, part, reg};
use crate::target::{ClassInfo, OpcodeFlags, OpcodeInfo, OperandInfo, Role, SubRegInfo};

#[rustfmt::skip]
pub(super) static CLASSES: &[ClassInfo] = &[
    class("scc_class", 1, &[0x1], &[]),
    class("vreg_1", 1, &[0xffffffffffffffff, 0x7fffffffffffffff], &[has(0, 1), has(1, 1), has(2, 1), has(3, 1), has(4, 1), has(5, 1), has(6, 1), has(7, 1), has(8, 1), has(9, 1), has(10, 1), has(11, 1), has(12, 1), has(13, 1), has(14, 1), has(15, 1), has(16, 1), has(17, 1), has(18, 1), has(19, 1), has(20, 1), has(21, 1), has(22, 1), has(23, 1), has(24, 1), has(25, 1), has(26, 1), has(27, 1), has(28, 1), has(29, 1), has(30, 1), has(31, 1), has(32, 1), has(33, 1), has(34, 1), has(35, 1), has(36, 1), has(37, 1), has(38, 1), has(39, 1), has(40, 1), has(41, 1), has(42, 1), has(43, 1), has(44, 1), has(45, 1), has(46, 1), has(47, 1), has(48, 1), has(49, 1)]),
    class("vs_16", 16, &[0x4], &[]),
    class("vgpr_16", 16, &[0xc], &[]),
    class("av_32", 32, &[0x10], &[]),
    class("vs_32", 32, &[0x20], &[]),
    class("vgpr_32", 32, &[0x70], &[has(0, 3), has(1, 3)]),
    class("agpr_32", 32, &[0x90], &[]),
    class("sreg_32", 32, &[0x124], &[]),
    class("sreg_32_xm0", 32, &[0x324], &[]),
    class("sreg_32_xexec", 32, &[0x524], &[]),
    class("sreg_32_xm0_xexec", 32, &[0xf24], &[]),
    class("sgpr_32", 32, &[0x1f24], &[]),
    class("av_64", 64, &[0x2000], &[has(2, 4), has(4, 4)]),
    class("vs_64", 64, &[0x4000], &[has(2, 5)]),
    class("vreg_64", 64, &[0xe000], &[has(0, 3), has(1, 3), has(2, 6), has(4, 6)]),
    class("av_64_align2", 64, &[0x12000], &[has(2, 4), has(4, 4)]),
    class("vs_64_align2", 64, &[0x24000], &[has(2, 5)]),
    class("vreg_64_align2", 64, &[0x7e000], &[has(0, 3), has(1, 3), has(2, 6), has(4, 6)]),
    class("areg_64", 64, &[0x82000], &[has(2, 7), has(4, 7)]),
    class("areg_64_align2", 64, &[0x192000], &[has(2, 7), has(4, 7)]),
    class("sreg_64", 64, &[0x224000], &[has(2, 9), has(4, 9)]),
    class("sreg_64_xexec", 64, &[0x624000], &[has(2, 11), has(4, 11)]),
    class("sreg_64_xexec_xnull", 64, &[0xe24000], &[has(2, 11), has(4, 11)]),
    class("sgpr_64", 64, &[0x1e24000], &[has(2, 12), has(4, 12)]),
    class("ccr_sgpr_64", 64, &[0x3e24000], &[has(2, 12), has(4, 12)]),
    class("gfx_ccr_sgpr_64", 64, &[0x5e24000], &[has(2, 12), has(4, 12)]),
    class("av_96", 96, &[0x8000000], &[has(2, 4), has(3, 13), has(4, 4), has(5, 4)]),
    class("vreg_96", 96, &[0x18000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 15), has(4, 6), has(5, 6)]),
    class("av_96_align2", 96, &[0x28000000], &[has(2, 4), has(3, 16), has(4, 4), has(5, 4)]),
    class("vreg_96_align2", 96, &[0x78000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 18), has(4, 6), has(5, 6)]),
    class("areg_96", 96, &[0x88000000], &[has(2, 7), has(3, 19), has(4, 7), has(5, 7)]),
    class("areg_96_align2", 96, &[0x1a8000000], &[has(2, 7), has(3, 20), has(4, 7), has(5, 7)]),
    class("sreg_96", 96, &[0x200000000], &[has(2, 11), has(3, 23), has(4, 11), has(5, 11)]),
    class("sgpr_96", 96, &[0x600000000], &[has(2, 12), has(3, 24), has(4, 12), has(5, 12)]),
    class("av_128", 128, &[0x800000000], &[has(2, 4), has(3, 13), has(4, 4), has(5, 4), has(6, 13), has(7, 4)]),
    class("vs_128", 128, &[0x1000000000], &[]),
    class("vreg_128", 128, &[0x3800000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 15), has(4, 6), has(5, 6), has(6, 15), has(7, 6)]),
    class("av_128_align2", 128, &[0x4800000000], &[has(2, 4), has(3, 16), has(4, 4), has(5, 4), has(6, 16), has(7, 4)]),
    class("vs_128_align2", 128, &[0x9000000000], &[]),
    class("vreg_128_align2", 128, &[0x1f800000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 18), has(4, 6), has(5, 6), has(6, 18), has(7, 6)]),
    class("areg_128", 128, &[0x20800000000], &[has(2, 7), has(3, 19), has(4, 7), has(5, 7), has(6, 19), has(7, 7)]),
    class("areg_128_align2", 128, &[0x64800000000], &[has(2, 7), has(3, 20), has(4, 7), has(5, 7), has(6, 20), has(7, 7)]),
    class("sreg_128", 128, &[0x89000000000], &[]),
    class("sreg_128_xnull", 128, &[0x189000000000], &[has(2, 11), has(3, 23), has(4, 11), has(5, 11), has(6, 23), has(7, 11)]),
    class("sgpr_128", 128, &[0x389000000000], &[has(2, 12), has(3, 24), has(4, 12), has(5, 12), has(6, 24), has(7, 12)]),
    class("av_160", 160, &[0x400000000000], &[has(2, 4), has(3, 13), has(4, 4), has(5, 4), has(6, 13), has(7, 4), has(8, 4)]),
    class("vreg_160", 160, &[0xc00000000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 15), has(4, 6), has(5, 6), has(6, 15), has(7, 6), has(8, 6)]),
    class("av_160_align2", 160, &[0x1400000000000], &[has(2, 4), has(3, 16), has(4, 4), has(5, 4), has(6, 16), has(7, 4), has(8, 4)]),
    class("vreg_160_align2", 160, &[0x3c00000000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 18), has(4, 6), has(5, 6), has(6, 18), has(7, 6), has(8, 6)]),
    class("areg_160", 160, &[0x4400000000000], &[has(2, 7), has(3, 19), has(4, 7), has(5, 7), has(6, 19), has(7, 7), has(8, 7)]),
    class("areg_160_align2", 160, &[0xd400000000000], &[has(2, 7), has(3, 20), has(4, 7), has(5, 7), has(6, 20), has(7, 7), has(8, 7)]),
    class("sreg_160", 160, &[0x10000000000000], &[has(2, 11), has(3, 23), has(4, 11), has(5, 11), has(6, 23), has(7, 11), has(8, 11)]),
    class("sgpr_160", 160, &[0x30000000000000], &[has(2, 12), has(3, 24), has(4, 12), has(5, 12), has(6, 24), has(7, 12), has(8, 12)]),
    class("av_192", 192, &[0x40000000000000], &[has(2, 4), has(3, 13), has(4, 4), has(5, 4), has(6, 13), has(7, 4), has(8, 4), has(9, 13), has(10, 4)]),
    class("vreg_192", 192, &[0xc0000000000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 15), has(4, 6), has(5, 6), has(6, 15), has(7, 6), has(8, 6), has(9, 15), has(10, 6)]),
    class("av_192_align2", 192, &[0x140000000000000], &[has(2, 4), has(3, 16), has(4, 4), has(5, 4), has(6, 16), has(7, 4), has(8, 4), has(9, 16), has(10, 4)]),
    class("vreg_192_align2", 192, &[0x3c0000000000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 18), has(4, 6), has(5, 6), has(6, 18), has(7, 6), has(8, 6), has(9, 18), has(10, 6)]),
    class("areg_192", 192, &[0x440000000000000], &[has(2, 7), has(3, 19), has(4, 7), has(5, 7), has(6, 19), has(7, 7), has(8, 7), has(9, 19), has(10, 7)]),
    class("areg_192_align2", 192, &[0xd40000000000000], &[has(2, 7), has(3, 20), has(4, 7), has(5, 7), has(6, 20), has(7, 7), has(8, 7), has(9, 20), has(10, 7)]),
    class("sreg_192", 192, &[0x1000000000000000], &[has(2, 11), has(3, 23), has(4, 11), has(5, 11), has(6, 23), has(7, 11), has(8, 11), has(9, 23), has(10, 11)]),
    class("sgpr_192", 192, &[0x3000000000000000], &[has(2, 12), has(3, 24), has(4, 12), has(5, 12), has(6, 24), has(7, 12), has(8, 12), has(9, 24), has(10, 12)]),
    class("av_224", 224, &[0x4000000000000000], &[has(2, 4), has(3, 13), has(4, 4), has(5, 4), has(6, 13), has(7, 4), has(8, 4), has(9, 13), has(10, 4), has(11, 4)]),
    class("vreg_224", 224, &[0xc000000000000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 15), has(4, 6), has(5, 6), has(6, 15), has(7, 6), has(8, 6), has(9, 15), has(10, 6), has(11, 6)]),
    class("av_224_align2", 224, &[0x4000000000000000, 0x1], &[has(2, 4), has(3, 16), has(4, 4), has(5, 4), has(6, 16), has(7, 4), has(8, 4), has(9, 16), has(10, 4), has(11, 4)]),
    class("vreg_224_align2", 224, &[0xc000000000000000, 0x3], &[has(0, 3), has(1, 3), has(2, 6), has(3, 18), has(4, 6), has(5, 6), has(6, 18), has(7, 6), has(8, 6), has(9, 18), has(10, 6), has(11, 6)]),
    class("areg_224", 224, &[0x4000000000000000, 0x4], &[has(2, 7), has(3, 19), has(4, 7), has(5, 7), has(6, 19), has(7, 7), has(8, 7), has(9, 19), has(10, 7), has(11, 7)]),
    class("areg_224_align2", 224, &[0x4000000000000000, 0xd], &[has(2, 7), has(3, 20), has(4, 7), has(5, 7), has(6, 20), has(7, 7), has(8, 7), has(9, 20), has(10, 7), has(11, 7)]),
    class("sreg_224", 224, &[0x0, 0x10], &[has(2, 11), has(3, 23), has(4, 11), has(5, 11), has(6, 23), has(7, 11), has(8, 11), has(9, 23), has(10, 11), has(11, 11)]),
    class("sgpr_224", 224, &[0x0, 0x30], &[has(2, 12), has(3, 24), has(4, 12), has(5, 12), has(6, 24), has(7, 12), has(8, 12), has(9, 24), has(10, 12), has(11, 12)]),
    class("av_256", 256, &[0x0, 0x40], &[has(2, 4), has(3, 13), has(4, 4), has(5, 4), has(6, 13), has(7, 4), has(8, 4), has(9, 13), has(10, 4), has(11, 4), has(12, 13), has(13, 4)]),
    class("vreg_256", 256, &[0x0, 0xc0], &[has(0, 3), has(1, 3), has(2, 6), has(3, 15), has(4, 6), has(5, 6), has(6, 15), has(7, 6), has(8, 6), has(9, 15), has(10, 6), has(11, 6), has(12, 15), has(13, 6)]),
    class("av_256_align2", 256, &[0x0, 0x140], &[has(2, 4), has(3, 16), has(4, 4), has(5, 4), has(6, 16), has(7, 4), has(8, 4), has(9, 16), has(10, 4), has(11, 4), has(12, 16), has(13, 4)]),
    class("vreg_256_align2", 256, &[0x0, 0x3c0], &[has(0, 3), has(1, 3), has(2, 6), has(3, 18), has(4, 6), has(5, 6), has(6, 18), has(7, 6), has(8, 6), has(9, 18), has(10, 6), has(11, 6), has(12, 18), has(13, 6)]),
    class("areg_256", 256, &[0x0, 0x440], &[has(2, 7), has(3, 19), has(4, 7), has(5, 7), has(6, 19), has(7, 7), has(8, 7), has(9, 19), has(10, 7), has(11, 7), has(12, 19), has(13, 7)]),
    class("areg_256_align2", 256, &[0x0, 0xd40], &[has(2, 7), has(3, 20), has(4, 7), has(5, 7), has(6, 20), has(7, 7), has(8, 7), has(9, 20), has(10, 7), has(11, 7), has(12, 20), has(13, 7)]),
    class("sreg_256", 256, &[0x0, 0x1000], &[]),
    class("sreg_256_xnull", 256, &[0x0, 0x3000], &[has(2, 11), has(3, 23), has(4, 11), has(5, 11), has(6, 23), has(7, 11), has(8, 11), has(9, 23), has(10, 11), has(11, 11), has(12, 23), has(13, 11)]),
    class("sgpr_256", 256, &[0x0, 0x7000], &[has(2, 12), has(3, 24), has(4, 12), has(5, 12), has(6, 24), has(7, 12), has(8, 12), has(9, 24), has(10, 12), has(11, 12), has(12, 24), has(13, 12)]),
    class("av_288", 288, &[0x0, 0x8000], &[has(2, 4), has(3, 13), has(4, 4), has(5, 4), has(6, 13), has(7, 4), has(8, 4), has(9, 13), has(10, 4), has(11, 4), has(12, 13), has(13, 4), has(14, 4)]),
    class("vreg_288", 288, &[0x0, 0x18000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 15), has(4, 6), has(5, 6), has(6, 15), has(7, 6), has(8, 6), has(9, 15), has(10, 6), has(11, 6), has(12, 15), has(13, 6), has(14, 6)]),
    class("av_288_align2", 288, &[0x0, 0x28000], &[has(2, 4), has(3, 16), has(4, 4), has(5, 4), has(6, 16), has(7, 4), has(8, 4), has(9, 16), has(10, 4), has(11, 4), has(12, 16), has(13, 4), has(14, 4)]),
    class("vreg_288_align2", 288, &[0x0, 0x78000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 18), has(4, 6), has(5, 6), has(6, 18), has(7, 6), has(8, 6), has(9, 18), has(10, 6), has(11, 6), has(12, 18), has(13, 6), has(14, 6)]),
    class("areg_288", 288, &[0x0, 0x88000], &[has(2, 7), has(3, 19), has(4, 7), has(5, 7), has(6, 19), has(7, 7), has(8, 7), has(9, 19), has(10, 7), has(11, 7), has(12, 19), has(13, 7), has(14, 7)]),
    class("areg_288_align2", 288, &[0x0, 0x1a8000], &[has(2, 7), has(3, 20), has(4, 7), has(5, 7), has(6, 20), has(7, 7), has(8, 7), has(9, 20), has(10, 7), has(11, 7), has(12, 20), has(13, 7), has(14, 7)]),
    class("sreg_288", 288, &[0x0, 0x200000], &[has(2, 11), has(3, 23), has(4, 11), has(5, 11), has(6, 23), has(7, 11), has(8, 11), has(9, 23), has(10, 11), has(11, 11), has(12, 23), has(13, 11), has(14, 11)]),
    class("sgpr_288", 288, &[0x0, 0x600000], &[has(2, 12), has(3, 24), has(4, 12), has(5, 12), has(6, 24), has(7, 12), has(8, 12), has(9, 24), has(10, 12), has(11, 12), has(12, 24), has(13, 12), has(14, 12)]),
    class("av_320", 320, &[0x0, 0x800000], &[has(2, 4), has(3, 13), has(4, 4), has(5, 4), has(6, 13), has(7, 4), has(8, 4), has(9, 13), has(10, 4), has(11, 4), has(12, 13), has(13, 4), has(14, 4), has(15, 13), has(16, 4)]),
    class("vreg_320", 320, &[0x0, 0x1800000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 15), has(4, 6), has(5, 6), has(6, 15), has(7, 6), has(8, 6), has(9, 15), has(10, 6), has(11, 6), has(12, 15), has(13, 6), has(14, 6), has(15, 15), has(16, 6)]),
    class("av_320_align2", 320, &[0x0, 0x2800000], &[has(2, 4), has(3, 16), has(4, 4), has(5, 4), has(6, 16), has(7, 4), has(8, 4), has(9, 16), has(10, 4), has(11, 4), has(12, 16), has(13, 4), has(14, 4), has(15, 16), has(16, 4)]),
    class("vreg_320_align2", 320, &[0x0, 0x7800000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 18), has(4, 6), has(5, 6), has(6, 18), has(7, 6), has(8, 6), has(9, 18), has(10, 6), has(11, 6), has(12, 18), has(13, 6), has(14, 6), has(15, 18), has(16, 6)]),
    class("areg_320", 320, &[0x0, 0x8800000], &[has(2, 7), has(3, 19), has(4, 7), has(5, 7), has(6, 19), has(7, 7), has(8, 7), has(9, 19), has(10, 7), has(11, 7), has(12, 19), has(13, 7), has(14, 7), has(15, 19), has(16, 7)]),
    class("areg_320_align2", 320, &[0x0, 0x1a800000], &[has(2, 7), has(3, 20), has(4, 7), has(5, 7), has(6, 20), has(7, 7), has(8, 7), has(9, 20), has(10, 7), has(11, 7), has(12, 20), has(13, 7), has(14, 7), has(15, 20), has(16, 7)]),
    class("sreg_320", 320, &[0x0, 0x20000000], &[has(2, 11), has(3, 23), has(4, 11), has(5, 11), has(6, 23), has(7, 11), has(8, 11), has(9, 23), has(10, 11), has(11, 11), has(12, 23), has(13, 11), has(14, 11), has(15, 23), has(16, 11)]),
    class("sgpr_320", 320, &[0x0, 0x60000000], &[has(2, 12), has(3, 24), has(4, 12), has(5, 12), has(6, 24), has(7, 12), has(8, 12), has(9, 24), has(10, 12), has(11, 12), has(12, 24), has(13, 12), has(14, 12), has(15, 24), has(16, 12)]),
    class("av_352", 352, &[0x0, 0x80000000], &[has(2, 4), has(3, 13), has(4, 4), has(5, 4), has(6, 13), has(7, 4), has(8, 4), has(9, 13), has(10, 4), has(11, 4), has(12, 13), has(13, 4), has(14, 4), has(15, 13), has(16, 4), has(17, 4)]),
    class("vreg_352", 352, &[0x0, 0x180000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 15), has(4, 6), has(5, 6), has(6, 15), has(7, 6), has(8, 6), has(9, 15), has(10, 6), has(11, 6), has(12, 15), has(13, 6), has(14, 6), has(15, 15), has(16, 6), has(17, 6)]),
    class("av_352_align2", 352, &[0x0, 0x280000000], &[has(2, 4), has(3, 16), has(4, 4), has(5, 4), has(6, 16), has(7, 4), has(8, 4), has(9, 16), has(10, 4), has(11, 4), has(12, 16), has(13, 4), has(14, 4), has(15, 16), has(16, 4), has(17, 4)]),
    class("vreg_352_align2", 352, &[0x0, 0x780000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 18), has(4, 6), has(5, 6), has(6, 18), has(7, 6), has(8, 6), has(9, 18), has(10, 6), has(11, 6), has(12, 18), has(13, 6), has(14, 6), has(15, 18), has(16, 6), has(17, 6)]),
    class("areg_352", 352, &[0x0, 0x880000000], &[has(2, 7), has(3, 19), has(4, 7), has(5, 7), has(6, 19), has(7, 7), has(8, 7), has(9, 19), has(10, 7), has(11, 7), has(12, 19), has(13, 7), has(14, 7), has(15, 19), has(16, 7), has(17, 7)]),
    class("areg_352_align2", 352, &[0x0, 0x1a80000000], &[has(2, 7), has(3, 20), has(4, 7), has(5, 7), has(6, 20), has(7, 7), has(8, 7), has(9, 20), has(10, 7), has(11, 7), has(12, 20), has(13, 7), has(14, 7), has(15, 20), has(16, 7), has(17, 7)]),
    class("sreg_352", 352, &[0x0, 0x2000000000], &[has(2, 11), has(3, 23), has(4, 11), has(5, 11), has(6, 23), has(7, 11), has(8, 11), has(9, 23), has(10, 11), has(11, 11), has(12, 23), has(13, 11), has(14, 11), has(15, 23), has(16, 11), has(17, 11)]),
    class("sgpr_352", 352, &[0x0, 0x6000000000], &[has(2, 12), has(3, 24), has(4, 12), has(5, 12), has(6, 24), has(7, 12), has(8, 12), has(9, 24), has(10, 12), has(11, 12), has(12, 24), has(13, 12), has(14, 12), has(15, 24), has(16, 12), has(17, 12)]),
    class("av_384", 384, &[0x0, 0x8000000000], &[has(2, 4), has(3, 13), has(4, 4), has(5, 4), has(6, 13), has(7, 4), has(8, 4), has(9, 13), has(10, 4), has(11, 4), has(12, 13), has(13, 4), has(14, 4), has(15, 13), has(16, 4), has(17, 4), has(18, 13), has(19, 4)]),
    class("vreg_384", 384, &[0x0, 0x18000000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 15), has(4, 6), has(5, 6), has(6, 15), has(7, 6), has(8, 6), has(9, 15), has(10, 6), has(11, 6), has(12, 15), has(13, 6), has(14, 6), has(15, 15), has(16, 6), has(17, 6), has(18, 15), has(19, 6)]),
    class("av_384_align2", 384, &[0x0, 0x28000000000], &[has(2, 4), has(3, 16), has(4, 4), has(5, 4), has(6, 16), has(7, 4), has(8, 4), has(9, 16), has(10, 4), has(11, 4), has(12, 16), has(13, 4), has(14, 4), has(15, 16), has(16, 4), has(17, 4), has(18, 16), has(19, 4)]),
    class("vreg_384_align2", 384, &[0x0, 0x78000000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 18), has(4, 6), has(5, 6), has(6, 18), has(7, 6), has(8, 6), has(9, 18), has(10, 6), has(11, 6), has(12, 18), has(13, 6), has(14, 6), has(15, 18), has(16, 6), has(17, 6), has(18, 18), has(19, 6)]),
    class("areg_384", 384, &[0x0, 0x88000000000], &[has(2, 7), has(3, 19), has(4, 7), has(5, 7), has(6, 19), has(7, 7), has(8, 7), has(9, 19), has(10, 7), has(11, 7), has(12, 19), has(13, 7), has(14, 7), has(15, 19), has(16, 7), has(17, 7), has(18, 19), has(19, 7)]),
    class("areg_384_align2", 384, &[0x0, 0x1a8000000000], &[has(2, 7), has(3, 20), has(4, 7), has(5, 7), has(6, 20), has(7, 7), has(8, 7), has(9, 20), has(10, 7), has(11, 7), has(12, 20), has(13, 7), has(14, 7), has(15, 20), has(16, 7), has(17, 7), has(18, 20), has(19, 7)]),
    class("sreg_384", 384, &[0x0, 0x200000000000], &[has(2, 11), has(3, 23), has(4, 11), has(5, 11), has(6, 23), has(7, 11), has(8, 11), has(9, 23), has(10, 11), has(11, 11), has(12, 23), has(13, 11), has(14, 11), has(15, 23), has(16, 11), has(17, 11), has(18, 23), has(19, 11)]),
    class("sgpr_384", 384, &[0x0, 0x600000000000], &[has(2, 12), has(3, 24), has(4, 12), has(5, 12), has(6, 24), has(7, 12), has(8, 12), has(9, 24), has(10, 12), has(11, 12), has(12, 24), has(13, 12), has(14, 12), has(15, 24), has(16, 12), has(17, 12), has(18, 24), has(19, 12)]),
    class("av_512", 512, &[0x0, 0x800000000000], &[has(2, 4), has(3, 13), has(4, 4), has(5, 4), has(6, 13), has(7, 4), has(8, 4), has(9, 13), has(10, 4), has(11, 4), has(12, 13), has(13, 4), has(14, 4), has(15, 13), has(16, 4), has(17, 4), has(18, 13), has(19, 4), has(20, 4), has(21, 13), has(22, 4), has(23, 4), has(24, 13), has(25, 4)]),
    class("vreg_512", 512, &[0x0, 0x1800000000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 15), has(4, 6), has(5, 6), has(6, 15), has(7, 6), has(8, 6), has(9, 15), has(10, 6), has(11, 6), has(12, 15), has(13, 6), has(14, 6), has(15, 15), has(16, 6), has(17, 6), has(18, 15), has(19, 6), has(20, 6), has(21, 15), has(22, 6), has(23, 6), has(24, 15), has(25, 6)]),
    class("av_512_align2", 512, &[0x0, 0x2800000000000], &[has(2, 4), has(3, 16), has(4, 4), has(5, 4), has(6, 16), has(7, 4), has(8, 4), has(9, 16), has(10, 4), has(11, 4), has(12, 16), has(13, 4), has(14, 4), has(15, 16), has(16, 4), has(17, 4), has(18, 16), has(19, 4), has(20, 4), has(21, 16), has(22, 4), has(23, 4), has(24, 16), has(25, 4)]),
    class("vreg_512_align2", 512, &[0x0, 0x7800000000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 18), has(4, 6), has(5, 6), has(6, 18), has(7, 6), has(8, 6), has(9, 18), has(10, 6), has(11, 6), has(12, 18), has(13, 6), has(14, 6), has(15, 18), has(16, 6), has(17, 6), has(18, 18), has(19, 6), has(20, 6), has(21, 18), has(22, 6), has(23, 6), has(24, 18), has(25, 6)]),
    class("areg_512", 512, &[0x0, 0x8800000000000], &[has(2, 7), has(3, 19), has(4, 7), has(5, 7), has(6, 19), has(7, 7), has(8, 7), has(9, 19), has(10, 7), has(11, 7), has(12, 19), has(13, 7), has(14, 7), has(15, 19), has(16, 7), has(17, 7), has(18, 19), has(19, 7), has(20, 7), has(21, 19), has(22, 7), has(23, 7), has(24, 19), has(25, 7)]),
    class("areg_512_align2", 512, &[0x0, 0x1a800000000000], &[has(2, 7), has(3, 20), has(4, 7), has(5, 7), has(6, 20), has(7, 7), has(8, 7), has(9, 20), has(10, 7), has(11, 7), has(12, 20), has(13, 7), has(14, 7), has(15, 20), has(16, 7), has(17, 7), has(18, 20), has(19, 7), has(20, 7), has(21, 20), has(22, 7), has(23, 7), has(24, 20), has(25, 7)]),
    class("sreg_512", 512, &[0x0, 0x20000000000000], &[has(2, 11), has(3, 23), has(4, 11), has(5, 11), has(6, 23), has(7, 11), has(8, 11), has(9, 23), has(10, 11), has(11, 11), has(12, 23), has(13, 11), has(14, 11), has(15, 23), has(16, 11), has(17, 11), has(18, 23), has(19, 11), has(20, 11), has(21, 23), has(22, 11), has(23, 11), has(24, 23), has(25, 11)]),
    class("sgpr_512", 512, &[0x0, 0x60000000000000], &[has(2, 12), has(3, 24), has(4, 12), has(5, 12), has(6, 24), has(7, 12), has(8, 12), has(9, 24), has(10, 12), has(11, 12), has(12, 24), has(13, 12), has(14, 12), has(15, 24), has(16, 12), has(17, 12), has(18, 24), has(19, 12), has(20, 12), has(21, 24), has(22, 12), has(23, 12), has(24, 24), has(25, 12)]),
    class("av_1024", 1024, &[0x0, 0x80000000000000], &[has(2, 4), has(3, 13), has(4, 4), has(5, 4), has(6, 13), has(7, 4), has(8, 4), has(9, 13), has(10, 4), has(11, 4), has(12, 13), has(13, 4), has(14, 4), has(15, 13), has(16, 4), has(17, 4), has(18, 13), has(19, 4), has(20, 4), has(21, 13), has(22, 4), has(23, 4), has(24, 13), has(25, 4), has(26, 4), has(27, 13), has(28, 4), has(29, 4), has(30, 13), has(31, 4), has(32, 4), has(33, 13), has(34, 4), has(35, 4), has(36, 13), has(37, 4), has(38, 4), has(39, 13), has(40, 4), has(41, 4), has(42, 13), has(43, 4), has(44, 4), has(45, 13), has(46, 4), has(47, 4), has(48, 13), has(49, 4)]),
    class("vreg_1024", 1024, &[0x0, 0x180000000000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 15), has(4, 6), has(5, 6), has(6, 15), has(7, 6), has(8, 6), has(9, 15), has(10, 6), has(11, 6), has(12, 15), has(13, 6), has(14, 6), has(15, 15), has(16, 6), has(17, 6), has(18, 15), has(19, 6), has(20, 6), has(21, 15), has(22, 6), has(23, 6), has(24, 15), has(25, 6), has(26, 6), has(27, 15), has(28, 6), has(29, 6), has(30, 15), has(31, 6), has(32, 6), has(33, 15), has(34, 6), has(35, 6), has(36, 15), has(37, 6), has(38, 6), has(39, 15), has(40, 6), has(41, 6), has(42, 15), has(43, 6), has(44, 6), has(45, 15), has(46, 6), has(47, 6), has(48, 15), has(49, 6)]),
    class("av_1024_align2", 1024, &[0x0, 0x280000000000000], &[has(2, 4), has(3, 16), has(4, 4), has(5, 4), has(6, 16), has(7, 4), has(8, 4), has(9, 16), has(10, 4), has(11, 4), has(12, 16), has(13, 4), has(14, 4), has(15, 16), has(16, 4), has(17, 4), has(18, 16), has(19, 4), has(20, 4), has(21, 16), has(22, 4), has(23, 4), has(24, 16), has(25, 4), has(26, 4), has(27, 16), has(28, 4), has(29, 4), has(30, 16), has(31, 4), has(32, 4), has(33, 16), has(34, 4), has(35, 4), has(36, 16), has(37, 4), has(38, 4), has(39, 16), has(40, 4), has(41, 4), has(42, 16), has(43, 4), has(44, 4), has(45, 16), has(46, 4), has(47, 4), has(48, 16), has(49, 4)]),
    class("vreg_1024_align2", 1024, &[0x0, 0x780000000000000], &[has(0, 3), has(1, 3), has(2, 6), has(3, 18), has(4, 6), has(5, 6), has(6, 18), has(7, 6), has(8, 6), has(9, 18), has(10, 6), has(11, 6), has(12, 18), has(13, 6), has(14, 6), has(15, 18), has(16, 6), has(17, 6), has(18, 18), has(19, 6), has(20, 6), has(21, 18), has(22, 6), has(23, 6), has(24, 18), has(25, 6), has(26, 6), has(27, 18), has(28, 6), has(29, 6), has(30, 18), has(31, 6), has(32, 6), has(33, 18), has(34, 6), has(35, 6), has(36, 18), has(37, 6), has(38, 6), has(39, 18), has(40, 6), has(41, 6), has(42, 18), has(43, 6), has(44, 6), has(45, 18), has(46, 6), has(47, 6), has(48, 18), has(49, 6)]),
    class("areg_1024", 1024, &[0x0, 0x880000000000000], &[has(2, 7), has(3, 19), has(4, 7), has(5, 7), has(6, 19), has(7, 7), has(8, 7), has(9, 19), has(10, 7), has(11, 7), has(12, 19), has(13, 7), has(14, 7), has(15, 19), has(16, 7), has(17, 7), has(18, 19), has(19, 7), has(20, 7), has(21, 19), has(22, 7), has(23, 7), has(24, 19), has(25, 7), has(26, 7), has(27, 19), has(28, 7), has(29, 7), has(30, 19), has(31, 7), has(32, 7), has(33, 19), has(34, 7), has(35, 7), has(36, 19), has(37, 7), has(38, 7), has(39, 19), has(40, 7), has(41, 7), has(42, 19), has(43, 7), has(44, 7), has(45, 19), has(46, 7), has(47, 7), has(48, 19), has(49, 7)]),
    class("areg_1024_align2", 1024, &[0x0, 0x1a80000000000000], &[has(2, 7), has(3, 20), has(4, 7), has(5, 7), has(6, 20), has(7, 7), has(8, 7), has(9, 20), has(10, 7), has(11, 7), has(12, 20), has(13, 7), has(14, 7), has(15, 20), has(16, 7), has(17, 7), has(18, 20), has(19, 7), has(20, 7), has(21, 20), has(22, 7), has(23, 7), has(24, 20), has(25, 7), has(26, 7), has(27, 20), has(28, 7), has(29, 7), has(30, 20), has(31, 7), has(32, 7), has(33, 20), has(34, 7), has(35, 7), has(36, 20), has(37, 7), has(38, 7), has(39, 20), has(40, 7), has(41, 7), has(42, 20), has(43, 7), has(44, 7), has(45, 20), has(46, 7), has(47, 7), has(48, 20), has(49, 7)]),
    class("sgpr_1024", 1024, &[0x0, 0x6000000000000000], &[has(2, 12), has(3, 24), has(4, 12), has(5, 12), has(6, 24), has(7, 12), has(8, 12), has(9, 24), has(10, 12), has(11, 12), has(12, 24), has(13, 12), has(14, 12), has(15, 24), has(16, 12), has(17, 12), has(18, 24), has(19, 12), has(20, 12), has(21, 24), has(22, 12), has(23, 12), has(24, 24), has(25, 12), has(26, 12), has(27, 24), has(28, 12), has(29, 12), has(30, 24), has(31, 12), has(32, 12), has(33, 24), has(34, 12), has(35, 12), has(36, 24), has(37, 12), has(38, 12), has(39, 24), has(40, 12), has(41, 12), has(42, 24), has(43, 12), has(44, 12), has(45, 24), has(46, 12), has(47, 12), has(48, 24), has(49, 12)]),
    class("sreg_1024", 1024, &[0x0, 0x6000000000000000], &[has(2, 12), has(3, 24), has(4, 12), has(5, 12), has(6, 24), has(7, 12), has(8, 12), has(9, 24), has(10, 12), has(11, 12), has(12, 24), has(13, 12), has(14, 12), has(15, 24), has(16, 12), has(17, 12), has(18, 24), has(19, 12), has(20, 12), has(21, 24), has(22, 12), has(23, 12), has(24, 24), has(25, 12), has(26, 12), has(27, 24), has(28, 12), has(29, 12), has(30, 24), has(31, 12), has(32, 12), has(33, 24), has(34, 12), has(35, 12), has(36, 24), has(37, 12), has(38, 12), has(39, 24), has(40, 12), has(41, 12), has(42, 24), has(43, 12), has(44, 12), has(45, 24), has(46, 12), has(47, 12), has(48, 24), has(49, 12)]),
];

#[rustfmt::skip]
pub(super) static SUBREGS: &[SubRegInfo] = &[
    part("hi16", 16, 16),
    part("lo16", 0, 16),
    part("sub0", 0, 32),
    part("sub0_sub1", 0, 64),
    part("sub1", 32, 32),
    part("sub2", 64, 32),
    part("sub2_sub3", 64, 64),
    part("sub3", 96, 32),
    part("sub4", 128, 32),
    part("sub4_sub5", 128, 64),
    part("sub5", 160, 32),
    part("sub6", 192, 32),
    part("sub6_sub7", 192, 64),
    part("sub7", 224, 32),
    part("sub8", 256, 32),
    part("sub8_sub9", 256, 64),
    part("sub9", 288, 32),
    part("sub10", 320, 32),
    part("sub10_sub11", 320, 64),
    part("sub11", 352, 32),
    part("sub12", 384, 32),
    part("sub12_sub13", 384, 64),
    part("sub13", 416, 32),
    part("sub14", 448, 32),
    part("sub14_sub15", 448, 64),
    part("sub15", 480, 32),
    part("sub16", 512, 32),
    part("sub16_sub17", 512, 64),
    part("sub17", 544, 32),
    part("sub18", 576, 32),
    part("sub18_sub19", 576, 64),
    part("sub19", 608, 32),
    part("sub20", 640, 32),
    part("sub20_sub21", 640, 64),
    part("sub21", 672, 32),
    part("sub22", 704, 32),
    part("sub22_sub23", 704, 64),
    part("sub23", 736, 32),
    part("sub24", 768, 32),
    part("sub24_sub25", 768, 64),
    part("sub25", 800, 32),
    part("sub26", 832, 32),
    part("sub26_sub27", 832, 64),
    part("sub27", 864, 32),
    part("sub28", 896, 32),
    part("sub28_sub29", 896, 64),
    part("sub29", 928, 32),
    part("sub30", 960, 32),
    part("sub30_sub31", 960, 64),
    part("sub31", 992, 32),
];

#[rustfmt::skip]
pub(super) static OPCODES: &[OpcodeInfo] = &[
    opcode("ADJCALLSTACKDOWN", 0, OPERANDS0, [REGS0, REGS1], FLAGS0, 0b0001, 0),
    opcode("ADJCALLSTACKUP", 0, OPERANDS0, [REGS0, REGS1], FLAGS0, 0b0001, 0),
    OpcodeInfo { role: Role::Label, ..opcode("ANNOTATION_LABEL", 0, OPERANDS1, [REGS1, REGS1], FLAGS0, 0b0000, 0) },
    opcode("ARITH_FENCE", 1, OPERANDS0, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("ATOMIC_FENCE", 0, OPERANDS0, [REGS1, REGS1], FLAGS0, 0b0001, 0),
    opcode("BUNDLE", 0, OPERANDS2, [REGS1, REGS1], FLAGS1, 0b0000, 0),
    opcode("CFI_INSTRUCTION", 0, OPERANDS1, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("CONVERGENCECTRL_ANCHOR", 1, OPERANDS1, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("CONVERGENCECTRL_ENTRY", 1, OPERANDS1, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("CONVERGENCECTRL_GLUE", 0, OPERANDS1, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("CONVERGENCECTRL_LOOP", 1, OPERANDS0, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    OpcodeInfo { role: Role::Copy, ..opcode("COPY", 1, OPERANDS0, [REGS1, REGS1], FLAGS2, 0b0000, 0) },
    opcode("COPY_LANEMASK", 1, OPERANDS3, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("COPY_TO_REGCLASS", 1, OPERANDS3, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    OpcodeInfo { role: Role::Debug, ..opcode("DBG_INSTR_REF", 0, OPERANDS2, [REGS1, REGS1], FLAGS3, 0b0000, 0) },
    OpcodeInfo { role: Role::Debug, ..opcode("DBG_LABEL", 0, OPERANDS1, [REGS1, REGS1], FLAGS2, 0b0000, 0) },
    OpcodeInfo { role: Role::Debug, ..opcode("DBG_PHI", 0, OPERANDS2, [REGS1, REGS1], FLAGS3, 0b0000, 0) },
    OpcodeInfo { role: Role::Debug, ..opcode("DBG_VALUE", 0, OPERANDS2, [REGS1, REGS1], FLAGS3, 0b0000, 0) },
    OpcodeInfo { role: Role::Debug, ..opcode("DBG_VALUE_LIST", 0, OPERANDS2, [REGS1, REGS1], FLAGS3, 0b0000, 0) },
    OpcodeInfo { role: Role::Label, ..opcode("EH_LABEL", 0, OPERANDS1, [REGS1, REGS1], FLAGS0, 0b0000, 0) },
    opcode("ENDPGM_TRAP", 0, OPERANDS2, [REGS1, REGS1], FLAGS0, 0b0001, 0),
    OpcodeInfo { role: Role::ExtractSubreg, ..opcode("EXTRACT_SUBREG", 1, OPERANDS3, [REGS1, REGS1], FLAGS2, 0b0000, 0) },
    opcode("FAKE_USE", 0, OPERANDS2, [REGS1, REGS1], FLAGS1, 0b0000, 0),
    opcode("FAULTING_OP", 1, OPERANDS1, [REGS1, REGS1], FLAGS4, 0b0000, 0),
    opcode("FENTRY_CALL", 0, OPERANDS2, [REGS1, REGS1], FLAGS5, 0b0000, 0),
    OpcodeInfo { role: Role::Label, ..opcode("GC_LABEL", 0, OPERANDS1, [REGS1, REGS1], FLAGS0, 0b0000, 0) },
    opcode("G_AMDGPU_ATOMIC_CMPXCHG", 1, OPERANDS4, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_ADD", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_AND", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_CMPSWAP", 1, OPERANDS6, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_COND_SUB_U32", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_DEC", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_FADD", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_FMAX", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_FMIN", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_INC", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_OR", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_SMAX", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_SMIN", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_SUB", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_SUB_CLAMP_U32", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_SWAP", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_UMAX", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_UMIN", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_ATOMIC_XOR", 1, OPERANDS5, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_LOAD", 1, OPERANDS7, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_LOAD_FORMAT", 1, OPERANDS7, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_LOAD_FORMAT_D16", 1, OPERANDS7, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_LOAD_FORMAT_TFE", 1, OPERANDS7, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_LOAD_SBYTE", 1, OPERANDS7, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_LOAD_SBYTE_TFE", 1, OPERANDS7, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_LOAD_SSHORT", 1, OPERANDS7, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_LOAD_SSHORT_TFE", 1, OPERANDS7, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_LOAD_TFE", 1, OPERANDS7, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_LOAD_UBYTE", 1, OPERANDS7, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_LOAD_UBYTE_TFE", 1, OPERANDS7, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_LOAD_USHORT", 1, OPERANDS7, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_LOAD_USHORT_TFE", 1, OPERANDS7, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_STORE", 0, OPERANDS7, [REGS1, REGS1], FLAGS8, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_STORE_BYTE", 0, OPERANDS7, [REGS1, REGS1], FLAGS8, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_STORE_FORMAT", 0, OPERANDS7, [REGS1, REGS1], FLAGS8, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_STORE_FORMAT_D16", 0, OPERANDS7, [REGS1, REGS1], FLAGS8, 0b0001, 0),
    opcode("G_AMDGPU_BUFFER_STORE_SHORT", 0, OPERANDS7, [REGS1, REGS1], FLAGS8, 0b0001, 0),
    opcode("G_AMDGPU_BVH8_INTERSECT_RAY", 3, OPERANDS8, [REGS1, REGS1], FLAGS9, 0b0001, 0),
    opcode("G_AMDGPU_BVH_DUAL_INTERSECT_RAY", 3, OPERANDS8, [REGS1, REGS1], FLAGS9, 0b0001, 0),
    opcode("G_AMDGPU_BVH_INTERSECT_RAY", 1, OPERANDS9, [REGS1, REGS1], FLAGS9, 0b0001, 0),
    opcode("G_AMDGPU_CLAMP", 1, OPERANDS10, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_COPY_SCC_VCC", 1, OPERANDS11, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_COPY_VCC_SCC", 1, OPERANDS11, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_CVT_F32_UBYTE0", 1, OPERANDS10, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_CVT_F32_UBYTE1", 1, OPERANDS10, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_CVT_F32_UBYTE2", 1, OPERANDS10, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_CVT_F32_UBYTE3", 1, OPERANDS10, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_CVT_PK_I16_I32", 1, OPERANDS12, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_FFBH_U32", 1, OPERANDS11, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_FFBL_B32", 1, OPERANDS11, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_FMAX_LEGACY", 1, OPERANDS12, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_FMED3", 1, OPERANDS13, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_FMIN_LEGACY", 1, OPERANDS12, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_INTRIN_IMAGE_LOAD", 1, OPERANDS9, [REGS1, REGS1], FLAGS10, 0b0001, 0),
    opcode("G_AMDGPU_INTRIN_IMAGE_LOAD_D16", 1, OPERANDS9, [REGS1, REGS1], FLAGS10, 0b0001, 0),
    opcode("G_AMDGPU_INTRIN_IMAGE_LOAD_NORET", 0, OPERANDS1, [REGS1, REGS1], FLAGS10, 0b0001, 0),
    opcode("G_AMDGPU_INTRIN_IMAGE_STORE", 0, OPERANDS1, [REGS1, REGS1], FLAGS11, 0b0001, 0),
    opcode("G_AMDGPU_INTRIN_IMAGE_STORE_D16", 0, OPERANDS1, [REGS1, REGS1], FLAGS11, 0b0001, 0),
    opcode("G_AMDGPU_LOAD_D16_HI", 1, OPERANDS4, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_LOAD_D16_HI_I8", 1, OPERANDS4, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_LOAD_D16_HI_U8", 1, OPERANDS4, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_LOAD_D16_LO", 1, OPERANDS4, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_LOAD_D16_LO_I8", 1, OPERANDS4, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_LOAD_D16_LO_U8", 1, OPERANDS4, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_MAD_I64_I32", 2, OPERANDS14, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_MAD_U64_U32", 2, OPERANDS14, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_RCP_IFLAG", 1, OPERANDS11, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_READANYLANE", 1, OPERANDS10, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_SMED3", 1, OPERANDS13, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_S_BUFFER_LOAD", 1, OPERANDS15, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_S_BUFFER_LOAD_SBYTE", 1, OPERANDS15, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_S_BUFFER_LOAD_SSHORT", 1, OPERANDS15, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_S_BUFFER_LOAD_UBYTE", 1, OPERANDS15, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_S_BUFFER_LOAD_USHORT", 1, OPERANDS15, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_S_BUFFER_PREFETCH", 0, OPERANDS16, [REGS1, REGS1], FLAGS6, 0b0001, 0),
    opcode("G_AMDGPU_S_MUL_I64_I32", 1, OPERANDS12, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_S_MUL_U64_U32", 1, OPERANDS12, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_TBUFFER_LOAD_FORMAT", 1, OPERANDS17, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_TBUFFER_LOAD_FORMAT_D16", 1, OPERANDS17, [REGS1, REGS1], FLAGS7, 0b0001, 0),
    opcode("G_AMDGPU_TBUFFER_STORE_FORMAT", 0, OPERANDS17, [REGS1, REGS1], FLAGS8, 0b0001, 0),
    opcode("G_AMDGPU_TBUFFER_STORE_FORMAT_D16", 0, OPERANDS17, [REGS1, REGS1], FLAGS8, 0b0001, 0),
    opcode("G_AMDGPU_UMED3", 1, OPERANDS13, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_WAVE_ADDRESS", 1, OPERANDS10, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("G_AMDGPU_WHOLE_WAVE_FUNC_RETURN", 0, OPERANDS18, [REGS1, REGS1], FLAGS12, 0b0001, 0),
    opcode("G_AMDGPU_WHOLE_WAVE_FUNC_SETUP", 1, OPERANDS18, [REGS1, REGS1], FLAGS0, 0b0001, 0),
    opcode("G_SI_CALL", 1, OPERANDS19, [REGS1, REGS1], FLAGS13, 0b0001, 0),
    opcode("ICALL_BRANCH_FUNNEL", 0, OPERANDS2, [REGS1, REGS1], FLAGS1, 0b0000, 0),
    OpcodeInfo { role: Role::Undefined, ..opcode("IMPLICIT_DEF", 1, OPERANDS1, [REGS1, REGS1], FLAGS2, 0b0000, 0) },
    opcode("INIT_UNDEF", 1, OPERANDS1, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    OpcodeInfo { role: Role::InlineAsm, ..opcode("INLINEASM", 0, OPERANDS2, [REGS1, REGS1], FLAGS14, 0b0000, 0) },
    OpcodeInfo { role: Role::InlineAsm, ..opcode("INLINEASM_BR", 0, OPERANDS2, [REGS1, REGS1], FLAGS14, 0b0000, 0) },
    OpcodeInfo { role: Role::InsertSubreg, ..opcode("INSERT_SUBREG", 1, OPERANDS20, [REGS1, REGS1], FLAGS2, 0b0000, 0) },
    opcode("JUMP_TABLE_DEBUG_INFO", 0, OPERANDS1, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("KILL", 0, OPERANDS2, [REGS1, REGS1], FLAGS1, 0b0000, 0),
    opcode("LIFETIME_END", 0, OPERANDS1, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("LIFETIME_START", 0, OPERANDS1, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("LOAD_STACK_GUARD", 1, OPERANDS21, [REGS1, REGS1], FLAGS15, 0b0000, 0),
    opcode("LOCAL_ESCAPE", 0, OPERANDS0, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("MEMBARRIER", 0, OPERANDS2, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("PATCHABLE_EVENT_CALL", 0, OPERANDS0, [REGS1, REGS1], FLAGS5, 0b0000, 0),
    opcode("PATCHABLE_FUNCTION_ENTER", 0, OPERANDS2, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("PATCHABLE_FUNCTION_EXIT", 0, OPERANDS2, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("PATCHABLE_OP", 0, OPERANDS2, [REGS1, REGS1], FLAGS14, 0b0000, 0),
    opcode("PATCHABLE_RET", 0, OPERANDS2, [REGS1, REGS1], FLAGS16, 0b0000, 0),
    opcode("PATCHABLE_TAIL_CALL", 0, OPERANDS2, [REGS1, REGS1], FLAGS17, 0b0000, 0),
    opcode("PATCHABLE_TYPED_EVENT_CALL", 0, OPERANDS3, [REGS1, REGS1], FLAGS5, 0b0000, 0),
    opcode("PATCHPOINT", 1, OPERANDS22, [REGS1, REGS1], FLAGS18, 0b0000, 0),
    OpcodeInfo { role: Role::Phi, ..opcode("PHI", 1, OPERANDS1, [REGS1, REGS1], FLAGS3, 0b0000, 0) },
    opcode("PREALLOCATED_ARG", 1, OPERANDS3, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("PREALLOCATED_SETUP", 0, OPERANDS1, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("PSEUDO_PROBE", 0, OPERANDS20, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    OpcodeInfo { role: Role::RegSequence, ..opcode("REG_SEQUENCE", 1, OPERANDS0, [REGS1, REGS1], FLAGS3, 0b0000, 0) },
    opcode("RELOC_NONE", 0, OPERANDS1, [REGS1, REGS1], FLAGS0, 0b0000, 0),
    opcode("SIMULATED_TRAP", 0, OPERANDS2, [REGS1, REGS1], FLAGS0, 0b0001, 0),
    opcode("SI_BLOCK_SPILL_V1024_RESTORE", 1, OPERANDS23, [REGS2, REGS3], FLAGS15, 0b0001, 0),
    opcode("SI_BLOCK_SPILL_V1024_SAVE", 0, OPERANDS23, [REGS2, REGS3], FLAGS19, 0b0001, 0),
    opcode("SI_BR_UNDEF", 0, OPERANDS1, [REGS1, REGS1], FLAGS20, 0b0001, 0),
    opcode("SI_CALL", 1, OPERANDS24, [REGS1, REGS1], FLAGS13, 0b0001, 0),
    opcode("SI_CALL_ISEL", 0, OPERANDS0, [REGS1, REGS1], FLAGS21, 0b0001, 0),
    opcode("SI_CS_CHAIN_TC_W32", 0, OPERANDS25, [REGS1, REGS1], FLAGS22, 0b0001, 0),
    opcode("SI_CS_CHAIN_TC_W32_DVGPR", 0, OPERANDS26, [REGS1, REGS1], FLAGS22, 0b0001, 0),
    opcode("SI_CS_CHAIN_TC_W64", 0, OPERANDS27, [REGS1, REGS1], FLAGS22, 0b0001, 0),
    opcode("SI_CS_CHAIN_TC_W64_DVGPR", 0, OPERANDS28, [REGS1, REGS1], FLAGS23, 0b0001, 0),
    opcode("SI_DEMOTE_I1", 0, OPERANDS0, [REGS4, REGS3], FLAGS8, 0b0001, 0),
    opcode("SI_EARLY_TERMINATE_SCC0", 0, OPERANDS2, [REGS1, REGS4], FLAGS0, 0b0001, 0),
    opcode("SI_ELSE", 1, OPERANDS3, [REGS4, REGS3], FLAGS24, 0b0001, 0),
    opcode("SI_END_CF", 0, OPERANDS1, [REGS4, REGS3], FLAGS25, 0b0001, 0),
    opcode("SI_IF", 1, OPERANDS3, [REGS4, REGS3], FLAGS24, 0b0001, 0),
    opcode("SI_IF_BREAK", 1, OPERANDS3, [REGS0, REGS1], FLAGS2, 0b0001, 0),
    opcode("SI_ILLEGAL_COPY", 1, OPERANDS0, [REGS5, REGS3], FLAGS0, 0b0001, 0),
    opcode("SI_INIT_EXEC", 0, OPERANDS1, [REGS3, REGS1], FLAGS0, 0b0001, 0),
    opcode("SI_INIT_EXEC_FROM_INPUT", 0, OPERANDS29, [REGS3, REGS1], FLAGS0, 0b0001, 0),
    opcode("SI_INIT_M0", 0, OPERANDS30, [REGS2, REGS1], FLAGS0, 0b0001, 0),
    opcode("SI_INIT_WHOLE_WAVE", 1, OPERANDS1, [REGS3, REGS3], FLAGS0, 0b0001, 0),
    opcode("SI_KILL_F32_COND_IMM_PSEUDO", 0, OPERANDS31, [REGS6, REGS3], FLAGS25, 0b0001, 0),
    opcode("SI_KILL_F32_COND_IMM_TERMINATOR", 0, OPERANDS31, [REGS6, REGS3], FLAGS24, 0b0001, 0),
    opcode("SI_KILL_I1_PSEUDO", 0, OPERANDS0, [REGS4, REGS3], FLAGS25, 0b0001, 0),
    opcode("SI_KILL_I1_TERMINATOR", 0, OPERANDS0, [REGS4, REGS3], FLAGS24, 0b0001, 0),
    opcode("SI_LIVE_MASK", 1, OPERANDS1, [REGS1, REGS3], FLAGS7, 0b0001, 0),
    opcode("SI_LOOP", 0, OPERANDS0, [REGS4, REGS3], FLAGS20, 0b0001, 0),
    opcode("SI_MASKED_UNREACHABLE", 0, OPERANDS2, [REGS1, REGS1], FLAGS25, 0b0001, 0),
    opcode("SI_PC_ADD_REL_OFFSET", 1, OPERANDS24, [REGS0, REGS1], FLAGS2, 0b0001, 0),
    opcode("SI_PC_ADD_REL_OFFSET64", 1, OPERANDS32, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("SI_PS_LIVE", 1, OPERANDS1, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("SI_RESTORE_S32_FROM_VGPR", 1, OPERANDS33, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("SI_RETURN", 0, OPERANDS2, [REGS1, REGS1], FLAGS26, 0b0001, 0),
    opcode("SI_RETURN_TO_EPILOG", 0, OPERANDS2, [REGS1, REGS1], FLAGS27, 0b0001, 0),
    opcode("SI_TCRETURN", 0, OPERANDS34, [REGS1, REGS1], FLAGS22, 0b0001, 0),
    opcode("SI_TCRETURN_CHAIN", 0, OPERANDS35, [REGS1, REGS1], FLAGS23, 0b0001, 0),
    opcode("SI_TCRETURN_GFX", 0, OPERANDS36, [REGS1, REGS1], FLAGS22, 0b0001, 0),
    opcode("SI_TCRETURN_GFX_WholeWave", 0, OPERANDS37, [REGS1, REGS1], FLAGS23, 0b0001, 0),
    opcode("SI_WATERFALL_LOOP", 0, OPERANDS1, [REGS1, REGS3], FLAGS28, 0b0001, 0),
    opcode("SI_WHOLE_WAVE_FUNC_RETURN", 0, OPERANDS1, [REGS1, REGS1], FLAGS12, 0b0001, 0),
    opcode("SI_WHOLE_WAVE_FUNC_SETUP", 1, OPERANDS1, [REGS3, REGS3], FLAGS0, 0b0001, 0),
    opcode("STACKMAP", 0, OPERANDS0, [REGS1, REGS1], FLAGS18, 0b0000, 0),
    opcode("STATEPOINT", 0, OPERANDS2, [REGS1, REGS1], FLAGS29, 0b0000, 0),
    OpcodeInfo { role: Role::SubregToReg, ..opcode("SUBREG_TO_REG", 1, OPERANDS20, [REGS1, REGS1], FLAGS2, 0b0000, 0) },
    opcode("S_ANDN2_B32_term", 1, OPERANDS38, [REGS0, REGS1], FLAGS30, 0b0001, 0),
    opcode("S_ANDN2_B64_term", 1, OPERANDS24, [REGS0, REGS1], FLAGS30, 0b0001, 0),
    opcode("S_AND_B32_term", 1, OPERANDS38, [REGS0, REGS1], FLAGS30, 0b0001, 0),
    opcode("S_AND_B64_term", 1, OPERANDS24, [REGS0, REGS1], FLAGS30, 0b0001, 0),
    opcode("S_BARRIER", 0, OPERANDS2, [REGS1, REGS1], FLAGS0, 0b0001, 0),
    opcode("S_BRANCH", 0, OPERANDS1, [REGS1, REGS1], FLAGS31, 0b0001, 0),
    opcode("S_CBRANCH_CDBGSYS", 0, OPERANDS1, [REGS1, REGS1], FLAGS28, 0b0001, 0),
    opcode("S_CBRANCH_CDBGUSER", 0, OPERANDS1, [REGS1, REGS1], FLAGS28, 0b0001, 0),
    opcode("S_CBRANCH_EXECNZ", 0, OPERANDS1, [REGS1, REGS3], FLAGS28, 0b0001, 0),
    opcode("S_CBRANCH_EXECZ", 0, OPERANDS1, [REGS1, REGS3], FLAGS28, 0b0001, 0),
    opcode("S_CBRANCH_JOIN", 0, OPERANDS30, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("S_CBRANCH_SCC0", 0, OPERANDS1, [REGS1, REGS0], FLAGS28, 0b0001, 0),
    opcode("S_CBRANCH_SCC1", 0, OPERANDS1, [REGS1, REGS0], FLAGS28, 0b0001, 0),
    opcode("S_CBRANCH_VCCNZ", 0, OPERANDS1, [REGS1, REGS6], FLAGS28, 0b0001, 0),
    opcode("S_CBRANCH_VCCZ", 0, OPERANDS1, [REGS1, REGS6], FLAGS28, 0b0001, 0),
    opcode("S_ENDPGM", 0, OPERANDS1, [REGS1, REGS1], FLAGS12, 0b0001, 0),
    opcode("S_MOV_B32", 1, OPERANDS39, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("S_MOV_B32_term", 1, OPERANDS39, [REGS1, REGS1], FLAGS30, 0b0001, 0),
    opcode("S_MOV_B64", 1, OPERANDS32, [REGS1, REGS1], FLAGS2, 0b0001, 0),
    opcode("S_MOV_B64_term", 1, OPERANDS32, [REGS1, REGS1], FLAGS30, 0b0001, 0),
    opcode("S_NOP", 0, OPERANDS1, [REGS1, REGS1], FLAGS0, 0b0001, 0),
    opcode("S_OR_B32_term", 1, OPERANDS38, [REGS0, REGS1], FLAGS30, 0b0001, 0),
    opcode("S_OR_B64_term", 1, OPERANDS24, [REGS0, REGS1], FLAGS30, 0b0001, 0),
    opcode("S_SETPC_B64", 0, OPERANDS40, [REGS1, REGS1], FLAGS31, 0b0001, 0),
    opcode("S_SETPC_B64_return", 0, OPERANDS40, [REGS1, REGS1], FLAGS26, 0b0001, 0),
    opcode("S_TRAP", 0, OPERANDS1, [REGS1, REGS1], FLAGS0, 0b0001, 0),
    opcode("S_XOR_B32_term", 1, OPERANDS38, [REGS0, REGS1], FLAGS30, 0b0001, 0),
    opcode("S_XOR_B64_term", 1, OPERANDS24, [REGS0, REGS1], FLAGS30, 0b0001, 0),
    opcode("V_MOV_B32_e32", 1, OPERANDS41, [REGS1, REGS3], FLAGS2, 0b0001, 0),
    opcode("WAVE_BARRIER", 0, OPERANDS2, [REGS1, REGS1], FLAGS0, 0b0001, 0),
];

#[rustfmt::skip] const OPERANDS0: &[OperandInfo] = &[OperandInfo::Other, OperandInfo::Other];
#[rustfmt::skip] const OPERANDS1: &[OperandInfo] = &[OperandInfo::Other];
#[rustfmt::skip] const OPERANDS2: &[OperandInfo] = &[];
#[rustfmt::skip] const OPERANDS3: &[OperandInfo] = &[OperandInfo::Other, OperandInfo::Other, OperandInfo::Other];
#[rustfmt::skip] const OPERANDS4: &[OperandInfo] = &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)];
#[rustfmt::skip] const OPERANDS5: &[OperandInfo] = &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(2), OperandInfo::Typed(2), OperandInfo::Typed(2), OperandInfo::Other, OperandInfo::Other, OperandInfo::Other];
#[rustfmt::skip] const OPERANDS6: &[OperandInfo] = &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(2), OperandInfo::Typed(2), OperandInfo::Typed(2), OperandInfo::Other, OperandInfo::Other, OperandInfo::Other];
#[rustfmt::skip] const OPERANDS7: &[OperandInfo] = &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(2), OperandInfo::Typed(2), OperandInfo::Typed(2), OperandInfo::Other, OperandInfo::Other, OperandInfo::Other];
#[rustfmt::skip] const OPERANDS8: &[OperandInfo] = &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(1), OperandInfo::Other];
#[rustfmt::skip] const OPERANDS9: &[OperandInfo] = &[OperandInfo::Typed(0), OperandInfo::Other];
#[rustfmt::skip] const OPERANDS10: &[OperandInfo] = &[OperandInfo::Typed(0), OperandInfo::Typed(0)];
#[rustfmt::skip] const OPERANDS11: &[OperandInfo] = &[OperandInfo::Typed(0), OperandInfo::Typed(1)];
#[rustfmt::skip] const OPERANDS12: &[OperandInfo] = &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)];
#[rustfmt::skip] const OPERANDS13: &[OperandInfo] = &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)];
#[rustfmt::skip] const OPERANDS14: &[OperandInfo] = &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(2), OperandInfo::Typed(2), OperandInfo::Typed(0)];
#[rustfmt::skip] const OPERANDS15: &[OperandInfo] = &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(2), OperandInfo::Other];
#[rustfmt::skip] const OPERANDS16: &[OperandInfo] = &[OperandInfo::Typed(0), OperandInfo::Other, OperandInfo::Typed(1)];
#[rustfmt::skip] const OPERANDS17: &[OperandInfo] = &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(2), OperandInfo::Typed(2), OperandInfo::Typed(2), OperandInfo::Other, OperandInfo::Other, OperandInfo::Other, OperandInfo::Other];
#[rustfmt::skip] const OPERANDS18: &[OperandInfo] = &[OperandInfo::Typed(0)];
#[rustfmt::skip] const OPERANDS19: &[OperandInfo] = &[reg(21), OperandInfo::Typed(0), OperandInfo::Other];
#[rustfmt::skip] const OPERANDS20: &[OperandInfo] = &[OperandInfo::Other, OperandInfo::Other, OperandInfo::Other, OperandInfo::Other];
#[rustfmt::skip] const OPERANDS21: &[OperandInfo] = &[reg(6)];
#[rustfmt::skip] const OPERANDS22: &[OperandInfo] = &[OperandInfo::Other, OperandInfo::Other, OperandInfo::Other, OperandInfo::Other, OperandInfo::Other, OperandInfo::Other];
#[rustfmt::skip] const OPERANDS23: &[OperandInfo] = &[reg(120), OperandInfo::Other, reg(8), OperandInfo::Other, reg(8)];
#[rustfmt::skip] const OPERANDS24: &[OperandInfo] = &[reg(21), OperandInfo::Other, OperandInfo::Other];
#[rustfmt::skip] const OPERANDS25: &[OperandInfo] = &[reg(24), OperandInfo::Other, OperandInfo::Other, reg(8)];
#[rustfmt::skip] const OPERANDS26: &[OperandInfo] = &[reg(24), OperandInfo::Other, OperandInfo::Other, reg(8), reg(8), reg(8), reg(24)];
#[rustfmt::skip] const OPERANDS27: &[OperandInfo] = &[reg(24), OperandInfo::Other, OperandInfo::Other, OperandInfo::Other];
#[rustfmt::skip] const OPERANDS28: &[OperandInfo] = &[reg(24), OperandInfo::Other, OperandInfo::Other, OperandInfo::Other, reg(8), OperandInfo::Other, reg(24)];
#[rustfmt::skip] const OPERANDS29: &[OperandInfo] = &[reg(8), OperandInfo::Other];
#[rustfmt::skip] const OPERANDS30: &[OperandInfo] = &[reg(8)];
#[rustfmt::skip] const OPERANDS31: &[OperandInfo] = &[reg(5), OperandInfo::Other, OperandInfo::Other];
#[rustfmt::skip] const OPERANDS32: &[OperandInfo] = &[reg(21), OperandInfo::Other];
#[rustfmt::skip] const OPERANDS33: &[OperandInfo] = &[reg(8), reg(6), OperandInfo::Other];
#[rustfmt::skip] const OPERANDS34: &[OperandInfo] = &[reg(25), OperandInfo::Other, OperandInfo::Other];
#[rustfmt::skip] const OPERANDS35: &[OperandInfo] = &[reg(24), OperandInfo::Other, OperandInfo::Other];
#[rustfmt::skip] const OPERANDS36: &[OperandInfo] = &[reg(26), OperandInfo::Other, OperandInfo::Other];
#[rustfmt::skip] const OPERANDS37: &[OperandInfo] = &[OperandInfo::Other, reg(26), OperandInfo::Other, OperandInfo::Other];
#[rustfmt::skip] const OPERANDS38: &[OperandInfo] = &[reg(8), reg(8), reg(8)];
#[rustfmt::skip] const OPERANDS39: &[OperandInfo] = &[reg(8), reg(8)];
#[rustfmt::skip] const OPERANDS40: &[OperandInfo] = &[reg(21)];
#[rustfmt::skip] const OPERANDS41: &[OperandInfo] = &[reg(6), reg(5)];

#[rustfmt::skip] const FLAGS0: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::PSEUDO).union(OpcodeFlags::SIDE_EFFECTS);
#[rustfmt::skip] const FLAGS1: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::PSEUDO).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::VARIADIC);
#[rustfmt::skip] const FLAGS2: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::PSEUDO);
#[rustfmt::skip] const FLAGS3: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::PSEUDO).union(OpcodeFlags::VARIADIC);
#[rustfmt::skip] const FLAGS4: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::BRANCH).union(OpcodeFlags::LOAD).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::STORE).union(OpcodeFlags::TERMINATOR).union(OpcodeFlags::VARIADIC);
#[rustfmt::skip] const FLAGS5: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::CALL).union(OpcodeFlags::LOAD).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::STORE);
#[rustfmt::skip] const FLAGS6: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::STORE);
#[rustfmt::skip] const FLAGS7: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::PSEUDO);
#[rustfmt::skip] const FLAGS8: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::PSEUDO).union(OpcodeFlags::STORE);
#[rustfmt::skip] const FLAGS9: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::VARIADIC);
#[rustfmt::skip] const FLAGS10: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::STORE).union(OpcodeFlags::VARIADIC);
#[rustfmt::skip] const FLAGS11: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::PSEUDO).union(OpcodeFlags::STORE).union(OpcodeFlags::VARIADIC);
#[rustfmt::skip] const FLAGS12: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::BARRIER).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::RETURN).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::TERMINATOR);
#[rustfmt::skip] const FLAGS13: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::CALL).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::SIDE_EFFECTS);
#[rustfmt::skip] const FLAGS14: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::STORE).union(OpcodeFlags::VARIADIC);
#[rustfmt::skip] const FLAGS15: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::SIDE_EFFECTS);
#[rustfmt::skip] const FLAGS16: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::PSEUDO).union(OpcodeFlags::RETURN).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::TERMINATOR).union(OpcodeFlags::VARIADIC);
#[rustfmt::skip] const FLAGS17: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::PSEUDO).union(OpcodeFlags::RETURN).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::VARIADIC);
#[rustfmt::skip] const FLAGS18: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::CALL).union(OpcodeFlags::LOAD).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::VARIADIC);
#[rustfmt::skip] const FLAGS19: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::PSEUDO).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::STORE);
#[rustfmt::skip] const FLAGS20: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::BRANCH).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::TERMINATOR);
#[rustfmt::skip] const FLAGS21: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::CALL).union(OpcodeFlags::PSEUDO);
#[rustfmt::skip] const FLAGS22: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::BARRIER).union(OpcodeFlags::CALL).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::RETURN).union(OpcodeFlags::TERMINATOR);
#[rustfmt::skip] const FLAGS23: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::BARRIER).union(OpcodeFlags::CALL).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::RETURN).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::TERMINATOR);
#[rustfmt::skip] const FLAGS24: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::PSEUDO).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::TERMINATOR);
#[rustfmt::skip] const FLAGS25: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::STORE);
#[rustfmt::skip] const FLAGS26: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::BARRIER).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::RETURN).union(OpcodeFlags::TERMINATOR);
#[rustfmt::skip] const FLAGS27: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::BARRIER).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::RETURN).union(OpcodeFlags::TERMINATOR).union(OpcodeFlags::VARIADIC);
#[rustfmt::skip] const FLAGS28: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::BRANCH).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::TERMINATOR);
#[rustfmt::skip] const FLAGS29: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::CALL).union(OpcodeFlags::LOAD).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::STORE).union(OpcodeFlags::VARIADIC);
#[rustfmt::skip] const FLAGS30: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::PSEUDO).union(OpcodeFlags::TERMINATOR);
#[rustfmt::skip] const FLAGS31: OpcodeFlags = OpcodeFlags::empty().union(OpcodeFlags::BARRIER).union(OpcodeFlags::BRANCH).union(OpcodeFlags::PSEUDO).union(OpcodeFlags::TERMINATOR);

#[rustfmt::skip] const REGS0: &[&str] = &["scc"];
#[rustfmt::skip] const REGS1: &[&str] = &[];
#[rustfmt::skip] const REGS2: &[&str] = &["m0"];
#[rustfmt::skip] const REGS3: &[&str] = &["exec"];
#[rustfmt::skip] const REGS4: &[&str] = &["exec", "scc"];
#[rustfmt::skip] const REGS5: &[&str] = &["exec", "vcc"];
#[rustfmt::skip] const REGS6: &[&str] = &["vcc"];
