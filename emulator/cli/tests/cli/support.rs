//! Scratch projects, firmware built from source, and runs of the binary.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use breadbox::Project;
use breadbox::formats::parse_duration;
use breadbox::simulation::Engine;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use tempfile::TempDir;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

/// A file under `tests/firmware`.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/firmware").join(name)
}

pub fn succeed(command: &mut Command) {
    let output =
        command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; `make test` installs the tools"));
    assert!(output.status.success(), "{command:?}:\n{}", String::from_utf8_lossy(&output.stderr));
}

#[derive(Debug, PartialEq, Eq)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// Standard output, of a run that must succeed and have nothing to complain of.
    #[track_caller]
    pub fn clean(self) -> String {
        assert!(self.code == 0 && self.err.is_empty(), "exit {}\n{}\n{}", self.code, self.out, self.err);
        self.out
    }

    /// The run must end with `code`, and its standard error must hold each of `words`.
    #[track_caller]
    pub fn says(self, code: i32, words: &[&str]) -> Self {
        let missing: Vec<_> = words.iter().filter(|word| !self.err.contains(*word)).collect();
        assert!(
            self.code == code && missing.is_empty(),
            "exit {}, missing {missing:?}\n{}\n{}",
            self.code,
            self.out,
            self.err
        );
        self
    }
}

