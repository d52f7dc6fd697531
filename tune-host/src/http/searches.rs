//! Hands the files of `optimize` and `rank` to the panel. Only the panel reads what is in them.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::reply::Reply;
use crate::store::searches::{self, Latest};
use crate::{Error, Workspace};

/// The most that one answer holds of a study.
const MAX_BYTES: u64 = 4 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// The `next` of the last answer.
    from: Option<u64>,
}

#[derive(Serialize)]
struct Part<'a> {
    search: &'a str,
    lines: &'a str,
    next: u64,
    running: bool,
}

/// The whole lines of the latest study, from some byte on.
pub fn study(workspace: &Workspace, request: &Request) -> Result<Reply, Error> {
    let latest = Latest::read(workspace);
    let unknown = || Error::Unknown("there is no search; start one with `cargo tune optimize`".to_owned());
    let (search, path) = latest.search.as_deref().zip(latest.study_file(workspace)).ok_or_else(unknown)?;
    // Asked first, so that the answer which says that it has ended holds its end.
    let running = searches::is_running(&path);
    let from = request.from.unwrap_or(0);
    let bytes = read_lines(&path, from).map_err(|_| unknown())?;
    let lines = String::from_utf8_lossy(&bytes);
    Ok(Reply::json(&Part { search, lines: &lines, next: from + bytes.len() as u64, running }))
}

pub fn ranks(workspace: &Workspace) -> Reply {
    let body = fs::read(searches::ranks_file(workspace)).unwrap_or_else(|_| br#"{"format":1,"values":{}}"#.to_vec());
    Reply { status: 200, content_type: "application/json", body }
}

fn read_lines(path: &Path, from: u64) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(from))?;
    file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    Ok(bytes)
}
