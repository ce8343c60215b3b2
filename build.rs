//! Embedding a folder does not notice a new file in it, so Cargo is told to watch the folders.

fn main() {
    println!("cargo::rerun-if-changed=src/games/rules");
    println!("cargo::rerun-if-changed=scenarios");
}
