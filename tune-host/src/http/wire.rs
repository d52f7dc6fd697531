//! Reads HTTP/1.1 requests from one connection and writes their answers, within limits.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};

use tune_agent::Unshared;

use super::reply::{HEADERS, Reply};

/// Other local apps' cookies come along, since cookies cross ports.
const MAX_HEAD_BYTES: u64 = 64 * 1024;
const MAX_HEADERS: usize = 128;
const MAX_BODY_BYTES: u64 = 4 * 1024 * 1024;
const MAX_DISCARDED_BYTES: u64 = 64 * 1024 * 1024;

pub struct Wire<'a> {
    reader: BufReader<&'a Unshared<TcpStream>>,
    /// Whether the next byte is known to start a request.
    is_between_requests: bool,
}

pub struct Request {
    pub method: String,
    /// Without its query.
    pub path: String,
    headers: Vec<(String, String)>,
    /// Whether the client wants no other answer on this connection.
    pub is_last: bool,
}

impl Request {
    /// `name` is in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    fn says(&self, name: &str, word: &str) -> bool {
        self.header(name).is_some_and(|value| value.eq_ignore_ascii_case(word))
    }
}

impl<'a> Wire<'a> {
    pub fn new(stream: &'a Unshared<TcpStream>) -> Self {
        Self { reader: BufReader::new(stream), is_between_requests: true }
    }

    /// The head of the next request, or `None` if the client has gone.
    pub fn request(&mut self) -> Option<Result<Request, Reply>> {
        self.is_between_requests = false;
        let mut head = Vec::new();
        let mut limited = self.reader.by_ref().take(MAX_HEAD_BYTES);
        while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
            if limited.read_until(b'\n', &mut head).ok()? == 0 {
                return (limited.limit() == 0).then(|| Err(Reply::error(431, "the headers are larger than 64 KiB")));
            }
        }
        let request = parse(&head);
        self.is_between_requests = request.as_ref().is_ok_and(|request| {
            request.header("transfer-encoding").is_none() && request.header("content-length").is_none_or(|it| it == "0")
        });
        Some(request)
    }

    /// The body of the request that was last read.
    pub fn body(&mut self, request: &Request) -> Result<Vec<u8>, Reply> {
        let length = request.header("content-length").map_or(Ok(0), str::parse::<u64>);
        let length = length.map_err(|_| unreadable("its Content-Length is not a number"))?;
        check_size(0, length)?;
        if request.says("expect", "100-continue") {
            self.reader.get_mut().write_all(b"HTTP/1.1 100 Continue\r\n\r\n").map_err(unreadable)?;
        }
        let mut body = Vec::new();
        match request.header("transfer-encoding") {
            None => self.read_exactly(length, &mut body)?,
            Some(_) if request.says("transfer-encoding", "chunked") => self.read_chunks(&mut body)?,
            Some(_) => return Err(unreadable("only the chunked Transfer-Encoding is understood")),
        }
        self.is_between_requests = true;
        Ok(body)
    }

    fn read_chunks(&mut self, body: &mut Vec<u8>) -> Result<(), Reply> {
        loop {
            let Ok(httparse::Status::Complete((_, length))) = httparse::parse_chunk_size(&self.line()?) else {
                return Err(unreadable("a chunk lacks its size"));
            };
            check_size(body.len(), length)?;
            self.read_exactly(length, body)?;
            if self.line()? != b"\r\n" {
                return Err(unreadable("a chunk does not end where it should"));
            }
            if length == 0 {
                return Ok(());
            }
        }
    }

    fn read_exactly(&mut self, length: u64, body: &mut Vec<u8>) -> Result<(), Reply> {
        let read = self.reader.by_ref().take(length).read_to_end(body).map_err(unreadable)?;
        if read as u64 == length { Ok(()) } else { Err(unreadable("it ends early")) }
    }

    fn line(&mut self) -> Result<Vec<u8>, Reply> {
        let mut line = Vec::new();
        self.reader.by_ref().take(1024).read_until(b'\n', &mut line).map_err(unreadable)?;
        Ok(line)
    }

    /// Answers `request`, if it could be read. Says whether another may follow.
    pub fn answer(&mut self, request: Option<&Request>, reply: Reply) -> bool {
        let goes_on = self.is_between_requests && request.is_some_and(|request| !request.is_last);
        let closing = if goes_on { "" } else { "Connection: close\r\n" };
        let length = format!("Content-Length: {}\r\n{closing}", reply.body.len());
        // One write, so that it travels together.
        let mut bytes = head(reply.status, reply.content_type, &length).into_bytes();
        if request.is_none_or(|request| request.method != "HEAD") {
            bytes.extend_from_slice(&reply.body);
        }
        let is_sent = self.reader.get_mut().write_all(&bytes).is_ok();
        if is_sent && !self.is_between_requests {
            // Closing with unread bytes resets the connection, and the client might never see why.
            let _ = self.reader.get_ref().still_ours().and_then(|stream| stream.shutdown(Shutdown::Write));
            let _ = io::copy(&mut self.reader.by_ref().take(MAX_DISCARDED_BYTES), &mut io::sink());
        }
        is_sent && goes_on
    }

    /// Starts an answer that has no end.
    pub fn start_stream(&mut self, content_type: &str) -> io::Result<()> {
        self.reader.get_mut().write_all(head(200, content_type, "Transfer-Encoding: chunked\r\n").as_bytes())
    }

    pub fn send_chunk(&mut self, text: &str) -> io::Result<()> {
        self.reader.get_mut().write_all(format!("{:x}\r\n{text}\r\n", text.len()).as_bytes())
    }
}

fn parse(head: &[u8]) -> Result<Request, Reply> {
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut parsed = httparse::Request::new(&mut headers);
    match parsed.parse(head) {
        Ok(httparse::Status::Complete(_)) => {}
        Ok(httparse::Status::Partial) => return Err(Reply::error(400, "the request is empty")),
        Err(httparse::Error::TooManyHeaders) => return Err(Reply::error(431, "there are over 128 headers")),
        Err(cause) => return Err(Reply::error(400, format!("the request is not HTTP/1: {cause}"))),
    }
    let header = |header: &httparse::Header<'_>| {
        (header.name.to_ascii_lowercase(), String::from_utf8_lossy(header.value).into())
    };
    let mut request = Request {
        method: parsed.method.unwrap_or_default().to_owned(),
        path: parsed.path.and_then(|path| path.split('?').next()).unwrap_or_default().to_owned(),
        headers: parsed.headers.iter().map(header).collect(),
        is_last: parsed.version == Some(0),
    };
    request.is_last |= request.says("connection", "close");
    Ok(request)
}

fn head(status: u16, content_type: &str, framing: &str) -> String {
    let reason = if status == 200 { "OK" } else { "Error" };
    format!("HTTP/1.1 {status} {reason}\r\nContent-Type: {content_type}\r\n{framing}{HEADERS}\r\n")
}

fn check_size(read: usize, more: u64) -> Result<(), Reply> {
    if more > MAX_BODY_BYTES - read as u64 { Err(Reply::error(413, "the body is larger than 4 MiB")) } else { Ok(()) }
}

fn unreadable(cause: impl std::fmt::Display) -> Reply {
    Reply::error(400, format!("cannot read the body: {cause}"))
}
