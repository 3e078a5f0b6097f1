//! Where operands come from: recent results above all, then arguments, constants and loads.

use super::body::{Arg, Body, Line, Value};
use crate::numbers::{mask, number, position};
use bittracker::target::RegClass;
use bittracker::target::hexagon::{DOUBLE_REGS, HEXAGON, HVX_VR, HVX_WR, INT_REGS, PRED_REGS};

impl Body {
    pub fn word(&mut self) -> Value {
        self.pick(INT_REGS)
    }

    pub fn pair(&mut self) -> Value {
        self.pick(DOUBLE_REGS)
    }

    pub fn scalar_class(&mut self) -> RegClass {
        self.one_of(&[INT_REGS, INT_REGS, INT_REGS, DOUBLE_REGS])
    }

    pub fn position(&mut self, width: i64) -> i64 {
        position(&mut self.rng, width as u32).into()
    }

    pub fn mask(&mut self) -> i64 {
        (mask(&mut self.rng, 32) as i32).into()
    }

    /// A value in `class` that is available here.
    pub fn pick(&mut self, class: RegClass) -> Value {
        let visible = (0..self.regs.len()).filter(|&reg| self.is_visible(reg));
        let values = visible.flat_map(|reg| {
            let parts = HEXAGON.class_info(self.regs[reg].class).parts.iter().map(|part| Some(part.0));
            parts.chain([None]).map(move |sub| Value { reg, sub })
        });
        let mut values: Vec<_> = values.filter(|&it| HEXAGON.is_subclass(self.class_of(it), class)).collect();
        let choice = self.rng.u8(..100);
        if choice < 60 && values.iter().any(|value| !self.regs[value.reg].is_read) {
            values.retain(|value| !self.regs[value.reg].is_read);
        }
        match choice {
            _ if values.is_empty() => self.fresh(class),
            0..75 => self.one_of(&values[values.len().saturating_sub(3)..]),
            75..88 => self.one_of(&values),
            _ => self.fresh(class),
        }
    }

    /// A value that owes little to the others.
    pub fn fresh(&mut self, class: RegClass) -> Value {
        match (class, self.rng.u8(..100)) {
            (_, 0..15) if self.features.undefined => self.define(class, Line::new("IMPLICIT_DEF", [])),
            (HVX_VR, _) => self.argument(class, &["v0", "v1", "v2"]),
            (HVX_WR, _) => op!(self, "V6_vcombine"),
            (PRED_REGS, 15..) => self.compare(),
            (_, 0..20) => self.any_constant(class),
            (_, 20..40) => self.load(class),
            (INT_REGS, _) => self.argument(class, &["r1", "r2", "r3"]),
            _ => self.argument(class, &["d2"]),
        }
    }

    /// The copy of one of these physical registers, made at the top of the entry block.
    pub fn argument(&mut self, class: RegClass, names: &[&'static str]) -> Value {
        let name = self.one_of(names);
        if let Some(&(_, value)) = self.arguments.iter().find(|argument| argument.0 == name) {
            return value;
        }
        let value = self.new_reg(class);
        self.regs[value.reg].block = 0;
        let line = Line::new("COPY", [Arg::Text(format!("${name}"))]);
        self.blocks[0].top.push(Line { results: vec![value.reg], ..line });
        self.arguments.push((name, value));
        value
    }

    pub fn any_constant(&mut self, class: RegClass) -> Value {
        let number = number(&mut self.rng, HEXAGON.class_info(class).width.into());
        self.constant(class, number as i64)
    }

    /// A scalar register that holds `number`.
    pub fn constant(&mut self, class: RegClass, number: i64) -> Value {
        let (high, low) = (number >> 32, i64::from(number as i32));
        match (class, self.rng.u8(..10)) {
            (PRED_REGS, 0..8) => op!(self, if number == 0 { "PS_false" } else { "PS_true" }),
            (PRED_REGS, _) => op!(self, "C2_tfrrp", number),
            (INT_REGS, 0) => op!(self, "CONST32", low),
            (INT_REGS, _) => op!(self, "A2_tfrsi", low),
            (_, 0..8) if i8::try_from(number).is_ok() => op!(self, "A2_tfrpi", number),
            (_, 0..6) if i8::try_from(low).is_ok() => op!(self, "A2_combineii", high, low),
            (_, 0..2) => op!(self, "A2_combinew", high, low),
            _ => op!(self, "CONST64", number),
        }
    }
}
