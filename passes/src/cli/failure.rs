//! Why a command stopped.

/// A message for standard error, and the exit status that goes with it.
#[derive(Debug)]
pub struct Failure {
    pub status: u8,
    pub message: String,
}

impl Failure {
    /// Bad input, or a failure of the system.
    pub fn input(message: impl ToString) -> Self {
        Self { status: 1, message: message.to_string() }
    }

    /// Bad usage.
    pub fn usage(message: impl ToString) -> Self {
        Self { status: 2, message: message.to_string() }
    }
}
