//! The pages in headless Chromium, driven over WebDriver.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use super::{MATCH, SOLO};
use crate::sandbox::{Sandbox, wait_until};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --disable-dev-shm-usage";
const HOME_KEY: &str = "\u{e011}";
const END_KEY: &str = "\u{e010}";

struct Browser {
    driver: Child,
    port: u16,
    session: String,
}

impl Browser {
    fn start() -> Self {
        let mut driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn().unwrap();
        let port = BufReader::new(driver.stdout.as_mut().unwrap())
            .lines()
            .find_map(|line| line.ok()?.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok());
        let mut browser = Self { driver, port: port.unwrap(), session: "/session".to_owned() };
        let is_root = tempfile::tempfile().unwrap().metadata().unwrap().uid() == 0;
        let flags: Vec<&str> = FLAGS.split(' ').chain(is_root.then_some("--no-sandbox")).collect();
        let wishes = json!({ "goog:chromeOptions": { "args": flags }, "goog:loggingPrefs": { "browser": "ALL" } });
        let session = browser.post("", json!({ "capabilities": { "alwaysMatch": wishes } }));
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    fn request(&self, method: &str, path: &str, body: &str) -> std::io::Result<Value> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port))?;
        let head = format!("{method} {}{path} HTTP/1.1\r\nHost: 127.0.0.1:{}", self.session, self.port);
        stream.write_all(format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
        let mut answer = BufReader::new(stream);
        answer.by_ref().lines().map_while(Result::ok).find(String::is_empty);
        Ok(serde_json::Deserializer::from_reader(answer).into_iter().next().transpose()?.unwrap_or_default())
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        let answer = self.request("POST", path, &body.to_string()).unwrap()["value"].take();
        assert!(answer.get("error").is_none(), "{path}: {answer}");
        answer
    }

    fn open(&self, sandbox: &Sandbox, page: &str) {
        self.post("/url", json!({ "url": format!("file://{}", sandbox.path(page).display()) }));
    }

    /// The value of a JavaScript expression, in which `$` finds an element.
    fn value(&self, expression: &str) -> Value {
        let script = format!("const $ = (it) => document.querySelector(it); return {expression}");
        self.post("/execute/sync", json!({ "script": script, "args": [] }))
    }

    fn act(&self, selector: &str, action: &str, body: Value) {
        let element = self.post("/element", json!({ "using": "css selector", "value": selector }));
        let id = element.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("/element/{id}/{action}"), body);
    }

    fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    fn press(&self, selector: &str, key: &str) {
        self.act(selector, "value", json!({ "text": key }));
    }

    fn tick(&self) -> u64 {
        self.value("$('#time').valueAsNumber").as_u64().unwrap()
    }

    fn picture(&self) -> Value {
        self.value("$('canvas').toDataURL()")
    }

    fn work_the_player(&self) {
        wait_until(|| self.value("$('#play').disabled") == false);
        let (end, last_picture) = (self.tick(), self.picture());
        assert_eq!(self.value("$('.board:not(.over)')"), Value::Null);
        self.press("#time", HOME_KEY);
        assert!(self.tick() == 0 && self.picture() != last_picture);

        self.click("#speed option[value='0.25']");
        self.click("#play");
        wait_until(|| self.tick() > 0);
        assert_eq!(self.value("$('#play').textContent"), "Pause");
        self.click("#play");
        let paused_at = self.tick();
        std::thread::sleep(std::time::Duration::from_millis(700));
        assert!(self.tick() == paused_at && paused_at < end);

        self.click("#speed option[value='256']");
        self.click("#play");
        wait_until(|| self.value("$('#play').textContent") == "Play");
        assert!(self.tick() == end && self.picture() == last_picture);
    }

    /// Asserts that the console is empty, and that the page fits a phone.
    #[track_caller]
    fn assert_sound(&self) {
        let phone = json!({ "width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": false });
        self.post("/goog/cdp/execute", json!({ "cmd": "Emulation.setDeviceMetricsOverride", "params": phone }));
        assert_eq!(self.value("document.documentElement.scrollWidth <= innerWidth && innerWidth"), 360);
        self.post("/goog/cdp/execute", json!({ "cmd": "Emulation.clearDeviceMetricsOverride", "params": {} }));
        assert_eq!(self.post("/se/log", json!({ "type": "browser" })), json!([]));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.request("DELETE", "", "").ok();
        self.driver.kill().and_then(|()| self.driver.wait()).ok();
    }
}

#[test]
#[ignore = "needs Chromium, and chromedriver on the PATH"]
fn pages_work_in_a_browser_without_a_console_error() {
    let browser = Browser::start();
    let solo = Sandbox::with_run(SOLO);
    solo.stdout("replay --config bot.toml --out game.html");
    for page in ["run/report.html", "game.html"] {
        browser.open(&solo, page);
        browser.work_the_player();
        browser.assert_sound();
    }

    let duel = Sandbox::with_run(MATCH);
    browser.open(&duel, "run/report.html");
    browser.work_the_player();
    browser.press("#time", END_KEY);
    let first_seat = browser.picture();
    browser.click("#seat option:last-child");
    assert_ne!(browser.picture(), first_seat);
    browser.assert_sound();

    browser.open(&Sandbox::with_markup(), "run/report.html");
    assert_eq!(browser.value("$('img')"), Value::Null);
    browser.assert_sound();

    // The check on the console can fail.
    browser.value("console.error('on purpose')");
    assert_eq!(browser.post("/se/log", json!({ "type": "browser" }))[0]["level"], "SEVERE");
}
