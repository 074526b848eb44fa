//! Colliders, sweeps and sight, on every grid and far from the origin.

mod levels;
mod outlines;
mod rays;
mod sight;
mod support;
mod sweeps;
