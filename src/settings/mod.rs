//! The settings, their layers and their schema.
