//! What `byhand completions` and `byhand man` print.

use std::process::Command;

fn printed(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_byhand")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn each_shell_completes_nested_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        let script = printed(&["completions", shell]);
        assert!(script.contains("generate") && script.contains("stages"), "{shell}");
    }
}

#[test]
fn the_manual_has_a_section_for_each_command_with_its_options_and_examples() {
    let page = printed(&["man"]);
    let section = page.split("\n.SH ").find(|section| section.starts_with("BYHAND MODEL GENERATE"));
    let section = section.unwrap();
    assert!(section.contains("temperature") && section.contains("ROMEO:"), "{section}");
}
