//! Numbers in large digits, for the back row.

use ratatui::style::Style;

use super::{Scene, Sketch, Theme};

/// Five rows of pixels for each character that a figure can hold.
fn glyph(character: char) -> [&'static str; 5] {
    match character {
        '0' => ["###", "# #", "# #", "# #", "###"],
        '1' => [" # ", "## ", " # ", " # ", "###"],
        '2' => ["###", "  #", "###", "#  ", "###"],
        '3' => ["###", "  #", "###", "  #", "###"],
        '4' => ["# #", "# #", "###", "  #", "  #"],
        '5' => ["###", "#  ", "###", "  #", "###"],
        '6' => ["###", "#  ", "###", "# #", "###"],
        '7' => ["###", "  #", "  #", "  #", "  #"],
        '8' => ["###", "# #", "###", "# #", "###"],
        '9' => ["###", "# #", "###", "  #", "###"],
        '.' => [" ", " ", " ", " ", "#"],
        '-' => ["   ", "   ", "###", "   ", "   "],
        'e' => ["###", "#  ", "## ", "#  ", "###"],
        '∞' => ["       ", " ## ## ", "#  #  #", " ## ## ", "       "],
        _ => ["###", "  #", " ##", "   ", " # "],
    }
}

/// The value of the scene's focus, or a question mark while that is hidden.
pub fn result(scene: &Scene, is_half: bool) -> Option<Sketch> {
    let cell = scene.focus.as_ref()?;
    let figure = scene.exercise.figure(cell).filter(|_| !(scene.is_hidden)(cell));
    Some(digits(scene.theme, figure.as_deref().unwrap_or("?"), scene.style(&cell.name), is_half))
}

/// `figure` five lines high, or with `is_half` three lines high and half as wide.
fn digits(theme: &Theme, figure: &str, style: Style, is_half: bool) -> Sketch {
    let pixels = |row: usize| -> Vec<bool> {
        let glyphs =
            figure.chars().map(|character| glyph(character).get(row).copied().unwrap_or(""));
        glyphs.collect::<Vec<_>>().join(" ").chars().map(|pixel| pixel == '#').collect()
    };
    let full = |row| pixels(row).into_iter().map(|is_on| if is_on { "██" } else { "  " }).collect();
    let half = |row: usize| {
        let lower = pixels(2 * row + 1).into_iter().chain(std::iter::repeat(false));
        let block =
            |(upper, lower)| [' ', '▄', '▀', '█'][2 * usize::from(upper) + usize::from(lower)];
        pixels(2 * row).into_iter().zip(lower).map(block).collect()
    };
    let lines: Vec<String> =
        if is_half { (0..3).map(half).collect() } else { (0..5).map(full).collect() };
    Sketch::of_lines(lines.into_iter().map(|line| vec![theme.span(line, style)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negative_number_keeps_its_sign() {
        let lines = |is_half| digits(&Theme::default(), "-1.7", Style::new(), is_half).lines();
        assert_eq!(lines(true), ["    ▄█    ▀▀█", "▀▀▀  █      █", "    ▀▀▀ ▀   ▀"]);
        assert_eq!(lines(false)[2], "██████    ██            ██");
    }
}
