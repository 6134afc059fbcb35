//! Training's progress bar and loss curve, on standard error.
//!
//! A failed write is ignored: losing the display is no reason to lose the training.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use crate::host;

const BAR_WIDTH: usize = 24;
const CURVE_WIDTH: usize = 60;
const CURVE_HEIGHT: usize = 10;
const REDRAW_EVERY: Duration = Duration::from_millis(200);
/// In a file or a pipe the bar cannot be redrawn, so it is printed this many times.
const LOG_LINES: usize = 20;
/// The loss beside the bar is the mean of this many steps.
const RECENT: usize = 50;

pub struct Progress {
    steps: usize,
    losses: Vec<f32>,
    started: Instant,
    drawn: Option<Instant>,
    is_terminal: bool,
}

impl Progress {
    pub fn start(parameters: usize, bytes: usize, steps: usize) -> Self {
        _ = writeln!(io::stderr(), "Training {parameters} parameters on {bytes} bytes.");
        let is_terminal = io::stderr().is_terminal();
        Self { steps, losses: Vec::new(), started: Instant::now(), drawn: None, is_terminal }
    }

    pub fn record(&mut self, loss: f32) {
        self.losses.push(loss);
        let (done, last) = (self.losses.len(), self.losses.len() == self.steps);
        if !self.is_terminal {
            if last || done.is_multiple_of(self.steps.div_ceil(LOG_LINES)) {
                _ = writeln!(io::stderr(), "{}", self.bar());
            }
        } else if last || self.drawn.is_none_or(|drawn| drawn.elapsed() > REDRAW_EVERY) {
            // A line that wrapped could not be drawn over.
            let columns = host::columns();
            let mut bar = self.bar();
            bar.truncate(columns.checked_sub(1).unwrap_or(bar.len()));
            host::rewrite_line(&bar);
            self.drawn = Some(Instant::now());
        }
    }

    pub fn finish(&self) {
        let end_of_bar = if self.drawn.is_some() { "\n" } else { "" };
        _ = write!(io::stderr(), "{end_of_bar}{}", curve(&self.losses));
    }

    fn bar(&self) -> String {
        let (done, steps) = (self.losses.len(), self.steps);
        let filled = "#".repeat(BAR_WIDTH * done / steps);
        let loss = mean(&self.losses[done.saturating_sub(RECENT)..]);
        let left = self.started.elapsed().as_secs_f64() * (steps - done) as f64 / done as f64;
        let (minutes, seconds) = (left as u64 / 60, left as u64 % 60);
        format!(
            "[{filled:-<BAR_WIDTH$}] step {done} of {steps}  loss {loss:.3}  \
             {minutes}:{seconds:02} left"
        )
    }
}

fn mean(losses: &[f32]) -> f32 {
    losses.iter().sum::<f32>() / losses.len() as f32
}

/// A chart of loss against step, in which each column is the mean of its share of the steps.
fn curve(losses: &[f32]) -> String {
    let (steps, width) = (losses.len(), losses.len().min(CURVE_WIDTH));
    if steps < 2 {
        return String::new();
    }
    let share = |column: usize| mean(&losses[column * steps / width..(column + 1) * steps / width]);
    let points: Vec<f32> = (0..width).map(share).collect();
    let top = points.iter().copied().fold(f32::MIN, f32::max);
    let bottom = points.iter().copied().fold(f32::MAX, f32::min);
    let row_height = ((top - bottom) / (CURVE_HEIGHT - 1) as f32).max(0.01);
    let mut chart = String::from("\nTraining loss, in nats a byte\n");
    for row in 0..CURVE_HEIGHT {
        let is_here = |point: f32| ((top - point) / row_height).round() as usize == row;
        let marks: String = points.iter().map(|&at| if is_here(at) { '*' } else { ' ' }).collect();
        chart += &format!("{:6.2} |{}\n", top - row as f32 * row_height, marks.trim_end());
    }
    let gap = width.saturating_sub(2);
    chart + &format!("       +{}\n   step 1 {steps:>gap$}\n\n", "-".repeat(width))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_puts_each_loss_beside_its_label() {
        let chart = curve(&[10.0, 7.0, 3.0, 2.0, 1.0, 1.0]);
        let expected = [
            " 10.00 |*",
            "  9.00 |",
            "  8.00 |",
            "  7.00 | *",
            "  6.00 |",
            "  5.00 |",
            "  4.00 |",
            "  3.00 |  *",
            "  2.00 |   *",
            "  1.00 |    **",
            "       +------",
            "   step 1    6",
        ];
        assert_eq!(chart.lines().skip(2).take(12).collect::<Vec<_>>(), expected);
    }
}
