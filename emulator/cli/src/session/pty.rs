//! `--pty`: the serial port as a pseudo-terminal.

pub use system::Pty;

#[cfg(unix)]
mod system {
    use std::ffi::{CString, OsStr};
    use std::fs::File;
    use std::io::{self, Read, Write};
    use std::os::fd::OwnedFd;
    use std::os::unix::ffi::OsStrExt;
    use std::path::Path;

    use breadbox::simulation::{Flow, Listener};
    use breadbox::{Diagnostic, Result, Simulation};
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fs::{Mode, OFlags};
    use rustix::pty::{self, OpenptFlags};
    use rustix::termios::{self, OptionalActions, QueueSelector};

    use crate::console;
    use crate::session::stdin::{LOW_WATER, wants_input};

    /// A pseudo-terminal that a program, such as avrdude, can open as if it were the board's port.
    pub struct Pty {
        /// Our end of the pseudo-terminal.
        controller: File,
        /// The path of the program's end.
        device_path: CString,
        /// Whether a program had its end open at the last look.
        is_open: bool,
    }

    impl Pty {
        /// Makes the pseudo-terminal, and tells the user its path.
        pub fn open() -> Result<Self> {
            let pty = Self::create().map_err(|error| Diagnostic::io("open", Path::new("a pseudo-terminal"), &error))?;
            let path = OsStr::from_bytes(pty.device_path.as_bytes());
            console::say(format_args!("The serial port is {}", path.display()));
            Ok(pty)
        }

        fn create() -> io::Result<Self> {
            let controller = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
            pty::grantpt(&controller)?;
            pty::unlockpt(&controller)?;
            rustix::fs::fcntl_setfl(&controller, OFlags::NONBLOCK)?;
            let device_path = pty::ptsname(&controller, Vec::new())?;
            let pty = Self { controller: controller.into(), device_path, is_open: false };
            // Once the device has been closed again, the controller is hung up until a program opens it.
            let device = pty.open_device()?;
            let mut settings = termios::tcgetattr(&device)?;
            settings.make_raw();
            termios::tcsetattr(&device, OptionalActions::Now, &settings)?;
            Ok(pty)
        }

        fn open_device(&self) -> rustix::io::Result<OwnedFd> {
            rustix::fs::open(&self.device_path, OFlags::RDWR | OFlags::NOCTTY, Mode::empty())
        }

        fn has_program(&self) -> bool {
            let mut watched = [PollFd::new(&self.controller, PollFlags::IN)];
            let polled = poll(&mut watched, Some(&Timespec::default()));
            polled.is_ok() && !watched[0].revents().contains(PollFlags::HUP)
        }

        /// Drops what one program has left unread, which is not for the next.
        fn discard_unread_output(&self) {
            if let Ok(device) = self.open_device() {
                let _ = termios::tcflush(device, QueueSelector::IFlush);
            }
        }
    }

    impl Listener for Pty {
        fn serial(&mut self, bytes: &[u8]) -> Result<Flow> {
            // As on a real port, what nobody reads is lost.
            if self.is_open {
                let _ = self.controller.write_all(bytes);
            }
            Ok(Flow::Continue)
        }

        fn turn(&mut self, simulation: &mut Simulation) -> Result<Flow> {
            let was_open = self.is_open;
            self.is_open = self.has_program();
            // A pseudo-terminal has no DTR line, so opening it stands for the edge that resets a board.
            if self.is_open && !was_open {
                simulation.open_serial();
            }
            if was_open && !self.is_open {
                self.discard_unread_output();
            }
            if wants_input(simulation) {
                let mut buffer = [0; LOW_WATER];
                if let Ok(length @ 1..) = self.controller.read(&mut buffer) {
                    simulation.write_serial(&buffer[..length]);
                }
            }
            Ok(Flow::Continue)
        }
    }
}

#[cfg(not(unix))]
mod system {
    use breadbox::simulation::Listener;
    use breadbox::{Diagnostic, Result, Severity};

    pub enum Pty {}

    impl Pty {
        pub fn open() -> Result<Self> {
            Err(Diagnostic::new(Severity::BadInput, "this system has no pseudo-terminals, so --pty does not work"))
        }
    }

    impl Listener for Pty {}
}
