//! Runs functions on concrete values.
