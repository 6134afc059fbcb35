//! The full-screen modes, through the real binary in a pseudo-terminal.
#![cfg(unix)]

pub mod support;

use serde_json::json;
use support::Home;
use support::terminal::{END, PAGE_DOWN, PAGE_UP, Terminal};

fn learn(home: &Home) -> Terminal {
    let mut terminal = Terminal::open(home, &["learn", "xl"]);
    terminal.frame();
    terminal
}

fn signal(terminal: &Terminal, name: &str) {
    let id = terminal.child.process_id().unwrap().to_string();
    assert!(std::process::Command::new("kill").args([name, &id]).status().unwrap().success());
}

#[test]
fn space_alone_walks_the_whole_lesson() {
    let home = Home::default();
    let mut terminal = learn(&home);
    let mut seen = String::new();
    for _ in 0..400 {
        seen += &terminal.press(" ").frame().screen();
        if terminal.screen().contains("That was the last step") {
            break;
        }
    }
    // The figures are those of the reference vectors, to two decimals.
    for shown in [
        "0.49 + 0.09 - 1.91 + 0",
        "5 - 1.325 + 0 - 1.819",
        "[0.47]",
        "[1.44]",
        "That was the last step",
    ] {
        assert!(seen.contains(shown), "{shown} was never shown");
    }
    assert!(!terminal.is_restored());
    assert_eq!(terminal.press("q").finish(), 0);
    assert!(terminal.is_restored());
}

#[test]
fn ctrl_c_and_sigterm_restore_the_terminal_and_keep_the_place() {
    for by_signal in [false, true] {
        let home = Home::default();
        let mut terminal = learn(&home);
        terminal.press(PAGE_DOWN).press(PAGE_DOWN).see("step 2 of");
        if by_signal {
            signal(&terminal, "-TERM")
        } else {
            _ = terminal.press("\x03")
        }
        assert_eq!(terminal.finish(), 0);
        assert!(terminal.is_restored());
        Terminal::open(&home, &[]).see("step 2/28").press("\r").see("Words become rows");
    }
}

#[test]
fn ctrl_z_hands_the_terminal_to_the_shell_and_back() {
    let home = Home::default();
    let script =
        format!("'{}' learn xl; echo paused; read line; fg; echo ended $?", support::BINARY);
    let mut terminal = Terminal::run(&home, "sh", &["-mc", &script], (80, 24));
    terminal.see("step 1 of").press("\x1a").see("paused");
    assert!(terminal.is_restored());
    terminal.press("\n").see("The road ahead").press(" ").see("One word reads the sentence");
    terminal.press("q").see("ended 0");
}

#[test]
fn edits_outlive_a_quit_and_a_hangup() {
    for by_hangup in [false, true] {
        let home = Home::default();
        let mut terminal = learn(&home);
        terminal.press(END).see("Goal not met").press("e-10/2\r").see("Goal met");
        if by_hangup {
            signal(&terminal, "-HUP")
        } else {
            _ = terminal.press("q")
        }
        terminal.finish();
        assert!(terminal.screen().contains("--inputs"), "{}", terminal.screen());
        let shown = home.json(&["show", "xl", "--inputs", "edits/xl-1.toml"]);
        assert_eq!(shown["matrices"]["v"], json!([[-5.0, -1.0, 1.0, 0.0]]));
    }
}

#[test]
fn saving_never_overwrites_a_file() {
    let home = Home::default();
    home.write("xl-numbers.toml", "precious");
    let mut terminal = learn(&home);
    terminal
        .press("sa b\r=scale=1\rS\r")
        .see("Not saved")
        .press("S\x15mine.toml\r")
        .see("are saved");
    terminal.press("q").finish();
    assert_eq!(std::fs::read_to_string(home.path("xl-numbers.toml")).unwrap(), "precious");
    assert!(!home.path("edits").exists());
    let asked = home.json(&["show", "xl", "--text", "a b", "--set", "scale=1"]);
    assert_eq!(home.json(&["show", "xl", "--inputs", "mine.toml"]), asked);
}

#[test]
fn a_long_paste_fires_no_keys() {
    let home = Home::default();
    let mut terminal = learn(&home);
    terminal.paste(&"q  ".repeat(2000)).see("press e first").see("step 1 of");
    terminal
        .press("  e")
        .paste("cat\t1\t2\t3\t4\r\n猫\t0,5\t0\t0\t-7\r\n")
        .press("\rf")
        .see("猫")
        .see("-7.00");
}

#[test]
fn resizing_keeps_the_place() {
    let home = Home::default();
    let mut terminal = learn(&home);
    terminal.press(END).press(PAGE_UP).see("Recap]").resize(30, 10).see("Too small");
    terminal.resize(160, 48).see("Recap]").see("softmax");
}

#[test]
fn a_lesson_file_reloads_and_survives_a_broken_save() {
    let home = Home::default();
    let lesson = |text: &str| {
        let step = |title| format!("[[steps]]\nstage = 'S'\ntitle = '{title}'\ntext = '{text}'\n");
        format!("format = 1\ntitle = 'Mine'\n[inputs.x]\nvalue = 3\n{}{}", step("One"), step("Two"))
    };
    home.write("my.toml", lesson("x is {x}"));
    let mut terminal = Terminal::open(&home, &["learn", "my.toml"]);
    terminal.see("x is 3").press(" ").see("step 2 of 2");
    home.write("my.toml", lesson("broken {nothing}"));
    terminal.see("my.toml:8:17: nothing is named nothing").see("Two");
    home.write("my.toml", lesson("twice x is {2 * x}"));
    terminal.see("twice x is 6").see("step 2 of 2");
}

#[test]
fn the_theme_is_remembered() {
    let home = Home::default();
    Terminal::open(&home, &["learn", "xl", "--theme", "light"]).frame().press("q").finish();
    let background = learn(&home).parser.screen().cell(10, 79).unwrap().bgcolor();
    assert_eq!(background, vt100::Color::Idx(231));
}

#[test]
fn a_click_selects_a_cell_unless_the_mouse_is_off() {
    let home = Home::default();
    let mut terminal = learn(&home);
    terminal.press("   f ").see("What the model has learned");
    terminal.press("\x1b[<0;13;8M").see("Wq[1,1] = 0");
    let mut quiet = Terminal::open(&home, &["learn", "xl", "--no-mouse"]);
    assert_eq!(quiet.frame().parser.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
}
