//! The `luckstone` command.

fn main() -> std::process::ExitCode {
    luckstone::main()
}
