//! Numbers in large digits, for the back row.

use ratatui::style::Style;

use super::{Sketch, Theme};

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

/// `figure` five lines high, with each pixel `stretch` columns wide.
pub fn digits(theme: &Theme, figure: &str, style: Style, stretch: usize) -> Sketch {
    Sketch::of_lines((0..5).map(|row| {
        let pixels =
            figure.chars().map(|character| glyph(character)[row]).collect::<Vec<_>>().join(" ");
        let stretched =
            pixels.chars().map(|pixel| if pixel == '#' { "█" } else { " " }.repeat(stretch));
        vec![theme.span(stretched.collect::<String>(), style)]
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negative_number_keeps_its_sign() {
        assert_eq!(
            digits(&Theme::default(), "-1.7", Style::new(), 1).lines(),
            ["     █    ███", "    ██      █", "███  █      █", "     █      █", "    ███ █   █"]
        );
    }
}
