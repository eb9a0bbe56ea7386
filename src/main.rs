fn main() -> std::process::ExitCode {
    plylab::main()
}
