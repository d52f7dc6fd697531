//! Keeps out other web pages and other users of this machine.

use std::net::IpAddr;

use super::reply::Reply;

/// A page that has pointed its own name at 127.0.0.1 still sends that name as `Host`. The port is
/// not checked, since a tunnel may change it.
pub fn check_origin(host: Option<&str>, origin: Option<&str>) -> Result<(), Reply> {
    let Some(host) = host.filter(|host| is_loopback(host)) else {
        return Err(Reply::error(403, "the Host header does not name this machine's loopback"));
    };
    check_same_origin(host, origin)
}

pub fn check_same_origin(host: &str, origin: Option<&str>) -> Result<(), Reply> {
    if origin
        .is_some_and(|origin| !origin.strip_prefix("http://").is_some_and(|origin| origin.eq_ignore_ascii_case(host)))
    {
        return Err(Reply::error(403, "the request comes from another page's Origin"));
    }
    Ok(())
}

/// Whether a name or an address, with or without a port, is this machine's loopback.
pub fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    let address = name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name);
    name.eq_ignore_ascii_case("localhost") || address.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// Compares every byte, so that the time taken says nothing about the token.
pub fn is_token(given: &str, token: &str) -> bool {
    let difference = given.bytes().zip(token.bytes()).fold(0, |difference, (left, right)| difference | (left ^ right));
    given.len() == token.len() && std::hint::black_box(difference) == 0
}

pub fn check_token(authorization: Option<&str>, token: &str) -> Result<(), Reply> {
    let bearer = authorization
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("Bearer"));
    let given = bearer.map_or("", |(_, given)| given.trim());
    if is_token(given, token) {
        Ok(())
    } else {
        Err(Reply::error(
            401,
            "the token is missing or wrong; use the address that the program printed, or `cargo tune open`",
        ))
    }
}
