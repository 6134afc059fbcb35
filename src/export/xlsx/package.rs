//! The little of the xlsx format that a workbook of numbers, words and formulas needs.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::export::ink::{Rgb, escaped};

/// Spreadsheets have no -∞. This stands in for it, and is shown as it.
pub const MASKED: f64 = -1e99;

const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub row: usize,
    pub column: usize,
}

impl Place {
    pub fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    pub fn moved(self, rows: usize, columns: usize) -> Self {
        Self::new(self.row + rows, self.column + columns)
    }
}

/// `B7`
impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let places = std::iter::successors(Some(self.column), |rest| (rest / 26).checked_sub(1));
        let letters: Vec<char> = places.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
        write!(out, "{}{}", letters.iter().rev().collect::<String>(), self.row + 1)
    }
}

pub enum Content {
    Empty,
    /// Never taken for a formula, whatever it starts with.
    Text(String),
    Number(f64),
    /// With its result, for programs that show a workbook without calculating it.
    Formula(String, f64),
    /// A formula that gives text, and at first none.
    TextFormula(String),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub colour: Rgb,
    pub points: u8,
    pub is_bold: bool,
    pub is_at_right: bool,
    pub fill: Option<Rgb>,
    pub decimals: Option<usize>,
    /// Boxed, and free to type in even if the tab is locked.
    pub is_field: bool,
}

impl Look {
    pub fn plain(colour: Rgb) -> Self {
        let (is_bold, is_at_right, fill, decimals, is_field) = Default::default();
        Self { colour, points: 11, is_bold, is_at_right, fill, decimals, is_field }
    }

    pub fn strong(colour: Rgb) -> Self {
        Self { is_bold: true, ..Self::plain(colour) }
    }
}

/// A look that cells take while a condition holds. The order is that of `HIGHLIGHTS`.
#[derive(Clone, Copy)]
pub enum Highlight {
    Masked,
    Right,
    Wrong,
}

const HIGHLIGHTS: &str = r#"<dxfs count="3">
<dxf><numFmt numFmtId="163" formatCode="&quot;-∞&quot;;&quot;-∞&quot;"/></dxf>
<dxf><fill><patternFill><bgColor rgb="FFCDEFD6"/></patternFill></fill></dxf>
<dxf><fill><patternFill><bgColor rgb="FFFBD5D5"/></patternFill></fill></dxf></dxfs>"#;

pub struct Tab {
    pub name: &'static str,
    cells: BTreeMap<Place, (Content, Look)>,
    /// The corners of a range, and a condition as it reads for the first of them.
    pub highlights: Vec<([Place; 2], String, Highlight)>,
    pub is_locked: bool,
    pub is_hidden: bool,
}

impl Tab {
    pub fn new(name: &'static str) -> Self {
        let (cells, highlights, is_locked, is_hidden) = Default::default();
        Self { name, cells, highlights, is_locked, is_hidden }
    }

    pub fn put(&mut self, place: Place, content: Content, look: Look) {
        self.cells.insert(place, (content, look));
    }

