use std::process::ExitCode;

fn main() -> ExitCode {
    review_action::cli::main()
}
