//! The `plywire` program.

fn main() -> std::process::ExitCode {
    plywire::main()
}
