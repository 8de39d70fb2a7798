//! The window, the sound device and the wall clock.

#[cfg(not(all(feature = "window", feature = "audio")))]
mod absent;
#[cfg(feature = "window")]
mod keys;
mod pace;
#[cfg(feature = "audio")]
mod speaker;
#[cfg(feature = "window")]
mod window;

#[cfg(not(feature = "window"))]
pub use absent::DesktopWindow;
#[cfg(not(feature = "audio"))]
pub use absent::Speaker;
pub use pace::Pace;
#[cfg(feature = "audio")]
pub use speaker::Speaker;
#[cfg(feature = "window")]
pub use window::DesktopWindow;
