fn main() -> std::process::ExitCode {
    byhand::run()
}
