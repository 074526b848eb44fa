//! Saving and loading world files.

#[cfg(unix)]
mod crashes;
mod damage;
mod everything;
mod fixture;
mod generated;
mod model;
mod new_art;
mod saving;
mod support;
