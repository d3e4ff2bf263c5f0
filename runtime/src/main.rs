//! The entry point of the `mvm` command.

/// Compiling a model is mostly small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    mvm::cli::main()
}
