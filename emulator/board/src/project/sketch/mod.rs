//! Firmware as source: finding a project's sketch, and compiling it with whatever the machine has.

mod cache;
mod failure;
mod toolchain;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

pub(crate) use cache::Built;
use regex_lite::Regex;
use toolchain::Toolchain;

use crate::boards::Board;
use crate::diagnostic::Source;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;

const PLATFORMIO: &str = "platformio.ini";
const SOURCE_EXTENSIONS: &[&str] = &["ino", "pde", "cpp", "cc", "c", "s", "h", "hh", "hpp", "inc", "tpp", "ipp"];

/// The source of one program.
#[derive(Clone, Debug)]
pub(crate) struct Sketch {
    pub folder: PathBuf,
    /// Without an extension.
    pub name: String,
    /// Each file, with its path in a sketch folder that holds nothing else.
    files: Vec<(PathBuf, PathBuf)>,
}

impl Sketch {
    /// The sketch of a project folder, if it has one: in the folder itself, or in `src` as PlatformIO has it.
    pub fn in_folder(folder: &Path) -> Result<Option<Self>> {
        for place in [folder.to_owned(), folder.join("src")].iter().filter(|place| place.is_dir()) {
            // A plain C program has a build of its own, unless PlatformIO is that.
            let extensions: &[&str] =
                if folder.join(PLATFORMIO).exists() { &["ino", "cpp", "c"] } else { &["ino", "pde"] };
            let mut mains = files::list(place)?;
            mains.retain(|file| files::has_extension(file, extensions));
            if mains.iter().any(|file| is_program(file)) {
                mains.retain(|file| is_program(file));
            }
            // As in the Arduino IDE, a sketch that is named after its folder comes first, and Wokwi's is `sketch`.
            let folder_name = folder.canonicalize().ok().and_then(|full| full.file_name().map(ToOwned::to_owned));
            let named = |stem: &std::ffi::OsStr| mains.iter().find(|file| file.file_stem() == Some(stem));
            let chosen = folder_name.and_then(|name| named(&name)).or_else(|| named("sketch".as_ref()));
            match (chosen, mains.as_slice()) {
                (Some(main), _) | (None, [main]) => return Self::around(main, folder).map(Some),
                (None, []) => {}
                (None, [first, ..]) => {
                    let help = format!("name the one to run, such as {}", first.display());
                    return Err(Diagnostic::in_file(place, "the folder has more than one sketch").help(help));
                }
            }
        }
        Ok(None)
    }

    /// The sketch whose main file is `main`.
    pub fn of_file(main: &Path) -> Result<Self> {
        main.metadata().map_err(|error| Diagnostic::io("read", main, &error))?;
        Self::around(main, files::folder_of(main))
    }

    /// Takes the sources beside `main` and under `src` and `include`, except for other programs.
    fn around(main: &Path, folder: &Path) -> Result<Self> {
        let home = files::folder_of(main);
        let name = main.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let below = |place: &Path| if place.is_dir() { files::walk(place, &|_| true) } else { Ok(Vec::new()) };
        let own = if home == folder { [files::list(home)?, below(&home.join("src"))?].concat() } else { below(home)? };
        let include = folder.join("include");
        let mut sources = [sources_among(own, home), sources_among(below(&include)?, &include)].concat();
        sources.retain(|(staged, file)| Some(staged.as_os_str()) == main.file_name() || !is_program(file));
        Ok(Self { folder: folder.to_owned(), name, files: sources })
    }

    /// The folders that hold its libraries, a folder each. The first that has a library is used.
    fn library_folders(&self) -> Vec<PathBuf> {
        let mut folders = ["libraries", "lib", "../libraries"].map(|name| self.folder.join(name)).to_vec();
        folders.extend(files::list(&self.folder.join(".pio/libdeps")).unwrap_or_default());
        folders.extend(
            std::env::home_dir()
                .iter()
                .flat_map(|home| ["Arduino", "Documents/Arduino"].map(|book| home.join(book).join("libraries"))),
        );
        folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect()
    }

    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().map(|(_, file)| file)
    }

    /// Every file that the build could depend on.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs: Vec<PathBuf> = self.sources().cloned().collect();
        inputs.push(self.folder.join(PLATFORMIO));
        for library in self.library_folders().iter().flat_map(|folder| files::list(folder).unwrap_or_default()) {
            let found =
                files::walk(&library, &|name| !matches!(name, "examples" | "extras" | "docs")).unwrap_or_default();
            inputs.extend(found.into_iter().filter(|file| files::has_extension(file, SOURCE_EXTENSIONS)));
        }
        inputs
    }

    /// Compiles it, unless the cache has it already.
    pub fn build(&self, board: &Board) -> Result<Built> {
        let toolchain = Toolchain::choose(self)?;
        let Some(key) = toolchain.is_cached().then(|| cache::key(self, &toolchain, board)).transpose()? else {
            return toolchain.compile(self, board);
        };
        cache::get_or_build(key, || toolchain.compile(self, board))
    }
}

/// The source files, each with its path from `base`.
fn sources_among(mut found: Vec<PathBuf>, base: &Path) -> Vec<(PathBuf, PathBuf)> {
    found.retain(|file| files::has_extension(file, SOURCE_EXTENSIONS) && file.is_file());
    let staged = |file: &Path| {
        // The file itself may be a link to anywhere.
        let path = Path::new(&files::relative(base, files::folder_of(file))).join(file.file_name().unwrap_or_default());
        path.strip_prefix(".").unwrap_or(&path).to_owned()
    };
    found.into_iter().map(|file| (staged(&file), file)).collect()
}

/// Whether a source file has a program's entry point.
fn is_program(file: &Path) -> bool {
    static ENTRY: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(?m)(^|[;}])[ \t]*(void\s+setup|int\s+main)\s*\([^)]*\)\s*(//.*\s*)*\{").ok());
    let has_entry = |source: Arc<Source>| ENTRY.as_ref().is_some_and(|entry| entry.is_match(&source.text));
    !files::has_extension(file, &["h", "hh", "hpp"]) && files::read_source(file).is_ok_and(has_entry)
}
