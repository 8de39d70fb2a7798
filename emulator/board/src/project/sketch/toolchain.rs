//! The programs that can compile a sketch. Paths reach them as arguments, never through a shell.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::failure::explain;
use super::{Built, PLATFORMIO, Sketch};
use crate::boards::Board;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, MAX_FIRMWARE_BYTES};
use crate::formats::{self, MAX_TEXT_BYTES};

/// Where Debian and Ubuntu keep the Arduino core, and arduino-builder's own settings.
const DEBIAN_HARDWARE: [&str; 2] = ["/usr/share/arduino/hardware", "/usr/share/arduino-builder"];
/// The C compiler, the C++ compiler and the linker, as the Arduino tools call them.
const TOOLS: [&str; 3] = ["c", "cpp", "c.elf"];

#[derive(Debug)]
pub(super) enum Toolchain {
    PlatformIo(PathBuf),
    ArduinoCli(PathBuf),
    ArduinoBuilder(PathBuf),
}

fn find_program(name: &str) -> Option<PathBuf> {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(&file)).find(|path| path.is_file())
}

impl Toolchain {
    /// PlatformIO for its own projects, else arduino-cli if it has the AVR core, else Debian's arduino-builder.
    pub fn choose(sketch: &Sketch) -> Result<Self> {
        let has_core = |cli: &PathBuf| {
            let listed = Command::new(cli).args(["core", "list"]).stdin(Stdio::null()).output();
            listed.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains("arduino:avr"))
        };
        let platformio = find_program("pio")
            .or_else(|| find_program("platformio"))
            .filter(|_| sketch.folder.join(PLATFORMIO).exists());
        let builder =
            || find_program("arduino-builder").filter(|_| Path::new(DEBIAN_HARDWARE[0]).join("arduino/avr").exists());
        let chosen = platformio
            .map(Self::PlatformIo)
            .or_else(|| find_program("arduino-cli").filter(has_core).map(Self::ArduinoCli));
        chosen.or_else(|| builder().map(Self::ArduinoBuilder)).ok_or_else(|| {
            Diagnostic::in_file(
                &sketch.folder,
                "the sketch has to be compiled, and this machine has no Arduino toolchain",
            )
            .help(
                "on Debian or Ubuntu, run `sudo apt install arduino-builder arduino-core-avr gcc-avr avr-libc`\n\
                 elsewhere, install arduino-cli and run `arduino-cli core install arduino:avr`",
            )
        })
    }

    /// PlatformIO keeps its own build folder, and has inputs that only it knows.
    pub fn is_cached(&self) -> bool {
        !matches!(self, Self::PlatformIo(_))
    }

    /// Files that change when the toolchain is upgraded.
    pub fn files(&self) -> Vec<PathBuf> {
        let (Self::PlatformIo(program) | Self::ArduinoCli(program) | Self::ArduinoBuilder(program)) = self;
        let cli_core = std::env::home_dir().map(|home| home.join(".arduino15/packages/arduino/hardware/avr"));
        let debian_core = Path::new(DEBIAN_HARDWARE[0]).join("arduino/avr/platform.txt");
        [program.clone(), debian_core].into_iter().chain(cli_core).chain(find_program("avr-gcc")).collect()
    }

    pub fn compile(&self, sketch: &Sketch, board: &Board) -> Result<Built> {
        let (Self::PlatformIo(program) | Self::ArduinoCli(program) | Self::ArduinoBuilder(program)) = self;
        let mut command = Command::new(program);
        if let Self::PlatformIo(_) = self {
            let environment = environment(&sketch.folder.join(PLATFORMIO), board)?;
            run(command.args(["run", "--environment", &environment]).current_dir(&sketch.folder), sketch, None)?;
            return read(&sketch.folder.join(".pio/build").join(environment).join("firmware"));
        }

        // The Arduino tools want a folder that is named after its sketch and holds no other.
        let work = tempfile::tempdir().map_err(|error| Diagnostic::io("write", &std::env::temp_dir(), &error))?;
        let (staged, output) = (work.path().join("sketch"), work.path().join("build"));
        fs::create_dir(&output).map_err(|error| Diagnostic::io("write", &output, &error))?;
        files::write_atomically(&staged.join("sketch.ino"), std::io::empty())?;
        for (name, file) in &sketch.files {
            files::write_atomically(&staged.join(staged_name(sketch, name)), &*for_compiler(file)?)?;
        }
        let (libraries, flags) = (sketch.library_folders(), debugging_flags(sketch) + include_flag(sketch));
        if let Self::ArduinoCli(_) = self {
            command.args(["compile", "--no-color", "--fqbn", board.fqbn, "--build-path"]).arg(&output);
            libraries.iter().for_each(|folder| _ = command.arg("--libraries").arg(folder));
            for tool in TOOLS {
                command.args(["--build-property", &format!("compiler.{tool}.extra_flags={flags}")]);
            }
            command.arg(&staged);
        } else {
            command.args(["-compile", "-quiet", "-tools", "/usr/bin", "-fqbn", board.fqbn, "-build-path"]).arg(&output);
            // Debian's avr-gcc 5.4 leaves DECIMAL_DIG undefined for C++, and the core's WString.cpp needs it.
            for tool in TOOLS {
                command.args(["-prefs", &format!("compiler.{tool}.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__ {flags}")]);
            }
            command.args(DEBIAN_HARDWARE.iter().flat_map(|folder| ["-hardware", folder]));
            // Of two libraries with one name, it takes the later.
            libraries.iter().rev().for_each(|folder| _ = command.arg("-libraries").arg(folder));
            command.arg(staged.join("sketch.ino"));
        }
        run(&mut command, sketch, Some([&staged, &output.join("sketch")]))?;
        read(&output.join("sketch.ino"))
    }
}

