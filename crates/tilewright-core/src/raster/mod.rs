//! Where things lie on the screen, and sampling them in software, for the overview and the CPU back end.

pub mod filtering;
pub mod placement;
pub mod quad_frame;
pub mod quad_sampler;
pub mod quarters;
