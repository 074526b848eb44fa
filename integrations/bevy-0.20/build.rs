//! Tells the shared source which version of Bevy it is built for. A Cargo feature could be turned off.

fn main() {
    println!("cargo::rustc-cfg=bevy_0_20");
    println!("cargo::rerun-if-changed=build.rs");
}
