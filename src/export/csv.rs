//! Tables for spreadsheets.

use crate::spelling::printable;

/// One line of CSV. A field that a spreadsheet would take for a formula gets an apostrophe.
pub fn row(fields: impl IntoIterator<Item = String>) -> String {
    fields.into_iter().map(|text| field(&text)).collect::<Vec<_>>().join(",") + "\n"
}

fn field(text: &str) -> String {
    let mut text = printable(text);
    let is_number = text.parse().is_ok_and(f64::is_finite) && !text.starts_with('+');
    if !is_number && text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    {
        text.insert(0, '\'');
    }
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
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
