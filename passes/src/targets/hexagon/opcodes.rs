//! The opcodes that the Hexagon rules name. A misspelt one fails the build.

use bittracker::target::Opcode;
use bittracker::target::hexagon::HEXAGON;

pub(super) const fn named(name: &str) -> Opcode {
    HEXAGON.opcode(name).expect("the opcode table has every name that a rule uses")
}

macro_rules! opcodes {
    ($($constant:ident = $name:literal),* $(,)?) => {$(pub(super) const $constant: Opcode = named($name);)*};
}

opcodes! {
    COPY = "COPY", REG_SEQUENCE = "REG_SEQUENCE", IMPLICIT_DEF = "IMPLICIT_DEF",

    TFR = "A2_tfr", TFRSI = "A2_tfrsi", TFRPI = "A2_tfrpi", CONST64 = "CONST64", TRUE = "PS_true", FALSE = "PS_false",
    COMBINEII = "A2_combineii", COMBINEIU = "A4_combineii", COMBINEIR = "A4_combineir", COMBINERI = "A4_combineri",
    COMBINE_LL = "A2_combine_ll", COMBINE_LH = "A2_combine_lh", COMBINE_HL = "A2_combine_hl",
    COMBINE_HH = "A2_combine_hh", PACKHL = "S2_packhl",

    ZXTB = "A2_zxtb", ZXTH = "A2_zxth", SXTB = "A2_sxtb", SXTH = "A2_sxth", SXTW = "A2_sxtw",
    EXTRACTU = "S2_extractu", EXTRACT = "S4_extract", EXTRACTU_P = "S2_extractup", EXTRACT_P = "S4_extractp",
    INSERT = "S2_insert", BITSPLIT = "A4_bitspliti", SWIZ = "A2_swiz", BREV = "S2_brev", SPLATB = "S2_vsplatrb",

    ASL = "S2_asl_i_r", LSR = "S2_lsr_i_r", ASR = "S2_asr_i_r", ROL = "S6_rol_i_r", ASLH = "A2_aslh", ASRH = "A2_asrh",
    ASL_P = "S2_asl_i_p", LSR_P = "S2_lsr_i_p", ASR_P = "S2_asr_i_p", ROL_P = "S6_rol_i_p",
    ASL_OR = "S2_asl_i_r_or", LSR_OR = "S2_lsr_i_r_or",
    ANDI_ASL = "S4_andi_asl_ri", ANDI_LSR = "S4_andi_lsr_ri", ORI_ASL = "S4_ori_asl_ri", ORI_LSR = "S4_ori_lsr_ri",

    MIN = "A2_min", MAX = "A2_max", MINU = "A2_minu", MAXU = "A2_maxu",
    MUX = "C2_mux", MUXIR = "C2_muxir", MUXRI = "C2_muxri", JUMPT = "J2_jumpt", JUMPF = "J2_jumpf",

    AND = "A2_and", XOR = "A2_xor", SUB = "A2_sub", ADDADDI = "S4_addaddi", MPY_UP = "M2_mpy_up", MPY_UP_S1 = "M2_mpy_up_s1", MPY_UP_RND = "M2_dpmpyss_rnd_s0",
    DPMPYSS = "M2_dpmpyss_s0", DPMPYUU = "M2_dpmpyuu_s0",
    ADD = "A2_add", ADDASL = "S2_addasl_rrri",
    ADDI = "A2_addi", SUBRI = "A2_subri", OR = "A2_or", ANDIR = "A2_andir", ORIR = "A2_orir",
    OR_ANDI = "S4_or_andi", SETBIT = "S2_setbit_i", CLRBIT = "S2_clrbit_i", TOGGLEBIT = "S2_togglebit_i",

    ADD_P = "A2_addp", SUB_P = "A2_subp", ADD_WORD_P = "A2_addsp", ADD_CARRY_P = "A4_addp_c", SUB_CARRY_P = "A4_subp_c",

    CMPEQ_P = "C2_cmpeqp", CMPGT_P = "C2_cmpgtp", CMPGTU_P = "C2_cmpgtup", OR_P = "C2_or",
    CMPEQ = "C2_cmpeq", CMPGT = "C2_cmpgt", CMPGTU = "C2_cmpgtu",
    CMPEQI = "C2_cmpeqi", CMPGTI = "C2_cmpgti", CMPGTUI = "C2_cmpgtui",
    BITSCLRI = "C2_bitsclri", TSTBIT = "S2_tstbit_i", NTSTBIT = "S4_ntstbit_i", NOT_P = "C2_not", MUXII = "C2_muxii",
    MPYSMI = "M2_mpysmi",

    LOADRB = "L2_loadrb_io", LOADRUB = "L2_loadrub_io", LOADRH = "L2_loadrh_io", LOADRUH = "L2_loadruh_io",
    LOADRI = "L2_loadri_io",
    STORERB = "S2_storerb_io", STORERH = "S2_storerh_io", STORERI = "S2_storeri_io",
    STOREIRB = "S4_storeirb_io", STOREIRH = "S4_storeirh_io", STOREIRI = "S4_storeiri_io",
}
