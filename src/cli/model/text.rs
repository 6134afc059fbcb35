pub struct Text(Option<Vec<u8>>);
impl Text { pub fn open(p: &std::path::Path, _: bool) -> anyhow::Result<Self> { Ok(Self(Some(std::fs::read(p)?))) }
pub fn next_piece(&mut self) -> anyhow::Result<Option<Vec<u8>>> { Ok(self.0.take()) } }
