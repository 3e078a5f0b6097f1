//! Calls of a generated function: what `driver.c` is given for each, and what the interpreter says it prints.
//!
//! The interpreter takes a callee to change all memory. So a call has *phases*, which end where the function
//! calls or returns. Before a phase the driver fills the lines of memory that it will touch. After it the
//! driver prints the callee's argument or the function's result, and those lines.

use crate::generate::{Case, file};
use bittracker::interpreter::{Action, Bits, Draw, End, Event, Inputs, Observed, Program};
use bittracker::mir::text::read_functions;
use bittracker::mir::{Function, Inst, Operand, VReg};
use bittracker::target::OpcodeFlags;
use bittracker::target::hexagon::PRED_REGS;
use fastrand::Rng;
use std::collections::BTreeMap;
use std::ops::Range;

/// The driver's code and data.
pub const DRIVER: Range<u64> = 0x5a00_0000..0x5a40_0000;
/// The stack pointer on entry. The function's frame lies between this and the driver.
pub const ENTRY_STACK: u64 = 0x5a80_0000;
/// The address of `@data`.
pub const DATA: u64 = 0x1234_5678;
/// Offsets of fixed stack objects count from this far below the stack pointer on entry.
const LINKAGE: u64 = 8;

const PAGE: u64 = 4096;
const LINE: u64 = 16;
const BLOCK_LIMIT: usize = 200;
/// How many calls of a function are wanted, and how many are tried.
const CALLS: (usize, usize) = (4, 12);

pub struct Call {
    pub seed: u64,
    pub arguments: [u32; 6],
    /// What the driver reads after the arguments.
    pub given: Vec<u8>,
    pub expected: Vec<Byte>,
}

/// One byte of the driver's output.
#[derive(Clone, Copy)]
pub struct Byte {
    pub value: u8,
    /// The bits that may be anything.
    pub undefined: u8,
    /// `None` in an argument or a result.
    pub address: Option<u64>,
}

/// Where the stack objects of a function lie, from [`LINKAGE`]. Some are out of the reach of short offsets.
fn stack_offsets(seed: u64) -> [u64; 2] {
    let far = [0, 0, 200, 4096, 70_000][seed as usize % 5];
    [8 + far, 40 + far]
}

/// `case` with its stack objects among the caller's, where their addresses do not depend on the frame's layout.
/// An object that nothing uses gives some functions a frame of their own.
pub fn with_known_stack(case: &Case) -> Case {
    let [first, second] = stack_offsets(case.seed);
    let own = ["", "", "{ id: 0, size: 24, alignment: 8 }", "{ id: 0, size: 9000, alignment: 8 }"];
    let (own, calls) = (own[case.seed as usize / 5 % 4], case.document.contains("J2_call"));
    let (head, rest) = case.document.split_once("stack:\n").expect("each function has stack objects");
    let body = rest[rest.find("body:").expect("and a body")..].replace("%stack.", "%fixed-stack.");
    case.with_document(&format!(
        "{head}frameInfo: {{ hasCalls: {calls}, adjustsStack: {calls} }}\nstack: [{own}]\nfixedStack:\n  \
         - {{ id: 0, offset: {first}, size: 32, alignment: 8, isAliased: true }}\n  \
         - {{ id: 1, offset: {second}, size: 32, alignment: 2, isAliased: true }}\n{body}"
    ))
}

/// Some calls of `case` whose outcome is defined. There are none if the interpreter has to make anything up.
pub fn choose(case: &Case) -> Vec<Call> {
    // The interpreter reports the addresses of volatile loads alone.
    let loud = case.with_document(&case.document.replace("(load ", "(volatile load "));
    let Ok(functions) = read_functions(&file(&[&loud])) else { return Vec::new() };
    let (program, mut rng) = (Program::new(&functions[0]), Rng::with_seed(case.seed));
    // The driver passes no vectors, and QEMU has only those of 128 bytes.
    if !is_closed(&program) || case.document.contains("COPY $v") || case.processor.contains("length64b") {
        return Vec::new();
    }
    (0..CALLS.1).filter_map(|_| interpret(&program, case.seed, rng.u64(..))).take(CALLS.0).collect()
}

fn is_closed(program: &Program) -> bool {
    let mut steps = program.function().blocks().flat_map(|block| program.steps(block));
    steps.all(|step| match &step.action {
        Action::Compute { .. } | Action::Undefine | Action::Jump(_) => true,
        Action::Effect(effect) => effect.calls || effect.returns,
        _ => false,
    })
}

/// `None` if the call does not end, lets an undefined value decide, or touches the driver or its own frame.
fn interpret(program: &Program, seed: u64, world: u64) -> Option<Call> {
    let (function, mut inputs) = (program.function(), Inputs::new(world));
    inputs.set("@data", DATA);
    inputs.set("@weak", 0);
    for (index, offset) in stack_offsets(seed).into_iter().enumerate() {
        inputs.set(format!("%stack.{index}"), ENTRY_STACK - LINKAGE + offset);
    }
    let (mut arguments, mut is_faithful) = ([None; 6], true);
    let trace = program.watch(&inputs, BLOCK_LIMIT, |reg, values| {
        let bits = values[reg.index()];
        is_faithful &= !misleads_qemu(function, reg, bits);
        for (position, word) in argument_words(function, reg).zip([bits.value, bits.value >> 32]) {
            arguments[position].get_or_insert(word as u32);
        }
    });
    if !is_faithful || trace.end != End::Returned {
        return None;
    }
    let arguments = arguments.map(Option::unwrap_or_default);
    let mut call = Call { seed, arguments, given: Vec::new(), expected: Vec::new() };
    let starts = |(at, event): (usize, &Event)| (event.observed == Observed::Effect).then_some(at);
    let mut from = 0;
    for (phase, end) in (0..).zip(trace.events.iter().enumerate().filter_map(starts)) {
        let value = passed_value(function, &trace.events[end + 1..])?;
        call.add_phase(function, &Inputs::new(world), phase, &trace.events[from..end], value)?;
        from = end;
    }
    Some(call)
}

