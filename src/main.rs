//! The `stc` command. All its work is done by the library.

mod cli;

fn main() -> std::process::ExitCode {
    cli::main().into()
}
