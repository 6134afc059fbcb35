//! Tables for spreadsheets.

use crate::spelling::printable;

/// One line of CSV. A field that a spreadsheet would take for a formula gets an apostrophe.
pub fn row(fields: impl IntoIterator<Item = String>) -> String {
    fields.into_iter().map(|text| guarded(printable(&text))).collect::<Vec<_>>().join(",") + "\n"
}

/// A line of another program's file, which must go back with its breaks and its lone dashes.
pub fn row_as_read(fields: &[String], separator: char) -> String {
    let kept = |text: &String| if text == "-" { text.clone() } else { guarded(text.clone()) };
    fields.iter().map(kept).collect::<Vec<_>>().join(&separator.to_string()) + "\n"
}

fn guarded(mut text: String) -> String {
    let is_number =
        text.replacen(',', ".", 1).parse().is_ok_and(f64::is_finite) && !text.starts_with('+');
    if !is_number && text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    {
        text.insert(0, '\'');
    }
    if text.contains([',', ';', '"', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_numbers_may_start_like_a_formula() {
        let fields = ["=1+1", "@a", "-1.5", "-1+1", "+44", "a, \"b\"", "\t=1"].map(str::to_owned);
        assert_eq!(row(fields), "'=1+1,'@a,-1.5,'-1+1,'+44,\"a, \"\"b\"\"\",␉=1\n");
    }
}
