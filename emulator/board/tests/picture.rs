//! What is where in a picture.

use std::collections::BTreeSet;
use std::time::Duration;

use breadbox::render::Picture;
use breadbox::{Project, Simulation};

/// Pin 13 is high, and is wired to a button that is turned.
fn start() -> Simulation {
    let diagram = r#"{"parts": [
        {"type": "wokwi-arduino-uno", "id": "uno"},
        {"type": "wokwi-pushbutton", "id": "go", "left": 300, "top": -100, "rotate": 37}
    ], "connections": [["uno:13", "go:1.l", "red", ["v-80"]]]}"#;
    let project = Project::from_contents("lamp", b":06000000259A2D9AFFCFA6\n:00000001FF\n", diagram).unwrap();
    let mut simulation = project.start(0).unwrap();
    simulation.run_for(Duration::from_millis(1)).unwrap();
    simulation
}

fn pixels(picture: &Picture) -> impl Iterator<Item = (f32, f32)> + use<> {
    let (width, height) = picture.size();
    (0..height).step_by(2).flat_map(move |y| (0..width).step_by(2).map(move |x| (x as f32, y as f32)))
}

#[test]
fn pointing_at_a_pin_or_a_wire_gives_its_name_and_level() {
    let simulation = start();
    let picture = Picture::new(&simulation, 600, 500).unwrap();
    let seen: BTreeSet<String> = pixels(&picture).filter_map(|(x, y)| picture.describe(&simulation, x, y)).collect();
    for expected in [
        "uno:13  high, 5.00 V",
        "uno:12  floating",
        "uno:3.3V  high, 3.30 V",
        "uno:GND.2  low, 0.00 V",
        "go:1.r  high, 5.00 V",
        "uno:13 – go:1.l  high, 5.00 V",
    ] {
        assert!(seen.contains(expected), "{expected} in {seen:?}");
    }
}

#[test]
fn a_button_is_pressed_where_its_cap_is_drawn() {
    let simulation = start();
    let mut zoomed = Picture::new(&simulation, 600, 500).unwrap();
    zoomed.zoom(1.5, 500.0, 80.0);
    zoomed.pan(-40.0, 30.0);
    zoomed.update(&simulation);
    for picture in
        [Picture::new(&simulation, 600, 500).unwrap(), Picture::for_play(&simulation, 600, 500).unwrap(), zoomed]
    {
        // The wire has the same colour, so only the inside of a red area counts.
        let is_red = |x: f32, y: f32| {
            picture.rgba().get(4 * (600 * y as usize + x as usize)..).is_some_and(|rgba| rgba.starts_with(&[255, 0, 0]))
        };
        let cap: Vec<_> = pixels(&picture)
            .filter(|&(x, y)| is_red(x, y) && is_red(x + 8.0, y) && is_red(x, y + 8.0) && is_red(x + 8.0, y + 8.0))
            .collect();
        assert!(cap.len() > 10 && cap.iter().all(|&(x, y)| picture.button_at(x, y) == Some(0)));
        assert_eq!(picture.button_at(1.0, 1.0), None);
    }
}
