//! Shows a target's constraints the function as an edit would leave it.
//!
//! A constraint is about one operand of one instruction, and may look at the instructions that compute that
//! instruction's inputs. So an edit can break it from either end: at the operand, or at a definition behind it.

use super::{Editor, Sequence};
use bittracker::mir::{Block, Function, Inst, Operand, Use, VReg, Value};
use bittracker::target::{Opcode, Role};

/// How many definitions may lie between an edit and an operand whose constraint it breaks.
const DEPTH: usize = 6;
/// How many copies in a row [`Preview::source`] follows.
const COPIES: usize = 2;

/// The valid code that a target's later passes get wrong.
pub(crate) trait Constraints: Sync {
    /// Whether a later pass may get the operand of `form` at `position` wrong.
    fn forbid(&self, code: &Preview, form: Form, position: usize) -> bool;

    /// Whether `forbid` looks at the inputs of a definition with this opcode. It must have few operands.
    fn look_through(&self, opcode: Opcode) -> bool;
}

/// A function with one edit that has not been made yet.
pub(crate) struct Preview<'a> {
    function: &'a Function,
    edit: Edit<'a>,
}

#[derive(Clone, Copy)]
enum Edit<'a> {
    None,
    Sequence(&'a Sequence),
    Read(Use, Value),
}

/// An instruction of a [`Preview`].
#[derive(Clone, Copy)]
pub(crate) struct Form<'a> {
    pub opcode: Opcode,
    /// Where it stands, unless it is new.
    pub block: Option<Block>,
    operands: &'a [Operand],
    changed: Option<(usize, Value)>,
}

impl<'a> Form<'a> {
    fn new(opcode: Opcode, operands: &'a [Operand]) -> Self {
        Self { opcode, block: None, operands, changed: None }
    }

    /// The virtual register that it reads at `position`.
    pub fn input(&self, position: usize) -> Option<Value> {
        match self.changed {
            Some((changed, value)) if changed == position => Some(value),
            _ => self.operands.get(position)?.used(),
        }
    }

    /// The virtual registers that it writes.
    pub fn results(self) -> impl Iterator<Item = VReg> {
        self.operands.iter().map_while(Operand::defined)
    }

    /// The virtual registers that it reads.
    pub fn inputs(self) -> impl Iterator<Item = Value> {
        (0..self.operands.len()).filter_map(move |position| self.input(position))
    }

    pub fn imm(&self, position: usize) -> Option<i64> {
        self.operands.get(position)?.imm()
    }

    pub fn block_operand(&self, position: usize) -> Option<Block> {
        self.operands.get(position)?.block()
    }
}

impl<'a> Preview<'a> {
    fn form(&self, inst: Inst) -> Form<'a> {
        let changed = match self.edit {
            Edit::Read(at, value) if at.inst == inst => Some((at.operand, value)),
            _ => None,
        };
        let block = Some(self.function.block_of(inst));
        Form { changed, block, ..Form::new(self.function.opcode(inst), self.function.operands(inst)) }
    }

    /// The instruction that writes `reg`.
    pub fn def(&self, reg: VReg) -> Option<Form<'a>> {
        if let Edit::Sequence(sequence) = self.edit {
            if let Some(step) = sequence.steps.iter().find(|step| step.writes(reg)) {
                return Some(Form::new(step.opcode, &step.operands));
            }
            // Only the PHI of `Editor::replace_phi` writes a new register from outside its sequence.
            if sequence.position(reg).is_some() {
                return Some(Form::new(self.function.target().opcode("PHI")?, &[]));
            }
        }
        self.function.def(reg).map(|def| self.form(def))
    }

    /// What `value` is a copy of, if anything.
    pub fn origin(&self, mut value: Value) -> Value {
        let is_copy = |def: &Form| self.function.target().info(def.opcode).role == Role::Copy;
        for _ in 0..COPIES {
            match self.def(value.reg).filter(is_copy).and_then(|copy| copy.input(1)) {
                Some(input) if input.sub.is_none() || value.sub.is_none() => {
                    value = Value { reg: input.reg, sub: input.sub.or(value.sub) };
                }
                _ => break,
            }
        }
        value
    }

    /// The definition of `reg` past copies of whole registers, which LLVM removes before its later passes.
    pub fn source(&self, reg: VReg) -> Option<Form<'a>> {
        let mut def = self.def(reg)?;
        for _ in 0..COPIES {
            match def.input(1) {
                Some(Value { reg, sub: None })
                    if self.function.target().info(def.opcode).role == Role::Copy =>
                {
                    def = self.def(reg)?;
                }
                _ => break,
            }
        }
        Some(def)
    }

    /// The instructions that read `reg` before the edit, each with the position at which it does.
    pub fn users(&self, reg: VReg) -> impl Iterator<Item = (Form<'a>, usize)> {
        let uses = (reg.index() < self.function.regs().len()).then(|| self.function.real_uses(reg));
        uses.into_iter().flatten().map(|at| (self.form(at.inst), at.operand))
    }

    /// Whether the constraints hold for the present users of what `def` writes, and for theirs.
    fn users_hold(&self, constraints: &dyn Constraints, def: Form, depth: usize) -> bool {
        let existing = def.results().filter(|reg| reg.index() < self.function.regs().len());
        existing
            .flat_map(|reg| self.function.real_uses(reg))
            .all(|at| self.read_holds(constraints, at, depth))
    }

    fn read_holds(&self, constraints: &dyn Constraints, at: Use, depth: usize) -> bool {
        let user = self.form(at.inst);
        if constraints.forbid(self, user, at.operand) {
            return false;
        }
        depth == 0 || !constraints.look_through(user.opcode) || self.users_hold(constraints, user, depth - 1)
    }
}

impl Editor<'_> {
    /// Whether the operand at `at` breaks one of the target's constraints as it stands.
    pub(crate) fn is_forbidden(&self, at: Use) -> bool {
        let code = Preview { function: self.function, edit: Edit::None };
        self.backend.constraints().is_some_and(|it| it.forbid(&code, code.form(at.inst), at.operand))
    }

    /// Whether the target's constraints allow `sequence`, and allow the users of its results to read them.
    pub(crate) fn constraints_allow(&self, sequence: &Sequence) -> bool {
        let Some(constraints) = self.backend.constraints() else { return true };
        let code = Preview { function: self.function, edit: Edit::Sequence(sequence) };
        sequence.steps.iter().map(|step| Form::new(step.opcode, &step.operands)).all(|form| {
            !(0..form.operands.len()).any(|position| constraints.forbid(&code, form, position))
                && code.users_hold(constraints, form, DEPTH)
        })
    }

    /// Whether they allow the read at `at` to become a read of `new`.
    pub(super) fn constraints_allow_read(&self, at: Use, new: Value) -> bool {
        let code = Preview { function: self.function, edit: Edit::Read(at, new) };
        self.backend.constraints().is_none_or(|constraints| code.read_holds(constraints, at, DEPTH))
    }
}
