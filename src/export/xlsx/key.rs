//! The hidden tab that marks a workbook by the rules of `mark`, with a row for each answer.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use rust_xlsxwriter::Formula;

use super::formula::{MAX_FORMULA, call};
use super::own::Own;
use super::tab::{Place, Tab, number, plain};
use crate::export::accepted::Accepted;
use crate::export::document::number_range;
use crate::export::ink::Rgb;
use crate::export::problem::{Concept, ConceptAnswer, letter};
use crate::export::worksheet::{Task, Worksheet};
use crate::marking::Marker;
use crate::sheet::{Cell, Entry, Name, slips};

pub const RIGHT: &str = "\"✓\"";
pub const FOLLOWS: &str = "\"(✓)\"";
pub const WRONG: &str = "\"✗\"";

// The columns. All from `IS_RIGHT` to `IS_UNWORKED` hold 0 or 1.
const TYPED: usize = 0;
const SIGN: usize = 1;
const WEIGHT: usize = 2;
const IS_RIGHT: usize = 3;
/// It is right, given the student's earlier answers.
const IS_FOLLOWING: usize = 4;
/// It is a zero that nothing explains, or made only of such, which would make later work trivial.
const IS_IDLE: usize = 5;
const IS_WRONG: usize = 6;
const EARNS: usize = 7;
/// In a matrix's first row: most of it is wrong, and not by one slip made throughout.
const IS_UNWORKED: usize = 8;
/// From here on, a column for each slip: whether the wrong answer fits it.
const SLIPS: usize = 9;

pub struct Key<'a> {
    worksheet: &'a Worksheet,
    accepted: Accepted,
    marker: Marker,
    /// The first is exact.
    ways: [Own<'a>; 3],
    rows: HashMap<Cell, usize>,
    tab: Tab,
    /// Whether some cell's formula was too long for it to be followed through.
    pub is_partial: bool,
}

impl<'a> Key<'a> {
    pub fn new(worksheet: &'a Worksheet) -> Self {
        let digits = Some(worksheet.exercise.digits);
        Self {
            worksheet,
            accepted: Accepted::new(worksheet),
            marker: Marker::new(&worksheet.exercise),
            ways: [
                Own::new(worksheet, "Exact", None),
                Own::new(worksheet, "Rounded", digits),
                Own::new(worksheet, "Whole", None),
            ],
            rows: worksheet.cells().zip(0..).collect(),
            tab: Tab::new("Key"),
            is_partial: false,
        }
    }

    /// The formula of the tick or cross for the answer that was added last.
    fn sign(&self) -> Formula {
        Formula::new(format!("Key!{}", Place::new(self.tab.row - 1, SIGN)))
    }

    /// Marks the next task, whose blanks start at `corner`. Returns a sign for each cell.
    pub fn add_task(&mut self, task: &Task, corner: Place) -> Result<Vec<Formula>> {
        let (first, under) = (self.tab.row, self.unworked_under(&task.name));
        let is_earned =
            if under.len() < 2 { "1".to_owned() } else { format!("({}<2)", under.join("+")) };
        let (mut signs, mut slip_columns) = (Vec::new(), Vec::new());
        for cell in self.worksheet.sheet().cells(&task.name) {
            let blank = format!("Worksheet!{}", corner.moved(cell.row, cell.column));
            let [typed, right, following, wrong] =
                [TYPED, IS_RIGHT, IS_FOLLOWING, IS_WRONG].map(|column| self.here(column));
            let is_masked =
                ["masked", "-inf", "-∞"].map(|word| format!("TRIM({blank})=\"{word}\"")).join(",");
            let masked = number(f64::NEG_INFINITY);
            self.put(
                TYPED,
                format!(
                    "IFERROR(IF(ISNUMBER({blank}),{blank},IF(OR({is_masked}),{masked},\"\")),\"\")"
                ),
            )?;
            self.put(IS_RIGHT, self.is_within(&self.accepted.ranges(&cell)))?;
            let mut follows = self.follows(&cell);
            if follows.len() > MAX_FORMULA {
                (follows, self.is_partial) = ("0".to_owned(), true);
            }
            // What follows from answers that were all right is right, whatever lies further back.
            let is_right = |&row: &usize| Place::new(row, IS_RIGHT).to_string();
            let earns = match follows.as_str() {
                "0" => "0".to_owned(),
                _ => {
                    let sources: Vec<String> =
                        self.answers_under(&cell).iter().map(is_right).collect();
                    format!("{following}*MAX({is_earned},{})", sources.join("*"))
                }
            };
            self.put(IS_FOLLOWING, follows)?;
            self.put(IS_WRONG, format!("ISNUMBER({typed})*(1-{right})*(1-{following})"))?;

            let mut fitting: BTreeMap<String, Vec<[f64; 2]>> = BTreeMap::new();
            let reach = self.accepted.tolerance();
            for (slip, value) in self.accepted.slips(&cell) {
                if !slips::is_general(&slip.id) {
                    fitting.entry(slip.id).or_default().push([value - reach, value + reach]);
                }
            }
            let may_be_zero =
                fitting.values().flatten().any(|[low, high]| (*low..=*high).contains(&0.0));
            self.put(IS_IDLE, self.is_idle(&cell, may_be_zero))?;
            for (id, mut ranges) in fitting {
                const MOST_FORMS: usize = 32;
                ranges.truncate(MOST_FORMS);
                let column = slip_columns
                    .iter()
                    .position(|known| *known == id)
                    .unwrap_or(slip_columns.len());
                slip_columns.extend((column == slip_columns.len()).then_some(id));
                self.put(SLIPS + column, format!("{wrong}*{}", self.is_within(&ranges)))?;
            }
            self.finish_row(&blank, task.weight, &earns)?;
            signs.push(self.sign());
        }
        let all = |column| {
            format!("{}:{}", Place::new(first, column), Place::new(self.tab.row - 1, column))
        };
        let by_slip = (0..slip_columns.len()).map(|place| format!("SUM({})", all(SLIPS + place)));
        let most = call("MAX", by_slip.chain(["0".to_owned()]).collect());
        let wrong = format!("SUM({})", all(IS_WRONG));
        let unexplained = format!("{wrong}-IF(2*{most}>{wrong},{most},0)");
        let formula = format!("IF({unexplained}>=MAX(3,(COUNT({})+1)/2),1,0)", all(TYPED));
        self.tab.put(Place::new(first, IS_UNWORKED), Formula::new(formula), &plain(Rgb::BLACK))?;
        Ok(signs)
    }

