//! The entry point of the `mvm` command.

fn main() -> std::process::ExitCode {
    mvm::cli::main()
}
