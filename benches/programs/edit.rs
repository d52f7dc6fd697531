/// Reads every site. `serve` starts a bare server that writes each body to a file, and gives its address.
pub fn show(input: &str) -> String {
    if input != "serve" {
        return all().to_string();
    }
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let address = format!("http://{}/#", server.server_addr());
    std::thread::spawn(move || {
        for mut request in server.incoming_requests() {
            let mut body = Vec::new();
            request.as_reader().read_to_end(&mut body).unwrap();
            std::fs::write("../bare.json", body).unwrap();
            request.respond(tiny_http::Response::from_string("{}")).unwrap();
        }
    });
    address
}
