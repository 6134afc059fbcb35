//! Any text in the fonts that every TeX installation has.

use unicode_normalization::UnicodeNormalization;

use crate::maths;

/// After this many characters with no space, a line may break.
const LONGEST_WORD: usize = 24;

pub fn escaped(text: &str) -> String {
    written(text, false)
}

/// For the typewriter font, which has all of ASCII.
pub fn code(text: &str) -> String {
    written(text, true)
}

fn written(text: &str, is_code: bool) -> String {
    let mut safe = String::with_capacity(text.len());
    let mut characters = text.nfc().peekable();
    let (mut before, mut unbroken) = (None, 0);
    while let Some(character) = characters.next() {
        let after = characters.peek().copied();
        let starts_word = before.is_none_or(|before| " ([".contains(before));
        match character {
            ' ' => safe.push(' '),
            // Most letters have no single character with a tilde, as `ñ` is for `n`.
            _ if character.is_ascii_alphabetic() && characters.next_if_eq(&'\u{303}').is_some() => {
                safe += &format!("\\~{{{character}}}");
            }
            _ if character.is_ascii_alphanumeric() => safe.push(character),
            '\\' | '{' | '}' | '$' | '&' | '#' | '^' | '_' | '%' | '~' | '`' if is_code => {
                safe += &format!("\\symbol{{{}}}", u32::from(character));
            }
            // The font's straight quote, which a shell takes for one.
            '\'' if is_code => safe += "\\symbol{13}",
            _ if is_code && character.is_ascii_graphic() => safe.push(character),
            '"' if starts_word && after.is_some_and(|after| !" .,;:".contains(after)) => {
                safe += "{``}"
            }
            '-' if starts_word && after.is_none_or(|a| a.is_ascii_digit() || " ∞".contains(a)) => {
                safe += "$-$";
            }
            // These would run together into a dash or a quotation mark.
            '-' | '\'' if after == Some(character) => safe.extend([character, '{', '}']),
            _ => match special(character) {
                Some(spelling) => safe += spelling,
                None if character.is_ascii_graphic() => safe.push(character),
                None => match accented(character).or_else(|| small(character)) {
                    Some(letter) => safe += &letter,
                    None => safe += &format!("\\missing{{{:04X}}}", u32::from(character)),
                },
            },
        }
        unbroken = if character == ' ' { 0 } else { unbroken + 1 };
        if unbroken >= LONGEST_WORD {
            safe += "\\allowbreak{}";
        }
        before = Some(character);
    }
    safe
}

/// A subscript or a superscript.
fn small(character: char) -> Option<String> {
    let below = maths::lowered(character).map(|full| format!("{{$_{full}$}}"));
    below.or_else(|| maths::raised(character).map(|full| format!("{{$^{full}$}}")))
}

/// `\'{e}` for `é`.
fn accented(character: char) -> Option<String> {
    const MARKS: &str = "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{323}\u{327}";
    const COMMANDS: &str = "`'^~=u.\"rHvdc";
    let [letter, mark] = std::iter::once(character).nfd().collect::<Vec<_>>()[..] else {
        return None;
    };
    let (_, command) = MARKS.chars().zip(COMMANDS.chars()).find(|(known, _)| *known == mark)?;
    let dotless = if letter == 'i' && !"dc".contains(command) { "\\" } else { "" };
    letter.is_ascii_alphabetic().then(|| format!("\\textsf{{\\{command}{{{dotless}{letter}}}}}"))
}

#[rustfmt::skip]
const SPECIAL: &[(char, &str)] = &[
    ('\\', "$\\backslash$"), ('{', "$\\{$"), ('}', "$\\}$"), ('$', "\\symbol{36}"), ('&', "\\&"),
    ('#', "\\#"), ('%', "\\%"), ('_', "\\code{\\symbol{95}}"), ('^', "\\code{\\symbol{94}}"),
    ('~', "\\code{\\symbol{126}}"), ('`', "\\code{\\symbol{18}}"), ('<', "$<$"), ('>', "$>$"),
    ('|', "$|$"), ('"', "{''}"), ('[', "{[}"), (']', "{]}"), ('*', "{*}"),
    ('“', "{``}"), ('”', "{''}"), ('‘', "{`}"), ('’', "{'}"), ('–', "{--}"), ('—', "{---}"),
    ('…', "\\dots{}"), ('\u{a0}', "~"), ('¡', "{!`}"), ('¿', "{?`}"),
    ('ß', "\\ss{}"), ('æ', "\\ae{}"), ('Æ', "\\AE{}"), ('œ', "\\oe{}"), ('Œ', "\\OE{}"),
    ('ø', "\\o{}"), ('Ø', "\\O{}"), ('ł', "\\textsf{\\l}"), ('Ł', "\\textsf{\\L}"), ('ı', "\\i{}"),
    ('×', "$\\times$"), ('·', "$\\cdot$"), ('−', "$-$"), ('÷', "$\\div$"), ('±', "$\\pm$"),
    ('≈', "$\\approx$"), ('≤', "$\\le$"), ('≥', "$\\ge$"), ('≠', "$\\ne$"), ('∞', "$\\infty$"),
    ('√', "$\\surd$"), ('∂', "$\\partial$"), ('∇', "$\\nabla$"), ('∑', "$\\Sigma$"), ('∈', "$\\in$"),
    ('→', "$\\to$"), ('←', "$\\gets$"), ('↑', "$\\uparrow$"), ('↓', "$\\downarrow$"),
    ('↔', "$\\leftrightarrow$"), ('›', "$\\rangle$"), ('‹', "$\\langle$"), ('•', "$\\bullet$"),
    ('●', "$\\bullet$"), ('°', "$^\\circ$"), ('ᵀ', "$^\\top$"),
    ('½', "1/2"), ('′', "$'$"), ('″', "$''$"), ('∘', "$\\circ$"), ('⊕', "$\\oplus$"), ('⊙', "$\\odot$"),
    ('○', "$\\circ$"), ('▸', "$\\triangleright$"), ('\u{2009}', "\\;"), ('ℓ', "$\\ell$"), ('ψ', "$\\psi$"),
    ('α', "$\\alpha$"), ('β', "$\\beta$"), ('γ', "$\\gamma$"), ('δ', "$\\delta$"),
    ('ε', "$\\varepsilon$"), ('η', "$\\eta$"), ('θ', "$\\theta$"), ('λ', "$\\lambda$"),
    ('μ', "$\\mu$"), ('π', "$\\pi$"), ('σ', "$\\sigma$"), ('τ', "$\\tau$"), ('φ', "$\\phi$"),
    ('ω', "$\\omega$"), ('Δ', "$\\Delta$"), ('Σ', "$\\Sigma$"),
];

fn special(character: char) -> Option<&'static str> {
    SPECIAL.iter().find(|(known, _)| *known == character).map(|&(_, spelling)| spelling)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_stay_text() {
        assert_eq!(escaped(r"\input{x}"), r"$\backslash$input$\{$x$\}$");
        assert_eq!(code(r"\x{%"), r"\symbol{92}x\symbol{123}\symbol{37}");
    }

    #[test]
    fn letters_keep_their_accents_or_go_by_number() {
        assert_eq!(
            escaped("cafe\u{301} ï 猫"),
            r#"caf\textsf{\'{e}} \textsf{\"{\i}} \missing{732B}"#
        );
    }

    #[test]
    fn a_minus_is_not_a_hyphen() {
        assert_eq!(escaped("-1 - x-y --z"), "$-$1 $-$ x-y -{}-z");
    }
}