    /// Adds the looks that it uses to `looks`.
    fn xml(&self, looks: &mut Vec<Look>) -> String {
        let cells: Vec<_> = self.cells.iter().collect();
        let mut rows = String::new();
        for row in cells.chunk_by(|a, b| a.0.row == b.0.row) {
            rows += &format!("<row r=\"{}\">", row[0].0.row + 1);
            for (place, (content, look)) in row {
                let style = looks.iter().position(|known| known == look).unwrap_or_else(|| {
                    looks.push(*look);
                    looks.len() - 1
                });
                rows += &format!("<c r=\"{place}\" s=\"{style}\"{}</c>", content.xml());
            }
            rows += "</row>\n";
        }
        let highlight = |(index, ([first, last], condition, look)): (
            usize,
            &([Place; 2], String, Highlight),
        )| {
            format!(
                "<conditionalFormatting sqref=\"{first}:{last}\"><cfRule type=\"expression\" dxfId=\"{}\" priority=\"{}\">\
                 <formula>{}</formula></cfRule></conditionalFormatting>\n",
                *look as usize,
                index + 1,
                escaped(condition)
            )
        };
        let lock =
            if self.is_locked { "<sheetProtection sheet=\"1\" formatColumns=\"0\"/>" } else { "" };
        format!(
            "<worksheet xmlns=\"{MAIN}\"><sheetPr><pageSetUpPr fitToPage=\"1\"/></sheetPr>\
             <sheetViews><sheetView showGridLines=\"0\" workbookViewId=\"0\"/></sheetViews>\
             <sheetFormatPr defaultColWidth=\"10.5\" defaultRowHeight=\"15\"/>\
             <cols><col min=\"1\" max=\"1\" width=\"14\" customWidth=\"1\"/></cols>\n\
             <sheetData>\n{rows}</sheetData>{lock}{}<pageSetup fitToHeight=\"0\"/></worksheet>",
            self.highlights.iter().enumerate().map(highlight).collect::<String>(),
        )
    }
}

impl Content {
    /// The rest of a cell's opening tag, and what is inside it.
    fn xml(&self) -> String {
        match self {
            Self::Empty => ">".to_owned(),
            Self::Text(text) => {
                // `_x0041_` is the format's own way to write a letter.
                let text = escaped(text).replace("_x", "_x005F_x");
                format!(" t=\"inlineStr\"><is><t xml:space=\"preserve\">{text}</t></is>")
            }
            Self::Number(value) => format!("><v>{}</v>", number(*value)),
            Self::Formula(formula, value) => {
                format!("><f>{}</f><v>{}</v>", escaped(formula), number(*value))
            }
            Self::TextFormula(formula) => format!(" t=\"str\"><f>{}</f><v></v>", escaped(formula)),
        }
    }
}

/// A number as a spreadsheet reads it, in full.
pub fn number(value: f64) -> String {
    match if value == f64::NEG_INFINITY { MASKED } else { value + 0.0 } {
        value if value == 0.0 || (1e-6..1e15).contains(&value.abs()) => value.to_string(),
        value => format!("{value:E}"),
    }
}

fn styles(looks: &[Look]) -> String {
    let (mut formats, mut fonts, mut fills, mut cells) =
        <(String, String, String, String)>::default();
    for (index, look) in looks.iter().enumerate() {
        let code = match look.decimals {
            None => "General".to_owned(),
            Some(0) => "0".to_owned(),
            Some(decimals) => format!("0.{}", "0".repeat(decimals)),
        };
        // Each look has a format, a font and a fill of its own. Lower numbers are built in.
        let (format, fill) = (164 + index, if look.fill.is_some() { 2 + index } else { 0 });
        let (bold, align) = (
            if look.is_bold { "<b/>" } else { "" },
            if look.is_at_right { "right" } else { "general" },
        );
        formats += &format!("<numFmt numFmtId=\"{format}\" formatCode=\"{code}\"/>");
        fonts += &format!(
            "<font>{bold}<sz val=\"{}\"/><color rgb=\"FF{}\"/><name val=\"Calibri\"/></font>",
            look.points, look.colour
        );
        fills += &format!(
            "<fill><patternFill patternType=\"solid\"><fgColor rgb=\"FF{}\"/></patternFill></fill>",
            look.fill.unwrap_or(Rgb([255; 3]))
        );
        cells += &format!(
            "<xf numFmtId=\"{}\" fontId=\"{index}\" fillId=\"{fill}\" borderId=\"{}\" xfId=\"0\" applyNumberFormat=\"1\" \
             applyFont=\"1\" applyFill=\"1\" applyBorder=\"1\" applyAlignment=\"1\" applyProtection=\"1\">\
             <alignment horizontal=\"{align}\"/><protection locked=\"{}\"/></xf>\n",
            if look.decimals.is_some() { format } else { 0 },
            u8::from(look.is_field),
            u8::from(!look.is_field),
        );
    }
    let side =
        |side: &str| format!("<{side} style=\"thin\"><color rgb=\"FF{}\"/></{side}>", Rgb::GREY);
    let (count, sides) = (looks.len(), ["left", "right", "top", "bottom"].map(side).concat());
    format!(
        "<styleSheet xmlns=\"{MAIN}\"><numFmts count=\"{count}\">{formats}</numFmts><fonts count=\"{count}\">{fonts}</fonts>\
         <fills count=\"{}\"><fill><patternFill patternType=\"none\"/></fill><fill><patternFill patternType=\"gray125\"/></fill>{fills}</fills>\
         <borders count=\"2\"><border/><border>{sides}</border></borders>\
         <cellStyleXfs count=\"1\"><xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\"/></cellStyleXfs>\
         <cellXfs count=\"{count}\">{cells}</cellXfs>\
         <cellStyles count=\"1\"><cellStyle name=\"Normal\" xfId=\"0\" builtinId=\"0\"/></cellStyles>{}</styleSheet>",
        count + 2,
        HIGHLIGHTS.replace('\r', ""),
    )
}

