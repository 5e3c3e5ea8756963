//! The model's answers and execution logs, read into findings and usage.
