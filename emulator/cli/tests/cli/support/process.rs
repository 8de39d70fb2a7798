//! Processes that are running or have finished.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

/// What a finished process left.
#[derive(Debug, PartialEq, Eq)]
pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// Asserts that the process succeeded with nothing on standard error, and gives its standard output.
    #[track_caller]
    pub fn clean(self) -> String {
        assert_eq!(self.stderr, "", "exit {}\n{}", self.code, self.stdout);
        self.exits(0, &[]).stdout
    }

    /// Asserts that the process ended with `code`, and that its standard error has each of `words`.
    #[track_caller]
    pub fn exits(self, code: i32, words: &[&str]) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.stdout, self.stderr);
        for word in words {
            assert!(self.stderr.contains(word), "no {word:?} in:\n{}", self.stderr);
        }
        self
    }
}

/// Runs a command to its end, with `input` on a pipe.
pub fn finish(command: &mut Command, input: &[u8]) -> Finished {
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    Finished {
        code: output.status.code().expect("ended by a signal"),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// A process that ends with the test, if not before.
pub struct Running(pub Child);

impl Running {
    #[track_caller]
    pub fn start(command: &mut Command) -> Self {
        match command.spawn() {
            Ok(child) => Self(child),
            Err(error) => panic!("{command:?}: {error}; `make test` installs the tools"),
        }
    }

    /// Reads standard error up to a line that starts with `prefix`, and gives the rest of that line.
    pub fn wait_for_message(&mut self, prefix: &str) -> String {
        let stderr = self.0.stderr.as_mut().unwrap();
        let mut bytes = Vec::new();
        loop {
            // One byte at a time, so that what follows the line is left for the next call.
            let mut byte = [0];
            let length = stderr.read(&mut byte).unwrap();
            bytes.extend(&byte[..length]);
            let text = String::from_utf8_lossy(&bytes);
            assert!(length > 0, "no {prefix:?} in:\n{text}");
            let last_line = text.lines().last().unwrap_or_default();
            if let Some(rest) = last_line.strip_prefix(prefix)
                && text.ends_with('\n')
            {
                return rest.to_owned();
            }
        }
    }

    /// Waits for the first byte of standard output, and drops it.
    #[cfg(unix)]
    pub fn wait_for_output(&mut self) {
        self.0.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    }

    /// Reads the rest of standard output.
    #[cfg(unix)]
    pub fn read_output(&mut self) -> String {
        let mut bytes = Vec::new();
        self.0.stdout.as_mut().unwrap().read_to_end(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Sends a signal, named as `kill` takes it.
    #[cfg(unix)]
    pub fn signal(&self, signal: &str) {
        super::succeed(Command::new("sh").args(["-c", r#"kill "$0" "$1""#, signal, &self.0.id().to_string()]));
    }

    /// Waits for the process to end, and gives its exit code.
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
