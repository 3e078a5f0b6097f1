//! Facts in forms for people and tools to read.