/// The positions among the arguments of the words that `reg` copies. Those of `r0` after a call come too late.
fn argument_words(function: &Function, reg: VReg) -> Range<usize> {
    let source = function.def(reg).and_then(|def| function.operands(def).get(1));
    let Some(&Operand::Physical { name, .. }) = source else { return 0..0 };
    match function.text(name) {
        "d2" => 4..6,
        name => ["r0", "r1", "r2", "r3"].iter().position(|&it| it == name).map_or(0..0, |at| at..at + 1),
    }
}

/// QEMU 10 takes a `.new` jump if any bit of its predicate is set, where the machine reads only bit 0.
fn misleads_qemu(function: &Function, reg: VReg, bits: Bits) -> bool {
    function.class(reg) == PRED_REGS
        && bits.value & 1 == 0
        && (bits.value | bits.undefined) & 0xff != 0
        && function.blocks().len() > 1
}

/// What the call or return whose operands start `events` passes in `r0` or `d0`.
fn passed_value(function: &Function, events: &[Event]) -> Option<Bits> {
    events.iter().find_map(|event| {
        let (Observed::Operand(position), inst) = (event.observed, event.inst?) else { return None };
        let Operand::Physical { name, .. } = function.operands(inst)[position] else { return None };
        let unused = match function.text(name) {
            "r0" => u64::MAX << 32,
            "d0" if function.info(inst).flags.intersects(OpcodeFlags::RETURN) => 0,
            _ => return None,
        };
        let mut bits = event.bits;
        bits.undefined |= unused;
        Some(bits)
    })
}

impl Call {
    fn add_phase(
        &mut self,
        function: &Function,
        world: &Inputs,
        phase: u32,
        events: &[Event],
        value: Bits,
    ) -> Option<()> {
        let mut memory = BTreeMap::new();
        let initial = |address| world.draw(Draw::Byte { generation: phase, address }) as u8;
        for (at, event) in events.iter().enumerate() {
            let (size, stored) = match event.observed {
                Observed::Load(size) => (size, None),
                Observed::Store { bytes, .. }
                    if event.inst.is_some_and(|it| is_like_a_spill(function, it)) =>
                {
                    let mut bits = event.bits;
                    bits.undefined = u64::MAX;
                    (bytes, Some(bits))
                }
                Observed::Store { bytes, .. } => (bytes, Some(events[at + 1].bits)),
                _ => continue,
            };
            let start = event.bits.value & u64::from(u32::MAX);
            let end = start + u64::from(size);
            if event.bits.undefined != 0 || !is_usable(start..end) {
                return None;
            }
            for address in start / LINE * LINE..end.next_multiple_of(LINE) {
                let fresh = || Byte { value: initial(address), undefined: 0, address: Some(address) };
                memory.entry(address).or_insert_with(fresh);
            }
            for (address, byte) in (start..end).zip(stored.into_iter().flat_map(bytes)) {
                memory.insert(address, Byte { address: Some(address), ..byte });
            }
        }
        let result = phase.checked_sub(1).map_or(0, |effect| world.draw(Draw::Result { effect, index: 3 }));
        self.given.extend([memory.len() as u32 / LINE as u32, result as u32].map(u32::to_le_bytes).concat());
        for &address in memory.keys().step_by(LINE as usize) {
            self.given.extend((address as u32).to_le_bytes());
            self.given.extend((address..address + LINE).map(initial));
        }
        self.expected.extend(bytes(value).chain(memory.into_values()));
        Some(())
    }
}

/// llc may keep in a register what is stored at the start of a stack object whose address is never taken.
fn is_like_a_spill(function: &Function, store: Inst) -> bool {
    matches!(function.operands(store), [Operand::Frame { .. }, Operand::Imm(0), ..])
}

/// Whether a function may access these bytes. The machine traps unless an access is aligned. QEMU does not, which
/// lets many more functions run, but it goes wrong across a page, and llc rounds offsets into the stack.
fn is_usable(bytes: Range<u64>) -> bool {
    let is_on_stack = (ENTRY_STACK..ENTRY_STACK + 0x10_0000).contains(&bytes.start);
    let is_aligned = bytes.start.is_multiple_of(bytes.end - bytes.start);
    !(DRIVER.start..ENTRY_STACK).contains(&bytes.start)
        && (is_aligned || !is_on_stack && bytes.start / PAGE == (bytes.end - 1) / PAGE)
}

fn bytes(bits: Bits) -> impl Iterator<Item = Byte> {
    let pairs = bits.value.to_le_bytes().into_iter().zip(bits.undefined.to_le_bytes());
    pairs.map(|(value, undefined)| Byte { value, undefined, address: None })
}
