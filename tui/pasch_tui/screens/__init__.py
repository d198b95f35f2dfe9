"""The screens, as plain state machines: keys go in, and frames come out."""
