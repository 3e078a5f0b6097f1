//! LLVM 22's facts about its generic opcodes. `make opcode-table` writes this file: do not edit it.
#![allow(missing_docs)]

use crate::target::rows::opcode;
use crate::target::{Opcode, OpcodeFlags, OpcodeInfo, OperandInfo, Role};

pub const G_ABDS: Opcode = Opcode::generic(0);
pub const G_ABDU: Opcode = Opcode::generic(1);
pub const G_ABS: Opcode = Opcode::generic(2);
pub const G_ADD: Opcode = Opcode::generic(3);
pub const G_ADDRSPACE_CAST: Opcode = Opcode::generic(4);
pub const G_AND: Opcode = Opcode::generic(5);
pub const G_ANYEXT: Opcode = Opcode::generic(6);
pub const G_ASHR: Opcode = Opcode::generic(7);
pub const G_ASSERT_ALIGN: Opcode = Opcode::generic(8);
pub const G_ASSERT_SEXT: Opcode = Opcode::generic(9);
pub const G_ASSERT_ZEXT: Opcode = Opcode::generic(10);
pub const G_ATOMICRMW_ADD: Opcode = Opcode::generic(11);
pub const G_ATOMICRMW_AND: Opcode = Opcode::generic(12);
pub const G_ATOMICRMW_FADD: Opcode = Opcode::generic(13);
pub const G_ATOMICRMW_FMAX: Opcode = Opcode::generic(14);
pub const G_ATOMICRMW_FMAXIMUM: Opcode = Opcode::generic(15);
pub const G_ATOMICRMW_FMIN: Opcode = Opcode::generic(16);
pub const G_ATOMICRMW_FMINIMUM: Opcode = Opcode::generic(17);
pub const G_ATOMICRMW_FSUB: Opcode = Opcode::generic(18);
pub const G_ATOMICRMW_MAX: Opcode = Opcode::generic(19);
pub const G_ATOMICRMW_MIN: Opcode = Opcode::generic(20);
pub const G_ATOMICRMW_NAND: Opcode = Opcode::generic(21);
pub const G_ATOMICRMW_OR: Opcode = Opcode::generic(22);
pub const G_ATOMICRMW_SUB: Opcode = Opcode::generic(23);
pub const G_ATOMICRMW_UDEC_WRAP: Opcode = Opcode::generic(24);
pub const G_ATOMICRMW_UINC_WRAP: Opcode = Opcode::generic(25);
pub const G_ATOMICRMW_UMAX: Opcode = Opcode::generic(26);
pub const G_ATOMICRMW_UMIN: Opcode = Opcode::generic(27);
pub const G_ATOMICRMW_USUB_COND: Opcode = Opcode::generic(28);
pub const G_ATOMICRMW_USUB_SAT: Opcode = Opcode::generic(29);
pub const G_ATOMICRMW_XCHG: Opcode = Opcode::generic(30);
pub const G_ATOMICRMW_XOR: Opcode = Opcode::generic(31);
pub const G_ATOMIC_CMPXCHG: Opcode = Opcode::generic(32);
pub const G_ATOMIC_CMPXCHG_WITH_SUCCESS: Opcode = Opcode::generic(33);
pub const G_BITCAST: Opcode = Opcode::generic(34);
pub const G_BITREVERSE: Opcode = Opcode::generic(35);
pub const G_BLOCK_ADDR: Opcode = Opcode::generic(36);
pub const G_BR: Opcode = Opcode::generic(37);
pub const G_BRCOND: Opcode = Opcode::generic(38);
pub const G_BRINDIRECT: Opcode = Opcode::generic(39);
pub const G_BRJT: Opcode = Opcode::generic(40);
pub const G_BSWAP: Opcode = Opcode::generic(41);
pub const G_BUILD_VECTOR: Opcode = Opcode::generic(42);
pub const G_BUILD_VECTOR_TRUNC: Opcode = Opcode::generic(43);
pub const G_BZERO: Opcode = Opcode::generic(44);
pub const G_CONCAT_VECTORS: Opcode = Opcode::generic(45);
pub const G_CONSTANT: Opcode = Opcode::generic(46);
pub const G_CONSTANT_FOLD_BARRIER: Opcode = Opcode::generic(47);
pub const G_CONSTANT_POOL: Opcode = Opcode::generic(48);
pub const G_CTLZ: Opcode = Opcode::generic(49);
pub const G_CTLZ_ZERO_UNDEF: Opcode = Opcode::generic(50);
pub const G_CTPOP: Opcode = Opcode::generic(51);
pub const G_CTTZ: Opcode = Opcode::generic(52);
pub const G_CTTZ_ZERO_UNDEF: Opcode = Opcode::generic(53);
pub const G_DEBUGTRAP: Opcode = Opcode::generic(54);
pub const G_DYN_STACKALLOC: Opcode = Opcode::generic(55);
pub const G_EXTRACT: Opcode = Opcode::generic(56);
pub const G_EXTRACT_SUBVECTOR: Opcode = Opcode::generic(57);
pub const G_EXTRACT_VECTOR_ELT: Opcode = Opcode::generic(58);
pub const G_FABS: Opcode = Opcode::generic(59);
pub const G_FACOS: Opcode = Opcode::generic(60);
pub const G_FADD: Opcode = Opcode::generic(61);
pub const G_FASIN: Opcode = Opcode::generic(62);
pub const G_FATAN: Opcode = Opcode::generic(63);
pub const G_FATAN2: Opcode = Opcode::generic(64);
pub const G_FCANONICALIZE: Opcode = Opcode::generic(65);
pub const G_FCEIL: Opcode = Opcode::generic(66);
pub const G_FCMP: Opcode = Opcode::generic(67);
pub const G_FCONSTANT: Opcode = Opcode::generic(68);
pub const G_FCOPYSIGN: Opcode = Opcode::generic(69);
pub const G_FCOS: Opcode = Opcode::generic(70);
pub const G_FCOSH: Opcode = Opcode::generic(71);
pub const G_FDIV: Opcode = Opcode::generic(72);
pub const G_FENCE: Opcode = Opcode::generic(73);
pub const G_FEXP: Opcode = Opcode::generic(74);
pub const G_FEXP10: Opcode = Opcode::generic(75);
pub const G_FEXP2: Opcode = Opcode::generic(76);
pub const G_FFLOOR: Opcode = Opcode::generic(77);
pub const G_FFREXP: Opcode = Opcode::generic(78);
pub const G_FLDEXP: Opcode = Opcode::generic(79);
pub const G_FLOG: Opcode = Opcode::generic(80);
pub const G_FLOG10: Opcode = Opcode::generic(81);
pub const G_FLOG2: Opcode = Opcode::generic(82);
pub const G_FMA: Opcode = Opcode::generic(83);
pub const G_FMAD: Opcode = Opcode::generic(84);
pub const G_FMAXIMUM: Opcode = Opcode::generic(85);
pub const G_FMAXIMUMNUM: Opcode = Opcode::generic(86);
pub const G_FMAXNUM: Opcode = Opcode::generic(87);
pub const G_FMAXNUM_IEEE: Opcode = Opcode::generic(88);
pub const G_FMINIMUM: Opcode = Opcode::generic(89);
pub const G_FMINIMUMNUM: Opcode = Opcode::generic(90);
pub const G_FMINNUM: Opcode = Opcode::generic(91);
pub const G_FMINNUM_IEEE: Opcode = Opcode::generic(92);
pub const G_FMODF: Opcode = Opcode::generic(93);
pub const G_FMUL: Opcode = Opcode::generic(94);
pub const G_FNEARBYINT: Opcode = Opcode::generic(95);
pub const G_FNEG: Opcode = Opcode::generic(96);
pub const G_FPEXT: Opcode = Opcode::generic(97);
pub const G_FPOW: Opcode = Opcode::generic(98);
pub const G_FPOWI: Opcode = Opcode::generic(99);
pub const G_FPTOSI: Opcode = Opcode::generic(100);
pub const G_FPTOSI_SAT: Opcode = Opcode::generic(101);
pub const G_FPTOUI: Opcode = Opcode::generic(102);
pub const G_FPTOUI_SAT: Opcode = Opcode::generic(103);
pub const G_FPTRUNC: Opcode = Opcode::generic(104);
pub const G_FRAME_INDEX: Opcode = Opcode::generic(105);
pub const G_FREEZE: Opcode = Opcode::generic(106);
pub const G_FREM: Opcode = Opcode::generic(107);
pub const G_FRINT: Opcode = Opcode::generic(108);
pub const G_FSHL: Opcode = Opcode::generic(109);
pub const G_FSHR: Opcode = Opcode::generic(110);
pub const G_FSIN: Opcode = Opcode::generic(111);
pub const G_FSINCOS: Opcode = Opcode::generic(112);
pub const G_FSINH: Opcode = Opcode::generic(113);
pub const G_FSQRT: Opcode = Opcode::generic(114);
pub const G_FSUB: Opcode = Opcode::generic(115);
pub const G_FTAN: Opcode = Opcode::generic(116);
pub const G_FTANH: Opcode = Opcode::generic(117);
pub const G_GET_FPENV: Opcode = Opcode::generic(118);
pub const G_GET_FPMODE: Opcode = Opcode::generic(119);
pub const G_GET_ROUNDING: Opcode = Opcode::generic(120);
pub const G_GLOBAL_VALUE: Opcode = Opcode::generic(121);
pub const G_ICMP: Opcode = Opcode::generic(122);
pub const G_IMPLICIT_DEF: Opcode = Opcode::generic(123);
pub const G_INDEXED_LOAD: Opcode = Opcode::generic(124);
pub const G_INDEXED_SEXTLOAD: Opcode = Opcode::generic(125);
pub const G_INDEXED_STORE: Opcode = Opcode::generic(126);
pub const G_INDEXED_ZEXTLOAD: Opcode = Opcode::generic(127);
pub const G_INSERT: Opcode = Opcode::generic(128);
pub const G_INSERT_SUBVECTOR: Opcode = Opcode::generic(129);
pub const G_INSERT_VECTOR_ELT: Opcode = Opcode::generic(130);
pub const G_INTRINSIC: Opcode = Opcode::generic(131);
pub const G_INTRINSIC_CONVERGENT: Opcode = Opcode::generic(132);
pub const G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS: Opcode = Opcode::generic(133);
pub const G_INTRINSIC_FPTRUNC_ROUND: Opcode = Opcode::generic(134);
pub const G_INTRINSIC_LLRINT: Opcode = Opcode::generic(135);
pub const G_INTRINSIC_LRINT: Opcode = Opcode::generic(136);
pub const G_INTRINSIC_ROUND: Opcode = Opcode::generic(137);
pub const G_INTRINSIC_ROUNDEVEN: Opcode = Opcode::generic(138);
pub const G_INTRINSIC_TRUNC: Opcode = Opcode::generic(139);
pub const G_INTRINSIC_W_SIDE_EFFECTS: Opcode = Opcode::generic(140);
pub const G_INTTOPTR: Opcode = Opcode::generic(141);
pub const G_INVOKE_REGION_START: Opcode = Opcode::generic(142);
pub const G_IS_FPCLASS: Opcode = Opcode::generic(143);
pub const G_JUMP_TABLE: Opcode = Opcode::generic(144);
pub const G_LLROUND: Opcode = Opcode::generic(145);
pub const G_LOAD: Opcode = Opcode::generic(146);
pub const G_LROUND: Opcode = Opcode::generic(147);
pub const G_LSHR: Opcode = Opcode::generic(148);
pub const G_MEMCPY: Opcode = Opcode::generic(149);
pub const G_MEMCPY_INLINE: Opcode = Opcode::generic(150);
pub const G_MEMMOVE: Opcode = Opcode::generic(151);
pub const G_MEMSET: Opcode = Opcode::generic(152);
pub const G_MERGE_VALUES: Opcode = Opcode::generic(153);
pub const G_MUL: Opcode = Opcode::generic(154);
pub const G_OR: Opcode = Opcode::generic(155);
pub const G_PHI: Opcode = Opcode::generic(156);
pub const G_PREFETCH: Opcode = Opcode::generic(157);
pub const G_PTRAUTH_GLOBAL_VALUE: Opcode = Opcode::generic(158);
pub const G_PTRMASK: Opcode = Opcode::generic(159);
pub const G_PTRTOINT: Opcode = Opcode::generic(160);
pub const G_PTR_ADD: Opcode = Opcode::generic(161);
pub const G_READCYCLECOUNTER: Opcode = Opcode::generic(162);
pub const G_READSTEADYCOUNTER: Opcode = Opcode::generic(163);
pub const G_READ_REGISTER: Opcode = Opcode::generic(164);
pub const G_RESET_FPENV: Opcode = Opcode::generic(165);
pub const G_RESET_FPMODE: Opcode = Opcode::generic(166);
pub const G_ROTL: Opcode = Opcode::generic(167);
pub const G_ROTR: Opcode = Opcode::generic(168);
pub const G_SADDE: Opcode = Opcode::generic(169);
pub const G_SADDO: Opcode = Opcode::generic(170);
pub const G_SADDSAT: Opcode = Opcode::generic(171);
pub const G_SAVGCEIL: Opcode = Opcode::generic(172);
pub const G_SAVGFLOOR: Opcode = Opcode::generic(173);
pub const G_SBFX: Opcode = Opcode::generic(174);
pub const G_SCMP: Opcode = Opcode::generic(175);
pub const G_SDIV: Opcode = Opcode::generic(176);
pub const G_SDIVFIX: Opcode = Opcode::generic(177);
pub const G_SDIVFIXSAT: Opcode = Opcode::generic(178);
pub const G_SDIVREM: Opcode = Opcode::generic(179);
pub const G_SELECT: Opcode = Opcode::generic(180);
pub const G_SET_FPENV: Opcode = Opcode::generic(181);
pub const G_SET_FPMODE: Opcode = Opcode::generic(182);
pub const G_SET_ROUNDING: Opcode = Opcode::generic(183);
pub const G_SEXT: Opcode = Opcode::generic(184);
pub const G_SEXTLOAD: Opcode = Opcode::generic(185);
pub const G_SEXT_INREG: Opcode = Opcode::generic(186);
pub const G_SHL: Opcode = Opcode::generic(187);
pub const G_SHUFFLE_VECTOR: Opcode = Opcode::generic(188);
pub const G_SITOFP: Opcode = Opcode::generic(189);
pub const G_SMAX: Opcode = Opcode::generic(190);
pub const G_SMIN: Opcode = Opcode::generic(191);
pub const G_SMULFIX: Opcode = Opcode::generic(192);
pub const G_SMULFIXSAT: Opcode = Opcode::generic(193);
pub const G_SMULH: Opcode = Opcode::generic(194);
pub const G_SMULO: Opcode = Opcode::generic(195);
pub const G_SPLAT_VECTOR: Opcode = Opcode::generic(196);
pub const G_SREM: Opcode = Opcode::generic(197);
pub const G_SSHLSAT: Opcode = Opcode::generic(198);
pub const G_SSUBE: Opcode = Opcode::generic(199);
pub const G_SSUBO: Opcode = Opcode::generic(200);
pub const G_SSUBSAT: Opcode = Opcode::generic(201);
pub const G_STACKRESTORE: Opcode = Opcode::generic(202);
pub const G_STACKSAVE: Opcode = Opcode::generic(203);
pub const G_STEP_VECTOR: Opcode = Opcode::generic(204);
pub const G_STORE: Opcode = Opcode::generic(205);
pub const G_STRICT_FADD: Opcode = Opcode::generic(206);
pub const G_STRICT_FDIV: Opcode = Opcode::generic(207);
pub const G_STRICT_FLDEXP: Opcode = Opcode::generic(208);
pub const G_STRICT_FMA: Opcode = Opcode::generic(209);
pub const G_STRICT_FMUL: Opcode = Opcode::generic(210);
pub const G_STRICT_FREM: Opcode = Opcode::generic(211);
pub const G_STRICT_FSQRT: Opcode = Opcode::generic(212);
pub const G_STRICT_FSUB: Opcode = Opcode::generic(213);
pub const G_SUB: Opcode = Opcode::generic(214);
pub const G_TRAP: Opcode = Opcode::generic(215);
pub const G_TRUNC: Opcode = Opcode::generic(216);
pub const G_TRUNC_SSAT_S: Opcode = Opcode::generic(217);
pub const G_TRUNC_SSAT_U: Opcode = Opcode::generic(218);
pub const G_TRUNC_USAT_U: Opcode = Opcode::generic(219);
pub const G_UADDE: Opcode = Opcode::generic(220);
pub const G_UADDO: Opcode = Opcode::generic(221);
pub const G_UADDSAT: Opcode = Opcode::generic(222);
pub const G_UAVGCEIL: Opcode = Opcode::generic(223);
pub const G_UAVGFLOOR: Opcode = Opcode::generic(224);
pub const G_UBFX: Opcode = Opcode::generic(225);
pub const G_UBSANTRAP: Opcode = Opcode::generic(226);
pub const G_UCMP: Opcode = Opcode::generic(227);
pub const G_UDIV: Opcode = Opcode::generic(228);
pub const G_UDIVFIX: Opcode = Opcode::generic(229);
pub const G_UDIVFIXSAT: Opcode = Opcode::generic(230);
pub const G_UDIVREM: Opcode = Opcode::generic(231);
pub const G_UITOFP: Opcode = Opcode::generic(232);
pub const G_UMAX: Opcode = Opcode::generic(233);
pub const G_UMIN: Opcode = Opcode::generic(234);
pub const G_UMULFIX: Opcode = Opcode::generic(235);
pub const G_UMULFIXSAT: Opcode = Opcode::generic(236);
pub const G_UMULH: Opcode = Opcode::generic(237);
pub const G_UMULO: Opcode = Opcode::generic(238);
pub const G_UNMERGE_VALUES: Opcode = Opcode::generic(239);
pub const G_UREM: Opcode = Opcode::generic(240);
pub const G_USHLSAT: Opcode = Opcode::generic(241);
pub const G_USUBE: Opcode = Opcode::generic(242);
pub const G_USUBO: Opcode = Opcode::generic(243);
pub const G_USUBSAT: Opcode = Opcode::generic(244);
pub const G_VAARG: Opcode = Opcode::generic(245);
pub const G_VASTART: Opcode = Opcode::generic(246);
pub const G_VECREDUCE_ADD: Opcode = Opcode::generic(247);
pub const G_VECREDUCE_AND: Opcode = Opcode::generic(248);
pub const G_VECREDUCE_FADD: Opcode = Opcode::generic(249);
pub const G_VECREDUCE_FMAX: Opcode = Opcode::generic(250);
pub const G_VECREDUCE_FMAXIMUM: Opcode = Opcode::generic(251);
pub const G_VECREDUCE_FMIN: Opcode = Opcode::generic(252);
pub const G_VECREDUCE_FMINIMUM: Opcode = Opcode::generic(253);
pub const G_VECREDUCE_FMUL: Opcode = Opcode::generic(254);
pub const G_VECREDUCE_MUL: Opcode = Opcode::generic(255);
pub const G_VECREDUCE_OR: Opcode = Opcode::generic(256);
pub const G_VECREDUCE_SEQ_FADD: Opcode = Opcode::generic(257);
pub const G_VECREDUCE_SEQ_FMUL: Opcode = Opcode::generic(258);
pub const G_VECREDUCE_SMAX: Opcode = Opcode::generic(259);
pub const G_VECREDUCE_SMIN: Opcode = Opcode::generic(260);
pub const G_VECREDUCE_UMAX: Opcode = Opcode::generic(261);
pub const G_VECREDUCE_UMIN: Opcode = Opcode::generic(262);
pub const G_VECREDUCE_XOR: Opcode = Opcode::generic(263);
pub const G_VECTOR_COMPRESS: Opcode = Opcode::generic(264);
pub const G_VSCALE: Opcode = Opcode::generic(265);
pub const G_WRITE_REGISTER: Opcode = Opcode::generic(266);
pub const G_XOR: Opcode = Opcode::generic(267);
pub const G_ZEXT: Opcode = Opcode::generic(268);
pub const G_ZEXTLOAD: Opcode = Opcode::generic(269);

