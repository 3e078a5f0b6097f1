//! The opcodes that a formula may become. Only their names are listed: their forms come from the definitions.

use super::form::Form;
use bittracker::semantics::Op;
use bittracker::target::Opcode;
use bittracker::target::hexagon::HEXAGON;
use std::sync::{LazyLock, OnceLock};

/// The form of `opcode`, read on first use.
pub fn form(opcode: Opcode) -> Option<&'static Form> {
    type Slot = OnceLock<Option<Box<Form>>>;
    static FORMS: LazyLock<Vec<Slot>> = LazyLock::new(|| HEXAGON.opcodes().map(|_| Slot::new()).collect());
    FORMS
        .get(opcode.index())?
        .get_or_init(|| Form::read(HEXAGON.definition(opcode)?).map(Box::new))
        .as_deref()
}

/// Opcodes with their forms. Most files need few families, so each is read on first use.
pub(super) struct Family {
    /// Separated by spaces. `{a,b}` stands for each of its parts.
    names: &'static str,
    members: OnceLock<Vec<(Opcode, &'static Form)>>,
}

const fn family(names: &'static str) -> Family {
    Family { names, members: OnceLock::new() }
}

static SUMS: Family = family(
    "A2_{add,sub,addi,subri} S4_{addaddi,subaddi} M2_{acci,accii,nacci,naccii,subacc} S2_addasl_rrri \
     S2_{asl,lsr,asr}_i_r_{acc,nac} S4_{addi,subi}_{asl,lsr}_ri",
);
static PRODUCTS: Family = family("M2_{mpyi,mpysip,maci,mnaci,macsip,macsin} M4_mpy{rr,ri}_add{r,i}");
static HALFWORD_PRODUCTS: Family = family("M2_mpy{,u}{,_acc,_nac}_{ll,lh,hl,hh}_s{0,1}");
static LOGIC: Family = family(
    "A2_{and,or,xor,andir,orir} M4_{and_and,and_or,and_xor,or_and,or_or,or_xor,xor_and,xor_or} M2_xor_xacc \
     S4_or_{andi,ori} S2_{asl,lsr,asr}_i_r_{and,or} S2_{asl,lsr}_i_r_xacc S4_{andi,ori}_{asl,lsr}_ri",
);
static PAIR_SUMS: Family = family("A2_{addp,subp} S2_{asl,lsr,asr}_i_p_{acc,nac}");
static PAIR_PRODUCTS: Family = family("M2_dpmpy{ss,uu}{,_acc,_nac}_s0");
static PAIR_HALFWORD_PRODUCTS: Family = family("M2_mpy{d,ud}{,_acc,_nac}_{ll,lh,hl,hh}_s{0,1}");
static PAIR_LOGIC: Family =
    family("A2_{andp,orp,xorp} M4_xor_xacc S2_{asl,lsr,asr}_i_p_{and,or} S2_{asl,lsr}_i_p_xacc");

/// What a formula multiplies.
#[derive(Clone, Copy)]
pub enum Multiplies {
    Nothing,
    Words,
    Halfwords,
}

/// The opcodes that may compute a formula of this kind.
pub(super) fn candidates(
    join: Op,
    width: u32,
    multiplies: Multiplies,
) -> impl Iterator<Item = &'static (Opcode, &'static Form)> {
    let [sums, products, halfwords, logic] = match width {
        32 => [&SUMS, &PRODUCTS, &HALFWORD_PRODUCTS, &LOGIC],
        _ => [&PAIR_SUMS, &PAIR_PRODUCTS, &PAIR_HALFWORD_PRODUCTS, &PAIR_LOGIC],
    };
    let families = match (join, multiplies) {
        (Op::Add, Multiplies::Nothing) => [Some(sums), None],
        (Op::Add, Multiplies::Words) => [Some(products), None],
        (Op::Add, Multiplies::Halfwords) => [Some(products), Some(halfwords)],
        _ => [Some(logic), None],
    };
    families.into_iter().flatten().flat_map(Family::members)
}

impl Family {
    fn members(&self) -> &[(Opcode, &'static Form)] {
        self.members.get_or_init(|| {
            let opcodes = self.names().filter_map(|name| HEXAGON.opcode(&name));
            opcodes.filter_map(|opcode| Some((opcode, form(opcode)?))).collect()
        })
    }

    fn names(&self) -> impl Iterator<Item = String> {
        self.names.split_whitespace().flat_map(|pattern| {
            pattern.split(['{', '}']).fold(vec![String::new()], |names, choices| {
                let longer =
                    |name: &String| choices.split(',').map(|it| [name, it].concat()).collect::<Vec<_>>();
                names.iter().flat_map(longer).collect()
            })
        })
    }
}

#[test]
fn every_name_is_an_opcode_with_a_form() {
    let words = [&SUMS, &PRODUCTS, &HALFWORD_PRODUCTS, &LOGIC];
    for family in words.into_iter().chain([&PAIR_SUMS, &PAIR_PRODUCTS, &PAIR_HALFWORD_PRODUCTS, &PAIR_LOGIC])
    {
        let found: Vec<_> = family.members().iter().map(|member| HEXAGON.info(member.0).name).collect();
        assert_eq!(found, family.names().collect::<Vec<_>>());
    }
}