    /// Marks a concept question, once all the tasks are added. Returns its sign.
    pub fn add_question(&mut self, concept: &Concept, blank: Place) -> Result<Formula> {
        let blank = format!("Worksheet!{blank}");
        self.put(TYPED, format!("IF(ISBLANK({blank}),\"\",{blank})"))?;
        let is_right = match concept.answer {
            ConceptAnswer::Choice { right, .. } => {
                let (typed, letter) = (self.here(TYPED), letter(right));
                format!(
                    "IFERROR(IF(OR(TRIM({typed})=\"{letter}\",TRIM({typed})=\"({letter})\"),1,0),0)"
                )
            }
            ConceptAnswer::Number(number) => {
                self.is_within(&[number_range(number, self.worksheet.exercise.digits)])
            }
        };
        self.put(IS_RIGHT, is_right)?;
        self.finish_row(&blank, concept.marks, "0")?;
        Ok(self.sign())
    }

    /// The marks earned, as a formula.
    pub fn score(&self) -> String {
        let all = |column| {
            format!("Key!{}:{}", Place::new(0, column), Place::new(self.tab.row - 1, column))
        };
        format!("ROUND(SUMPRODUCT({},{}),6)", all(EARNS), all(WEIGHT))
    }

    pub fn tabs(self) -> Result<Vec<Tab>> {
        let typed = |cell: &Cell| Some(format!("Key!{}", Place::new(*self.rows.get(cell)?, TYPED)));
        // A calculator keeps all the digits of a part such as P.exp, whatever is written down for it.
        let is_part =
            |cell: &Cell| self.worksheet.sheet().entry(&cell.name).is_some_and(Entry::is_part);
        let typed_whole = |cell: &Cell| typed(cell).filter(|_| !is_part(cell));
        let [exact, rounded, whole] = &self.ways;
        let mut tabs = vec![exact.tab(typed)?, rounded.tab(typed)?, whole.tab(typed_whole)?];
        tabs.push(self.tab);
        tabs.iter_mut().for_each(|tab| _ = tab.sheet.set_very_hidden(true));
        Ok(tabs)
    }

    fn here(&self, column: usize) -> Place {
        Place::new(self.tab.row, column)
    }

    fn put(&mut self, column: usize, formula: String) -> Result<()> {
        self.tab.put(self.here(column), Formula::new(formula), &plain(Rgb::BLACK))
    }

    fn finish_row(&mut self, blank: &str, weight: f64, follows: &str) -> Result<()> {
        let (right, earns) = (self.here(IS_RIGHT), self.here(EARNS));
        self.put(WEIGHT, number(weight))?;
        self.put(EARNS, format!("MAX({right},{follows})"))?;
        self.put(
            SIGN,
            format!(
                "IF(ISBLANK({blank}),\"\",IF({right}=1,{RIGHT},IF({earns}=1,{FOLLOWS},{WRONG})))"
            ),
        )?;
        self.tab.row += 1;
        Ok(())
    }

