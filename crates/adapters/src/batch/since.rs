//! `--since`: an earlier output, whose rows are looked up on disk as they are needed.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::options::Shape;
use super::output::read_rows;
use super::{EarlierRow, Row, fingerprint, without_login};
use crate::Outcome;

pub struct Since {
    file: Mutex<File>,
    shape: Shape,
    /// Where each page's row starts, by its URL and by its final URL.
    offsets: HashMap<u128, u64>,
}

impl Since {
    pub fn open(path: &Path, shape: &Shape) -> Outcome<Self> {
        let open = || -> Outcome<Self> {
            let (file, mut offsets) = (File::open(path)?, HashMap::new());
            read_rows(&file, shape, |row, line| {
                let names = [Some(&row.url), row.final_url.as_ref()].into_iter().flatten();
                let names = names.filter(|_| !row.failed());
                offsets.extend(names.map(|url| (fingerprint(&without_login(url)), line.offset)));
                Ok(())
            })?;
            Ok(Self { file: Mutex::new(file), shape: shape.clone(), offsets })
        };
        Ok(open().map_err(|cause| format!("cannot use --since {}: {cause}", path.display()))?)
    }

    pub fn row(&self, url: &str) -> Option<Row> {
        let offset = *self.offsets.get(&fingerprint(&without_login(url)))?;
        let (mut file, mut line) = (self.file.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
        file.seek(SeekFrom::Start(offset)).ok()?;
        BufReader::new(&*file).read_until(b'\n', &mut line).ok()?;
        serde_json::from_slice(&line).ok()
    }

    pub fn for_each(&self, mut each: impl FnMut(EarlierRow)) -> Outcome {
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let read = read_rows(&file, &self.shape, |row, _| {
            each(row);
            Ok(())
        });
        read.map(drop)
    }
}