/// A temporary folder, which is also the working directory and the home of each run.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("bread bóx ").tempdir().unwrap())
    }

    /// An Uno whose firmware, `app.hex`, is one jump to itself.
    pub fn idle_project() -> Self {
        let scratch = Self::new();
        scratch.write("app.hex", ":02000000FFCF30\n:00000001FF\n").diagram(&["uno arduino-uno"], &[]);
        scratch.write("wokwi.toml", "[wokwi]\nversion = 1\nfirmware = 'app.hex'\n");
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes `diagram.json`. A part is `id type attribute=value…`, and a wire is `id:pin id:pin`.
    pub fn diagram(&self, parts: &[&str], wires: &[&str]) -> &Self {
        let part = |(index, part): (usize, &&str)| {
            let words: Vec<&str> = part.split(' ').collect();
            let pairs = words[2..].iter().map(|pair| pair.split_once('=').unwrap());
            let (place, attrs): (Vec<_>, Vec<_>) = pairs.partition(|(name, _)| *name == "rotate");
            let json = |pairs: Vec<(&str, &str)>| {
                pairs.iter().map(|(name, value)| format!("{name:?}: {value:?}, ")).collect::<String>()
            };
            let prefix =
                if words[1].starts_with("breadbox-") || words[1].starts_with("board-") { "" } else { "wokwi-" };
            let (id, kind, left) = (words[0], words[1], 300 * index);
            format!(
                r#"{{"type": "{prefix}{kind}", "id": "{id}", "left": {left}, {}"attrs": {{{}}}}}"#,
                json(place),
                json(attrs)
            )
        };
        let parts: Vec<String> = parts.iter().enumerate().map(part).collect();
        let wires: Vec<String> =
            wires.iter().map(|wire| format!(r#"["{}", "green", []]"#, wire.replace(' ', r#"", ""#))).collect();
        self.write(
            "diagram.json",
            format!("{{\"parts\": [\n{}\n], \"connections\": [\n{}\n]}}", parts.join(",\n"), wires.join(",\n")),
        )
    }

    /// Builds a C file into `firmware.elf`.
    pub fn compile(&self, source: &Path, mcu: &str) -> &Self {
        self.compile_with(source, mcu, &[])
    }

    /// The same, with more arguments for avr-gcc.
    pub fn compile_with(&self, source: &Path, mcu: &str, flags: &[&str]) -> &Self {
        let mut gcc = Command::new("avr-gcc");
        gcc.args(["-std=gnu11", "-Os", "-Wall", "-Werror", "-Wno-unused-function", &format!("-mmcu={mcu}")])
            .args(flags);
        succeed(gcc.arg("-I").arg(fixture("probes")).arg(source).arg("-o").arg(self.path("firmware.elf")));
        self
    }

    /// Builds the body of a C `main` into `firmware.elf`, for an Uno.
    pub fn main(&self, body: &str) -> &Self {
        let head = "#define F_CPU 16000000\n#include <util/delay.h>\n#include \"probe.h\"";
        self.write("main.c", format!("{head}\nint main(void) {{\n{body}\nfor (;;) {{}}\n}}\n"));
        self.compile(&self.path("main.c"), "atmega328p")
    }

    /// Builds an Arduino sketch into `NAME.elf` and `NAME.hex`.
    pub fn sketch(&self, sketch: &Path, board: &str) -> &Self {
        succeed(Command::new(repository().join("tools/build-sketch")).arg(sketch).arg(self.path("")).arg(board));
        self
    }

    /// The binary, with no display, no sound device and no `CI` variable.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_breadbox"));
        command.args(arguments.split_whitespace());
        command
    }

    /// Runs a line of shell, with the binary and the machine's tools on the path.
    pub fn shell(&self, line: &str) -> Ran {
        let own = Path::new(env!("CARGO_BIN_EXE_breadbox")).parent().unwrap();
        let path = std::env::join_paths([own, Path::new("/usr/bin"), Path::new("/bin")]).unwrap();
        finish(self.program("bash").args(["-o", "pipefail", "-c", line]).env("PATH", path), b"")
    }

    fn program(&self, program: &str) -> Command {
        if !self.path(".asoundrc").exists() {
            self.write(".asoundrc", "pcm.!default { type hw; card absent }");
        }
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env_clear().env("HOME", self.path(""));
        fs::create_dir_all(self.path(".tmp")).unwrap();
        command.env("TMPDIR", self.path(".tmp"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// As [`breadbox`](Self::breadbox), with the machine's compilers on the path, behind any in the scratch `bin`.
    pub fn with_tools(&self, arguments: &str) -> Ran {
        let path = std::env::split_paths(&std::env::var_os("PATH").unwrap())
            .filter(|folder| folder.starts_with("/usr") || folder == Path::new("/bin"))
            .collect::<Vec<_>>();
        finish(
            self.command(arguments).env("PATH", std::env::join_paths([vec![self.path("bin")], path].concat()).unwrap()),
            b"",
        )
    }

    pub fn breadbox(&self, arguments: &str) -> Ran {
        finish(&mut self.command(arguments), b"")
    }
}

/// A process that ends with the test.
pub struct Running(pub Child);

impl Running {
    /// Reads its standard error up to a line that starts with `start`, and gives the rest of that.
    pub fn announced(&mut self, start: &str) -> String {
        let (stderr, mut said) = (self.0.stderr.as_mut().unwrap(), Vec::new());
        loop {
            let mut byte = [0];
            stderr
                .read_exact(&mut byte)
                .unwrap_or_else(|_| panic!("no {start:?} in:\n{}", String::from_utf8_lossy(&said)));
            said.push(byte[0]);
            let text = String::from_utf8_lossy(&said);
            if let Some(rest) = text.strip_suffix('\n').and_then(|text| text.lines().last()?.strip_prefix(start)) {
                return rest.to_owned();
            }
        }
    }

    /// Sends a signal, named as `kill` takes it.
    #[cfg(unix)]
    pub fn signal(&self, signal: &str) {
        succeed(Command::new("sh").args(["-c", r#"kill "$0" "$1""#, signal, &self.0.id().to_string()]));
    }

    pub fn exit_code(&mut self) -> i32 {
        self.0.wait().unwrap().code().expect("ended by a signal")
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Runs a command with `input` on a pipe.
pub fn finish(command: &mut Command, input: &[u8]) -> Ran {
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { code: output.status.code().expect("ended by a signal"), out: text(&output.stdout), err: text(&output.stderr) }
}

/// A board's type in diagrams, and its chip as avr-gcc calls it.
pub struct Board {
    pub part: &'static str,
    pub mcu: &'static str,
}

pub const UNO: Board = Board { part: "arduino-uno", mcu: "atmega328p" };
pub const MEGA: Board = Board { part: "arduino-mega", mcu: "atmega2560" };
pub const LEONARDO: Board = Board { part: "breadbox-arduino-leonardo", mcu: "atmega32u4" };

/// A project of `tests/firmware/probes/NAME.c`, built with `flags`, on a board whose id is `b`.
pub fn probe_project(name: &str, board: &Board, flags: &[&str], parts: &[&str], wires: &[&str]) -> Scratch {
    // A probe reports on the first USART, which on the ATmega32U4 is not where the monitor is.
    let monitor: &[&str] = if board.mcu == LEONARDO.mcu { &["b:1 $serialMonitor:RX"] } else { &[] };
    let scratch = Scratch::new();
    scratch.compile_with(&fixture(&format!("probes/{name}.c")), board.mcu, flags);
    scratch.diagram(&[&[format!("b {}", board.part).as_str()], parts].concat(), &[wires, monitor].concat());
    scratch
}

/// Runs a probe on both engines, and wants `checks` passes and no failure.
#[track_caller]
pub fn probe(name: &str, board: &Board, parts: &[&str], wires: &[&str], time: &str, checks: usize) {
    let scratch = probe_project(name, board, &[], parts, wires);
    let ran = scratch.breadbox(&format!("run --headless --for {time}"));
    // These two probes provoke what a diagnostic is for.
    let provoked = [("reset", "[watchdog]"), ("usart", "[serial-overrun]")].into_iter().find(|&(own, _)| own == name);
    let output = match provoked {
        Some((_, tag)) => {
            assert!(ran.err.lines().all(|line| !line.starts_with("warning") || line.ends_with(tag)), "{}", ran.err);
            ran.says(0, &[tag]).out
        }
        None => ran.clean(),
    };
    assert!(output.ends_with(&format!("\n{checks} passed, 0 failed\n")), "{name} on the {}:\n{output}", board.mcu);
    compare_engines(&Project::open(scratch.path("")).unwrap(), parse_duration(time).unwrap());
}

/// Wants the same timed levels of all nets, the same serial output, and the same state at random times.
#[track_caller]
pub fn compare_engines(project: &Project, time: Duration) {
    let mut runs = [Engine::Fast, Engine::Step].map(|engine| {
        let mut simulation = project.clone().traced().start(0).unwrap();
        simulation.set_engine(engine);
        simulation
    });
    let mut rng = Pcg64Mcg::seed_from_u64(0);
    while runs[0].elapsed() < time {
        let slice = Duration::from_nanos(rng.random_range(1..time.as_nanos() as u64 / 16));
        let [fast, step] = runs.each_mut().map(|simulation| {
            simulation.run_for(slice).unwrap();
            (simulation.take_samples(), simulation.take_serial(), format!("{simulation:?}"))
        });
        assert!(fast == step, "the engines differ by {:?}", runs[0].elapsed());
    }
}