/// The bytes of a workbook. They hold no date, so the same tabs give the same bytes.
pub fn workbook(tabs: &[Tab]) -> io::Result<Vec<u8>> {
    let kind = |part: &str, kind: &str| {
        format!(
            "<Override PartName=\"/xl/{part}\" ContentType=\"application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml\"/>"
        )
    };
    let link = |id: &str, kind: &str, target: &str| {
        format!("<Relationship Id=\"{id}\" Type=\"{RELATIONS}/{kind}\" Target=\"{target}\"/>")
    };
    let list = |links: String| {
        format!("<Relationships xmlns=\"{PACKAGE}/relationships\">{links}</Relationships>")
    };
    let mut kinds = kind("workbook.xml", "sheet.main") + &kind("styles.xml", "styles");
    let (mut links, mut names) = (link("styles", "styles", "styles.xml"), String::new());
    let (mut looks, mut sheets) = (vec![Look::plain(Rgb::BLACK)], Vec::new());
    for (number, tab) in (1..).zip(tabs) {
        let part = format!("worksheets/sheet{number}.xml");
        let state = if tab.is_hidden { "veryHidden" } else { "visible" };
        kinds += &kind(&part, "worksheet");
        links += &link(&format!("rId{number}"), "worksheet", &part);
        names += &format!(
            "<sheet name=\"{}\" sheetId=\"{number}\" state=\"{state}\" r:id=\"rId{number}\"/>",
            tab.name
        );
        sheets.push((format!("xl/{part}"), tab.xml(&mut looks)));
    }
    let types = format!(
        "<Types xmlns=\"{PACKAGE}/content-types\"><Default Extension=\"xml\" ContentType=\"application/xml\"/>\
         <Default Extension=\"rels\" ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>{kinds}</Types>"
    );
    let book = format!(
        "<workbook xmlns=\"{MAIN}\" xmlns:r=\"{RELATIONS}\"><bookViews><workbookView/></bookViews>\
         <sheets>{names}</sheets><calcPr fullCalcOnLoad=\"1\"/></workbook>"
    );
    let parts = [
        ("[Content_Types].xml", types),
        ("_rels/.rels", list(link("book", "officeDocument", "xl/workbook.xml"))),
        ("xl/workbook.xml", book),
        ("xl/_rels/workbook.xml.rels", list(links)),
        ("xl/styles.xml", styles(&looks)),
    ];
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::DEFAULT);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts.map(|(name, xml)| (name.to_owned(), xml)).into_iter().chain(sheets) {
        archive.start_file(name, options)?;
        archive.write_all(
            format!("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n{xml}")
                .as_bytes(),
        )?;
    }
    Ok(archive.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_lettered_as_in_a_spreadsheet() {
        let places = [0, 25, 26, 701, 702].map(|column| Place::new(6, column).to_string());
        assert_eq!(places, ["A7", "Z7", "AA7", "ZZ7", "AAA7"]);
    }
}
