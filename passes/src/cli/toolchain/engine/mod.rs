//! The engine: the child process in which the passes run for the plugin.
//!
//! It answers each message once. A fault or a panic becomes the answer to that message, and the engine
//! goes on to the next. Reports go to the standard error that it shares with the compiler.

mod accounts;
mod answer;
mod loops;
mod names;
mod request;
mod session;
mod shuffles;
mod types;
mod wire;

use super::Failure;
use session::Session;
use std::fs::File;
use std::hint::black_box;
use std::io::BufReader;
use std::os::fd::{AsFd, BorrowedFd};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::Once;
use wire::{Reader, Writer, status};

pub fn main() -> Result<ExitCode, Failure> {
    // The standard streams buffer by lines, which does not suit binary messages.
    let raw = |stream: BorrowedFd| stream.try_clone_to_owned().map(File::from).map_err(Failure::input);
    let mut from_plugin = BufReader::with_capacity(1 << 16, raw(std::io::stdin().as_fd())?);
    let mut to_plugin = raw(std::io::stdout().as_fd())?;
    let (mut session, mut message) = (None::<Session>, Vec::new());
    let heap = Once::new();
    while wire::receive(&mut from_plugin, &mut message).map_err(Failure::input)? {
        let (mut message, mut answer) = (Reader(&message), Writer::new(status::DONE));
        let served = catch_unwind(AssertUnwindSafe(|| match &mut session {
            Some(session) => session.serve(&mut message, &mut answer),
            None => Session::start(&mut message, &mut answer).map(|started| session = Some(started)),
        }));
        if let Err(fault) = served.unwrap_or(Err("the engine panicked".into())) {
            answer = Writer::new(status::FAILED);
            answer.string(&fault);
        }
        answer.send(&mut to_plugin).map_err(Failure::input)?;
        heap.call_once(prepare_heap);
    }
    session.map_or(Ok(()), Session::finish).map(|()| ExitCode::SUCCESS)
}

/// Page faults are a large part of a short run, so take them while the compiler is busy with its IR passes.
/// glibc would hand the pages back when they are freed, but not once it has freed a much larger block.
fn prepare_heap() {
    drop(black_box(Vec::<u8>::with_capacity(30 << 20)));
    drop(black_box(vec![1u8; 2 << 20]));
}