#[rustfmt::skip]
pub(in crate::target) static OPCODES: &[OpcodeInfo] = &[
    opcode("G_ABDS", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_ABDU", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_ABS", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_ADD", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_ADDRSPACE_CAST", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_AND", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_ANYEXT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_ASHR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_ASSERT_ALIGN", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_ASSERT_SEXT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_ASSERT_ZEXT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_ATOMICRMW_ADD", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_AND", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_FADD", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_FMAX", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_FMAXIMUM", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_FMIN", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_FMINIMUM", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_FSUB", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_MAX", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_MIN", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_NAND", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_OR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_SUB", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_UDEC_WRAP", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_UINC_WRAP", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_UMAX", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_UMIN", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_USUB_COND", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_USUB_SAT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_XCHG", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMICRMW_XOR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMIC_CMPXCHG", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_ATOMIC_CMPXCHG_WITH_SUCCESS", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(2), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_BITCAST", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_BITREVERSE", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_BLOCK_ADDR", 1, &[OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_BR", 0, &[OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::BARRIER).union(OpcodeFlags::BRANCH).union(OpcodeFlags::TERMINATOR), 0, 0),
    opcode("G_BRCOND", 0, &[OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::BRANCH).union(OpcodeFlags::TERMINATOR), 0, 0),
    opcode("G_BRINDIRECT", 0, &[OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::BARRIER).union(OpcodeFlags::BRANCH).union(OpcodeFlags::TERMINATOR), 0, 0),
    opcode("G_BRJT", 0, &[OperandInfo::Typed(0), OperandInfo::Other, OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::BARRIER).union(OpcodeFlags::BRANCH).union(OpcodeFlags::TERMINATOR), 0, 0),
    opcode("G_BSWAP", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_BUILD_VECTOR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::VARIADIC), 0, 0),
    opcode("G_BUILD_VECTOR_TRUNC", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::VARIADIC), 0, 0),
    opcode("G_BZERO", 0, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::STORE), 0, 0),
    opcode("G_CONCAT_VECTORS", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::VARIADIC), 0, 0),
    opcode("G_CONSTANT", 1, &[OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_CONSTANT_FOLD_BARRIER", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_CONSTANT_POOL", 1, &[OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_CTLZ", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_CTLZ_ZERO_UNDEF", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_CTPOP", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_CTTZ", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_CTTZ_ZERO_UNDEF", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_DEBUGTRAP", 0, &[], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_DYN_STACKALLOC", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_EXTRACT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_EXTRACT_SUBVECTOR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_EXTRACT_VECTOR_ELT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(2)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FABS", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FACOS", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FADD", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_FASIN", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FATAN", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FATAN2", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FCANONICALIZE", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FCEIL", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FCMP", 1, &[OperandInfo::Typed(0), OperandInfo::Other, OperandInfo::Typed(1), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FCONSTANT", 1, &[OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FCOPYSIGN", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FCOS", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FCOSH", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FDIV", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FENCE", 0, &[OperandInfo::Other, OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_FEXP", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FEXP10", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FEXP2", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FFLOOR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FFREXP", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FLDEXP", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FLOG", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FLOG10", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FLOG2", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FMA", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FMAD", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FMAXIMUM", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_FMAXIMUMNUM", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_FMAXNUM", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_FMAXNUM_IEEE", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_FMINIMUM", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_FMINIMUMNUM", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_FMINNUM", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_FMINNUM_IEEE", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_FMODF", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FMUL", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_FNEARBYINT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FNEG", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FPEXT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FPOW", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FPOWI", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FPTOSI", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FPTOSI_SAT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FPTOUI", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FPTOUI_SAT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FPTRUNC", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FRAME_INDEX", 1, &[OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FREEZE", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FREM", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FRINT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FSHL", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FSHR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FSIN", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FSINCOS", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FSINH", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FSQRT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FSUB", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FTAN", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_FTANH", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_GET_FPENV", 1, &[OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_GET_FPMODE", 1, &[OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_GET_ROUNDING", 1, &[OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_GLOBAL_VALUE", 1, &[OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_ICMP", 1, &[OperandInfo::Typed(0), OperandInfo::Other, OperandInfo::Typed(1), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    OpcodeInfo { role: Role::Undefined, ..opcode("G_IMPLICIT_DEF", 1, &[OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0) },
    opcode("G_INDEXED_LOAD", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(1), OperandInfo::Typed(2), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD), 0, 0),
    opcode("G_INDEXED_SEXTLOAD", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(1), OperandInfo::Typed(2), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD), 0, 0),
    opcode("G_INDEXED_STORE", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0), OperandInfo::Typed(2), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::STORE), 0, 0),
    opcode("G_INDEXED_ZEXTLOAD", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(1), OperandInfo::Typed(2), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD), 0, 0),
    opcode("G_INSERT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_INSERT_SUBVECTOR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_INSERT_VECTOR_ELT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(2)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_INTRINSIC", 0, &[OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::VARIADIC), 0, 0),
    opcode("G_INTRINSIC_CONVERGENT", 0, &[OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::VARIADIC), 0, 0),
    opcode("G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS", 0, &[OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::STORE).union(OpcodeFlags::VARIADIC), 0, 0),
    opcode("G_INTRINSIC_FPTRUNC_ROUND", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_INTRINSIC_LLRINT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_INTRINSIC_LRINT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_INTRINSIC_ROUND", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_INTRINSIC_ROUNDEVEN", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_INTRINSIC_TRUNC", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_INTRINSIC_W_SIDE_EFFECTS", 0, &[OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::STORE).union(OpcodeFlags::VARIADIC), 0, 0),
    opcode("G_INTTOPTR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_INVOKE_REGION_START", 0, &[], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::TERMINATOR), 0, 0),
    opcode("G_IS_FPCLASS", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_JUMP_TABLE", 1, &[OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_LLROUND", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_LOAD", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD), 0, 0),
    opcode("G_LROUND", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_LSHR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_MEMCPY", 0, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(2), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_MEMCPY_INLINE", 0, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(2)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_MEMMOVE", 0, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(2), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_MEMSET", 0, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(2), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::STORE), 0, 0),
    opcode("G_MERGE_VALUES", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::VARIADIC), 0, 0),
    opcode("G_MUL", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_OR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    OpcodeInfo { role: Role::Phi, ..opcode("G_PHI", 1, &[OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::VARIADIC), 0, 0) },
    opcode("G_PREFETCH", 0, &[OperandInfo::Typed(0), OperandInfo::Other, OperandInfo::Other, OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_PTRAUTH_GLOBAL_VALUE", 1, &[OperandInfo::Typed(0), OperandInfo::Other, OperandInfo::Other, OperandInfo::Typed(1), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_PTRMASK", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_PTRTOINT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_PTR_ADD", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_READCYCLECOUNTER", 1, &[OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_READSTEADYCOUNTER", 1, &[OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_READ_REGISTER", 1, &[OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_RESET_FPENV", 0, &[], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_RESET_FPMODE", 0, &[], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_ROTL", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_ROTR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SADDE", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SADDO", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_SADDSAT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_SAVGCEIL", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SAVGFLOOR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SBFX", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SCMP", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SDIV", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SDIVFIX", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SDIVFIXSAT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SDIVREM", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SELECT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SET_FPENV", 0, &[OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_SET_FPMODE", 0, &[OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_SET_ROUNDING", 0, &[OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_SEXT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SEXTLOAD", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD), 0, 0),
    opcode("G_SEXT_INREG", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SHL", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SHUFFLE_VECTOR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(1), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SITOFP", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SMAX", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_SMIN", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_SMULFIX", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_SMULFIXSAT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_SMULH", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_SMULO", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_SPLAT_VECTOR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SREM", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SSHLSAT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SSUBE", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SSUBO", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_SSUBSAT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_STACKRESTORE", 0, &[OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_STACKSAVE", 1, &[OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_STEP_VECTOR", 1, &[OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_STORE", 0, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::STORE), 0, 0),
    opcode("G_STRICT_FADD", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES).union(OpcodeFlags::RAISES).union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_STRICT_FDIV", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::RAISES).union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_STRICT_FLDEXP", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::RAISES).union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_STRICT_FMA", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::RAISES).union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_STRICT_FMUL", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES).union(OpcodeFlags::RAISES).union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_STRICT_FREM", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::RAISES).union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_STRICT_FSQRT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::RAISES).union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_STRICT_FSUB", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::RAISES).union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_SUB", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_TRAP", 0, &[], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_TRUNC", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_TRUNC_SSAT_S", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_TRUNC_SSAT_U", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_TRUNC_USAT_U", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_UADDE", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_UADDO", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_UADDSAT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_UAVGCEIL", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_UAVGFLOOR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_UBFX", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_UBSANTRAP", 0, &[OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_UCMP", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_UDIV", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_UDIVFIX", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_UDIVFIXSAT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_UDIVREM", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_UITOFP", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_UMAX", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_UMIN", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_UMULFIX", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_UMULFIXSAT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_UMULH", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_UMULO", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_UNMERGE_VALUES", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::VARIADIC), 0, 0),
    opcode("G_UREM", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_USHLSAT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_USUBE", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_USUBO", 2, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_USUBSAT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VAARG", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD).union(OpcodeFlags::STORE), 0, 0),
    opcode("G_VASTART", 0, &[OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::STORE), 0, 0),
    opcode("G_VECREDUCE_ADD", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_AND", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_FADD", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_FMAX", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_FMAXIMUM", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_FMIN", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_FMINIMUM", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_FMUL", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_MUL", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_OR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_SEQ_FADD", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(2)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_SEQ_FMUL", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(2)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_SMAX", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_SMIN", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_UMAX", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_UMIN", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECREDUCE_XOR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VECTOR_COMPRESS", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(1), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_VSCALE", 1, &[OperandInfo::Typed(0), OperandInfo::Other], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_WRITE_REGISTER", 0, &[OperandInfo::Other, OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::SIDE_EFFECTS), 0, 0),
    opcode("G_XOR", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(0), OperandInfo::Typed(0)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::COMMUTES), 0, 0),
    opcode("G_ZEXT", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty(), 0, 0),
    opcode("G_ZEXTLOAD", 1, &[OperandInfo::Typed(0), OperandInfo::Typed(1)], [&[], &[]], OpcodeFlags::empty().union(OpcodeFlags::LOAD), 0, 0),
];
