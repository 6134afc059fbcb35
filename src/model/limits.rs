//! The ways in which a model, or the work asked of it, can be too large.

#[derive(Debug, thiserror::Error)]
#[error(
    "the checkpoint's weights are so large that its scores overflow; train it at a lower --rate"
)]
pub struct Overflow;

#[derive(Debug, thiserror::Error)]
pub enum SizeError {
    #[error("{what} is {size}, but must be from {least} to {most}")]
    OutOfRange { what: &'static str, size: usize, least: usize, most: usize },
    #[error(
        "this would need about {} MB of working memory, and the limit is {} MB; {remedy}",
        bytes / 1_000_000,
        MOST_WORKING_BYTES / 1_000_000
    )]
    WorkingMemory { bytes: u64, remedy: &'static str },
}

const MOST_WORKING_BYTES: u64 = 1_500_000_000;

pub fn check_range(
    what: &'static str,
    size: usize,
    least: usize,
    most: usize,
) -> Result<(), SizeError> {
    let fits = (least..=most).contains(&size);
    if fits { Ok(()) } else { Err(SizeError::OutOfRange { what, size, least, most }) }
}

/// Refuses work that would hold more than the limit in `f32` cells at once.
pub fn check_working_memory(cells: u64, remedy: &'static str) -> Result<(), SizeError> {
    let bytes = cells * size_of::<f32>() as u64;
    if bytes <= MOST_WORKING_BYTES {
        Ok(())
    } else {
        Err(SizeError::WorkingMemory { bytes, remedy })
    }
}
