//! Each part, driven or read by firmware.

mod actuators;
mod controls;
mod lcd;
mod lights;
mod oled;
mod screen;
mod sensors;
mod shift_register;
mod tm1637;
