fn main() -> std::process::ExitCode {
    tune::main()
}