/// Flags for DWARF that names the sketch's own files, and not the copies that are compiled.
///
/// The Arduino tools split flags at spaces outside quotes and fill in what is in braces, so a path that has such
/// characters is kept from them, and its copies keep their names.
fn debugging_flags(sketch: &Sketch) -> String {
    let folder = files::full(&sketch.folder);
    let main =
        sketch.files.iter().find(|(name, _)| staged_name(sketch, name) != name).map(|(_, file)| files::full(file));
    let folders = ["{build.source.path}", "{build.path}/sketch"].map(|copy| (copy, Some(folder.clone())));
    // The compiler takes the last that fits.
    let maps = folders.into_iter().chain([("{build.source.path}/sketch.ino", main)]).filter_map(|(copy, path)| {
        let is_plain = |text: &&str| !text.contains(|it: char| it.is_control() || "\"'{}=\\".contains(it));
        Some(format!(" \"-fdebug-prefix-map={copy}={}\"", path?.to_str().filter(is_plain)?))
    });
    ["-gdwarf-4".to_owned()].into_iter().chain(maps).collect()
}

/// PlatformIO also finds a project's own headers when they are named in angle brackets.
fn include_flag(sketch: &Sketch) -> &'static str {
    if sketch.folder.join(PLATFORMIO).exists() { " \"-I{build.path}/sketch\"" } else { "" }
}

/// The main `.ino` becomes `sketch.ino`, which also keeps odd characters in its name away from the tools.
fn staged_name<'a>(sketch: &Sketch, name: &'a Path) -> &'a Path {
    let is_main = files::has_extension(name, &["ino", "pde"]) && name.with_extension("") == Path::new(&sketch.name);
    if is_main { Path::new("sketch.ino") } else { name }
}

/// The tools take neither UTF-16 nor a byte-order mark. Any other bytes are kept, since strings are made of them.
fn for_compiler(file: &Path) -> Result<Vec<u8>> {
    let bytes = files::read(file, MAX_TEXT_BYTES)?;
    let is_marked = matches!(bytes[..], [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    Ok(if is_marked { formats::decode(file, &bytes).text.clone().into() } else { bytes })
}

fn read(stem: &Path) -> Result<Built> {
    let file = |extension: &str| files::read(&stem.with_added_extension(extension), MAX_FIRMWARE_BYTES);
    Ok(Built { elf: file("elf")?, hex: file("hex")? })
}

/// The first environment of `platformio.ini` whose `board` is like ours, or else its first.
fn environment(ini: &Path, board: &Board) -> Result<String> {
    let source = files::read_source(ini)?;
    let sections: Vec<(&str, &str)> =
        source.text.split("[env:").skip(1).filter_map(|section| section.split_once(']')).collect();
    let is_ours = |line: &str| {
        line.split_once('=').is_some_and(|(key, value)| key.trim() == "board" && value.contains(board.name))
    };
    let chosen = sections.iter().find(|(_, body)| body.lines().any(is_ours)).or(sections.first());
    chosen
        .map(|(name, _)| name.trim().to_owned())
        .ok_or_else(|| Diagnostic::in_file(ini, "the file has no `[env:…]` section"))
}

/// Runs a compiler. `copies` are the folders in which it sees the sketch's files.
fn run(command: &mut Command, sketch: &Sketch, copies: Option<[&Path; 2]>) -> Result<()> {
    let output = command
        .stdin(Stdio::null())
        .output()
        .map_err(|error| Diagnostic::io("run", command.get_program().as_ref(), &error))?;
    if output.status.success() {
        return Ok(());
    }
    let mut log =
        String::from_utf8_lossy(if output.stderr.is_empty() { &output.stdout } else { &output.stderr }).into_owned();
    for (copy, (name, file)) in
        copies.iter().flatten().flat_map(|copy| sketch.files.iter().map(move |file| (copy, file)))
    {
        log = log
            .replace(&format!("{}:", copy.join(staged_name(sketch, name)).display()), &format!("{}:", file.display()));
    }
    Err(explain(sketch, &log))
}
