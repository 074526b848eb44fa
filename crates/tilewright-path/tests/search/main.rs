//! Tests of path search.

mod against_dijkstra;
mod answers;
mod endless;
mod rules;
mod support;
