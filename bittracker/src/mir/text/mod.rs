//! MIR as text: the reader and the writer.
