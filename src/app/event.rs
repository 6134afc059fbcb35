//! What a host tells the app: keys, pastes and clicks, in terms that belong to no terminal.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    Ctrl(char),
    Function(u8),
    Enter,
    Esc,
    Tab,
    BackTab,
    Backspace,
    Delete,
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    PageUp,
    PageDown,
    /// Bound to nothing, but it still counts as "any key".
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Key(Key),
    Paste(String),
    Click { column: usize, row: usize },
    ScrollUp,
    ScrollDown,
    ScrollLeft,
    ScrollRight,
}