    /// Whether this row's answer is in one of `ranges`.
    fn is_within(&self, ranges: &[[f64; 2]]) -> String {
        let (typed, noise) = (self.here(TYPED), self.accepted.tolerance() * 1e-9);
        let test = |&[low, high]: &[f64; 2]| match high.is_finite() {
            true => {
                format!("AND({typed}>={},{typed}<={})", number(low - noise), number(high + noise))
            }
            false => format!("{typed}<-1E+80"),
        };
        let tests = ranges.iter().map(test).chain(["FALSE".to_owned()]).collect();
        format!("IF(ISNUMBER({typed}),IF({},1,0),0)", call("OR", tests))
    }

    fn follows(&self, cell: &Cell) -> String {
        let (sources, typed) = (self.answers_under(cell), self.here(TYPED));
        if sources.is_empty() {
            return "0".to_owned();
        }
        let reach = number(self.accepted.tolerance() * (1.0 + 1e-9));
        // Arithmetic moves the stand-in for -∞ about, so all that is near it counts as one number.
        let is_near = |result| {
            format!("IFERROR(ABS(MAX({typed},-1E+80)-MAX({result},-1E+80))<={reach},FALSE)")
        };
        let results = self.ways.iter().flat_map(|way| way.results(cell));
        let is_near = call("OR", results.map(is_near).collect());
        let is_possible = format!("{typed}>={}", number(self.accepted.floor(cell).max(-1e100)));

        // One zero among real numbers may be an honest error, if it leaves some work to do.
        let idle: Vec<String> =
            sources.iter().map(|&row| Place::new(row, IS_IDLE).to_string()).collect();
        let operands = self.worksheet.sheet().operands(cell);
        let left: Vec<String> =
            operands.iter().map(|cell| format!("({}<>0)", self.ways[0].reference(cell))).collect();
        let is_work = format!("{}<=IF(AND({typed}<>0,{}>1),1,0)", idle.join("+"), left.join("+"));
        format!("IF(ISNUMBER({typed}),IFERROR(IF(AND({is_near},{is_possible},{is_work}),1,0),0),0)")
    }

    fn is_idle(&self, cell: &Cell, may_be_zero: bool) -> String {
        let (typed, right) = (self.here(TYPED), self.here(IS_RIGHT));
        let is_habit =
            |id: &str| !slips::is_general(id) && slips::known(id).is_none_or(|slip| slip.is_habit);
        let zero_is_habit = may_be_zero
            && (self.marker.own_slip_values(cell).iter()).any(|(slip, value)| {
                value.abs() <= self.accepted.tolerance() && is_habit(&slip.id)
            });
        let flag = |operand: &Cell| Some(Place::new(*self.rows.get(operand)?, IS_IDLE).to_string());
        let flags: Option<Vec<String>> =
            self.worksheet.sheet().operands(cell).iter().map(flag).collect();
        let otherwise = flags
            .map(|flags| flags.join("*"))
            .filter(|all| (1..MAX_FORMULA / 3).contains(&all.len()));
        let by_operands = otherwise.as_deref().unwrap_or("0");
        let own = self.ways[0]
            .results(cell)
            .pop()
            .filter(|own| own.len() < MAX_FORMULA / 2 && !self.answers_under(cell).is_empty());
        let follows_as_zero = own.map_or("FALSE".to_owned(), |own| {
            format!("IFERROR(ABS({own})<={},FALSE)", number(self.accepted.tolerance()))
        });
        format!(
            "IF(ISNUMBER({typed}),IF(AND({typed}=0,{right}=1),0,IF(AND({typed}=0,NOT({follows_as_zero})),{},{by_operands})),0)",
            u8::from(!zero_is_habit)
        )
    }

    /// The rows of the nearest answers that `cell` is worked out from.
    fn answers_under(&self, cell: &Cell) -> Vec<usize> {
        let sheet = self.worksheet.sheet();
        let (mut waiting, mut seen, mut rows) = (sheet.operands(cell), HashSet::new(), Vec::new());
        while let Some(cell) = waiting.pop() {
            if self.ways[0].can_change(&cell.name) && seen.insert(cell.clone()) {
                match self.rows.get(&cell) {
                    Some(&row) => rows.push(row),
                    None => waiting.extend(sheet.operands(&cell)),
                }
            }
        }
        rows
    }

    /// The `IS_UNWORKED` of each task that `name` rests on.
    fn unworked_under(&self, name: &Name) -> Vec<String> {
        let sources = self.worksheet.rests_on(name);
        let tasks = self.worksheet.tasks.iter().filter(|task| sources.contains(&task.name));
        let rows = tasks.filter_map(|task| self.rows.get(&Cell::new(task.name.clone(), 0, 0)));
        rows.map(|&row| Place::new(row, IS_UNWORKED).to_string()).collect()
    }
}
