//! Each generic instruction has the types that its opcode takes.

use super::{Check, refuse};
use crate::mir::{Function, Inst};
use crate::target::{Role, generic};

pub(super) fn check(function: &Function, inst: Inst) -> Check {
    let (opcode, shapes) = (function.opcode(inst), function.shapes(inst));
    let demand = match function.role(inst) {
        Role::Phi => {
            let ty = function.results(inst).next().and_then(|reg| function.class(reg).ty());
            let mut inputs = function.phi_inputs(inst).filter_map(|(input, _)| input.used());
            let are_alike = ty.is_some() && inputs.all(|input| function.class(input.reg).ty() == ty);
            (!are_alike).then_some("registers of one type")
        }
        _ => generic::misfit(opcode, function.info(inst), &shapes),
    };
    demand
        .map_or(Ok(()), |demand| refuse(inst, None, format!("{} takes {demand}", function.opcode_name(inst))))
}
