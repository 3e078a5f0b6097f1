//! The state of one function's optimisation.

use super::analyses::Analyses;
use super::builder::Pending;
use super::loops::Loops;
use super::numbering::Numbering;
use super::properties::PropertyCache;
use super::recorder::Recorder;
use super::worklist::Worklist;
use super::{Backend, Observer};
use bittracker::lattice::Transfer;
use bittracker::mir::{Cfg, Function, Text};
use fixedbitset::FixedBitSet;
use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// A function that is being optimised. Every change goes through here.
pub struct Editor<'a> {
    pub(super) function: &'a mut Function,
    pub(super) backend: &'static dyn Backend,
    pub(super) cfg: OnceCell<Cfg>,
    pub(super) loops: OnceCell<Loops>,
    pub(super) analyses: Analyses,
    pub(super) properties: PropertyCache,
    pub(super) numbering: RefCell<Numbering>,
    pub(super) worklist: Worklist,
    pub(super) recorder: Recorder<'a>,
    /// What the [`Builder`](super::Builder) has been told.
    pub(super) pending: RefCell<Pending>,
    /// Registers whose uses carry no `killed` flag.
    pub(super) unkilled: FixedBitSet,
    /// Scratch space. It holds the last reading of a definition.
    pub(crate) transfer: RefCell<Transfer>,
    notes: RefCell<Vec<Rc<dyn Any>>>,
}

impl<'a> Editor<'a> {
    pub(crate) fn new(
        function: &'a mut Function,
        backend: &'static dyn Backend,
        observer: &'a mut dyn Observer,
    ) -> Self {
        for name in backend.physical_registers() {
            function.intern(name);
        }
        Self {
            backend,
            cfg: OnceCell::new(),
            loops: OnceCell::new(),
            analyses: Analyses::default(),
            properties: PropertyCache::new(function),
            numbering: RefCell::default(),
            worklist: Worklist::default(),
            recorder: Recorder::new(observer),
            pending: RefCell::new(Pending::new(function)),
            unkilled: FixedBitSet::new(),
            transfer: RefCell::default(),
            notes: RefCell::default(),
            function,
        }
    }

    /// Calls `run` under the observer's eyes as the pass called `name`, and says whether it changed anything.
    pub(super) fn as_pass(&mut self, name: &'static str, run: impl FnOnce(&mut Self)) -> bool {
        if !self.recorder.begin_pass(name, self.function) {
            return false;
        }
        run(self);
        self.notes.get_mut().clear();
        self.recorder.end_pass(self.function)
    }

    /// The function as it now is.
    pub fn function(&self) -> &Function {
        self.function
    }

    /// The id of `text`, for a new operand.
    pub(crate) fn intern(&mut self, text: &str) -> Text {
        self.function.intern(text)
    }

    /// Its block order and dominators.
    pub fn cfg(&self) -> &Cfg {
        self.cfg.get_or_init(|| Cfg::new(self.function))
    }

    pub(crate) fn backend(&self) -> &'static dyn Backend {
        self.backend
    }

    /// The back end, if it is a `T`.
    pub(crate) fn backend_as<T: Backend>(&self) -> Option<&'static T> {
        (self.backend as &dyn Any).downcast_ref()
    }

    /// The one `T` in which rules keep what they have worked out. It lasts for one run of a pass.
    pub(crate) fn notes<T: Any + Default>(&self) -> Rc<RefCell<T>> {
        let mut notes = self.notes.borrow_mut();
        let known = notes.iter().find_map(|note| note.clone().downcast().ok());
        known.unwrap_or_else(|| {
            let new = Rc::new(RefCell::new(T::default()));
            notes.push(new.clone());
            new
        })
    }
}
