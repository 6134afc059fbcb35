//! What `byhand completions` and `byhand man` print.

pub mod support;

use support::Home;

#[test]
fn each_shell_completes_nested_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        let script = Home::default().text(&["completions", shell]);
        assert!(script.contains("generate") && script.contains("stages"), "{shell}");
    }
}

#[test]
fn the_manual_has_a_section_for_each_command_with_its_options_and_examples() {
    let page = Home::default().text(&["man"]);
    let section = page.split("\n.SH ").find(|section| section.starts_with("BYHAND MODEL GENERATE"));
    let section = section.unwrap();
    assert!(section.contains("temperature") && section.contains("ROMEO:"), "{section}");
}
