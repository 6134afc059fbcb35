//! crossterm's events, as the app's.

use crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};

use crate::app::{Event, Key};

#[derive(Debug, PartialEq)]
pub enum Input {
    Event(Event),
    Resize,
    /// The program was told to end, or its terminal is gone.
    End,
}

pub fn translate(event: event::Event) -> Option<Input> {
    Some(Input::Event(match event {
        event::Event::Resize(..) => return Some(Input::Resize),
        event::Event::Key(pressed) if !pressed.is_release() => Event::Key(key(pressed)?),
        event::Event::Paste(text) => Event::Paste(text),
        event::Event::Mouse(mouse) => match mouse.kind {
            MouseEventKind::ScrollUp => Event::ScrollUp,
            MouseEventKind::ScrollDown => Event::ScrollDown,
            MouseEventKind::ScrollLeft => Event::ScrollLeft,
            MouseEventKind::ScrollRight => Event::ScrollRight,
            MouseEventKind::Down(MouseButton::Left) => {
                Event::Click { column: mouse.column.into(), row: mouse.row.into() }
            }
            _ => return None,
        },
        _ => return None,
    }))
}

fn key(pressed: KeyEvent) -> Option<Key> {
    // Windows reports AltGr, which types such characters as @, as Ctrl and Alt together.
    let held = pressed.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
    Some(match (pressed.code, held) {
        // Some terminals send Ctrl-H for Backspace, and Ctrl-J for Enter.
        (KeyCode::Backspace, _) | (KeyCode::Char('h'), KeyModifiers::CONTROL) => Key::Backspace,
        (KeyCode::Enter, _) | (KeyCode::Char('j'), KeyModifiers::CONTROL) => Key::Enter,
        (KeyCode::Char(character), KeyModifiers::CONTROL) => Key::Ctrl(character),
        (KeyCode::Char(_), KeyModifiers::ALT) => return None,
        (KeyCode::Char(character), _) => Key::Char(character),
        (KeyCode::F(number), _) => Key::Function(number),
        (KeyCode::Esc, _) => Key::Esc,
        (KeyCode::Tab, _) => Key::Tab,
        (KeyCode::BackTab, _) => Key::BackTab,
        (KeyCode::Delete, _) => Key::Delete,
        (KeyCode::Left, _) => Key::Left,
        (KeyCode::Right, _) => Key::Right,
        (KeyCode::Up, _) => Key::Up,
        (KeyCode::Down, _) => Key::Down,
        (KeyCode::Home, _) => Key::Home,
        (KeyCode::End, _) => Key::End,
        (KeyCode::PageUp, _) => Key::PageUp,
        (KeyCode::PageDown, _) => Key::PageDown,
        _ => Key::Other,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn key_releases_do_nothing_and_altgr_types() {
        let altgr = KeyEvent::new(KeyCode::Char('['), KeyModifiers::CONTROL | KeyModifiers::ALT);
        let typed = Input::Event(Event::Key(Key::Char('[')));
        assert_eq!(translate(event::Event::Key(altgr)), Some(typed));
        let release = KeyEvent { kind: event::KeyEventKind::Release, ..altgr };
        assert_eq!(translate(event::Event::Key(release)), None);
    }
}
