//! The rows, which are also the record of what is done: a later run resumes from them.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Seek, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

use super::options::Shape;
use super::row::{EarlierRow, Row, is_cut_short};
use crate::{Outcome, terminal};

pub struct Output {
    name: String,
    is_terminal: bool,
    sink: Mutex<Sink>,
}

struct Sink {
    /// Gone after a failed write, so that no row follows half of another.
    writer: Option<Box<dyn Write + Send>>,
    counts: Counts,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub written: u64,
    pub failed: u64,
    pub unchanged: u64,
}

impl Output {
    pub fn standard() -> Self {
        Self::new("standard output".into(), io::stdout().is_terminal(), io::stdout())
    }

    /// Shows `keep` each row that the file has and that stays in it.
    pub fn open(
        path: &Path,
        shape: &Shape,
        retry_failed: bool,
        mut keep: impl FnMut(EarlierRow) -> Outcome,
    ) -> Outcome<Self> {
        let name = path.display().to_string();
        let file = File::options().read(true).append(true).create(true).open(path);
        let file = file.map_err(|error| format!("cannot open {name}: {error}"))?;
        if !path.is_file() {
            return Ok(Self::new(name, false, file));
        }
        let resume = || -> Outcome<File> {
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err("another batch or crawl is writing to it".into());
            }
            let mut has_retries = false;
            let length = read_rows(&file, shape, |row, _| {
                let retried = retry_failed && row.failed();
                has_retries |= retried;
                if retried { Ok(()) } else { keep(row) }
            });
            end_at(path, &file, length.map_err(|cause| format!("{cause}; choose another --output"))?)?;
            if has_retries { without_failures(path, &file, shape) } else { Ok(file) }
        };
        let file = resume().map_err(|cause| format!("cannot add to {name}: {cause}"))?;
        Ok(Self::new(name, false, file))
    }

    fn new(name: String, is_terminal: bool, writer: impl Write + Send + 'static) -> Self {
        let sink = Sink { writer: Some(Box::new(writer)), counts: Counts::default() };
        Self { name, is_terminal, sink: Mutex::new(sink) }
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    pub fn write(&self, row: &Row) -> Outcome {
        let line = terminal::safe_json(row, false)? + "\n";
        let mut sink = self.sink.lock().unwrap_or_else(PoisonError::into_inner);
        // The worker whose write failed reports why.
        let Some(mut writer) = sink.writer.take() else { return Ok(()) };
        writer
            .write_all(line.as_bytes())
            .map_err(|error| format!("cannot write to {}: {error}", self.name))?;
        sink.writer = Some(writer);
        sink.counts.written += 1;
        sink.counts.failed += u64::from(row.error.is_some());
        sink.counts.unchanged += u64::from(row.unchanged == Some(true));
        Ok(())
    }

    pub fn counts(&self) -> Counts {
        self.sink.lock().unwrap_or_else(PoisonError::into_inner).counts
    }
}

/// A row as the file has it.
pub struct Line<'a> {
    pub offset: u64,
    bytes: &'a [u8],
}

/// Returns the file's length without the half of a row that a kill may have left.
pub fn read_rows(
    mut file: &File,
    shape: &Shape,
    mut each: impl FnMut(EarlierRow, Line) -> Outcome,
) -> Outcome<u64> {
    file.rewind()?;
    let (mut reader, mut bytes, mut offset) = (BufReader::new(file), Vec::new(), 0);
    for number in 1.. {
        bytes.clear();
        if reader.read_until(b'\n', &mut bytes)? == 0 || is_cut_short(&bytes) {
            break;
        }
        if !bytes.trim_ascii().is_empty() {
            let row = EarlierRow::parse(&bytes, shape).map_err(Into::into);
            row.and_then(|row| each(row, Line { offset, bytes: &bytes }))
                .map_err(|cause| format!("line {number} {cause}"))?;
        }
        offset += bytes.len() as u64;
    }
    Ok(offset)
}

/// Cuts the file to `length`, and sees that it ends with a line break.
fn end_at(path: &Path, mut file: &File, length: u64) -> io::Result<()> {
    if length < file.metadata()?.len() {
        // Windows does not let a handle that appends shorten the file.
        File::options().write(true).open(path)?.set_len(length)?;
    }
    let mut last = [b'\n'];
    if length > 0 {
        file.seek(io::SeekFrom::End(-1))?;
        io::Read::read_exact(&mut file, &mut last)?;
    }
    file.write_all(if last == [b'\n'] { b"" } else { b"\n" })
}

/// Replaces the file in one step, so that a kill leaves either the old rows or the new.
fn without_failures(path: &Path, file: &File, shape: &Shape) -> Outcome<File> {
    let path = path.canonicalize()?;
    let draft = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    let mut writer = BufWriter::new(draft.as_file());
    read_rows(file, shape, |row, line| Ok(writer.write_all(if row.failed() { b"" } else { line.bytes })?))?;
    let copy = writer.into_inner().map_err(io::IntoInnerError::into_error)?;
    copy.set_permissions(file.metadata()?.permissions())?;
    copy.sync_all()?;
    let _ = copy.try_lock();
    Ok(draft.persist(&path)?)
}
