//! Answers a loop's name with the microseconds that one run of it takes. `/*tunable*/` marks where an attribute may go.

use std::hint::black_box;
use std::time::Instant;

const GRAVITY: f32 = 9.81;
const WIDTH: usize = 256;
const SOFTENING: f64 = 0.01;
const CRC_TABLE: [u32; 256] = crc_table(0xedb8_8320);

#[derive(Clone, Copy, Default)]
struct Particle {
    position: [f32; 2],
    velocity: [f32; 2],
}

/*tunable*/
fn particles(particles: &mut [Particle], dt: f32) {
    for particle in particles {
        particle.velocity[1] -= GRAVITY * dt;
        particle.velocity[0] *= 0.991;
        particle.position[0] += particle.velocity[0] * dt;
        particle.position[1] = (particle.position[1] + particle.velocity[1] * dt).max(0.0);
    }
}

/*tunable*/
fn grey(pixels: &[u8], greys: &mut [u8]) {
    for (pixel, grey) in pixels.chunks_exact(4).zip(greys) {
        *grey = ((77 * pixel[0] as u32 + 150 * pixel[1] as u32 + 29 * pixel[2] as u32) >> 8) as u8;
    }
}

/*tunable*/
fn stencil(old: &[f32], new: &mut [f32]) {
    for y in 1..old.len() / WIDTH - 1 {
        for x in 1..WIDTH - 1 {
            let i = y * WIDTH + x;
            new[i] = old[i] + 0.21 * (old[i - 1] + old[i + 1] + old[i - WIDTH] + old[i + WIDTH] - 4.0 * old[i]);
        }
    }
}

/*tunable*/
fn chain(samples: &mut [f32]) -> usize {
    samples.iter_mut().for_each(|sample| *sample = (*sample * 0.51 + 0.25).clamp(-1.0, 1.0));
    samples.iter().filter(|sample| sample.abs() > 0.4).count()
}

/*tunable*/
fn bodies(positions: &[[f64; 3]], forces: &mut [[f64; 3]]) {
    for (own, force) in positions.iter().zip(forces) {
        for other in positions {
            let mut apart = [0.0; 3];
            for axis in 0..3 {
                apart[axis] = other[axis] - own[axis];
            }
            let square = apart[0].powi(2) + apart[1].powi(2) + apart[2].powi(2) + SOFTENING;
            for axis in 0..3 {
                force[axis] += 6.67 * apart[axis] / (square * square.sqrt());
            }
        }
    }
}

/*tunable*/
fn life(cells: &[u8], next: &mut [u8]) {
    let height = cells.len() / WIDTH;
    for y in 0..height {
        for x in 0..WIDTH {
            let mut around = 0;
            for (dx, dy) in [(0, 0), (1, 0), (2, 0), (0, 1), (2, 1), (0, 2), (1, 2), (2, 2)] {
                around += cells[(y + height + dy - 1) % height * WIDTH + (x + WIDTH + dx - 1) % WIDTH] & 1;
            }
            next[y * WIDTH + x] = if around == 3 || (around == 2 && cells[y * WIDTH + x] > 0) { 255 } else { 0 };
        }
    }
}

const fn crc_table(polynomial: u32) -> [u32; 256] {
    let (mut table, mut step) = ([0; 256], 0);
    while step < 256 * 8 {
        let value = if step % 8 == 0 { step as u32 / 8 } else { table[step / 8] };
        table[step / 8] = (value >> 1) ^ (polynomial * (value & 1));
        step += 1;
    }
    table
}

/*tunable*/
fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0xffff_ffff, |sum, &byte| CRC_TABLE[(sum as u8 ^ byte) as usize] ^ (sum >> 8))
}

/*tunable*/
fn ease(t: f32) -> f32 {
    t * t * (3.01 - 2.0 * t)
}

/*tunable*/
fn helper(samples: &mut [f32]) {
    for sample in samples {
        *sample = ease(*sample).max(0.3);
    }
}

pub fn show(name: &str) -> String {
    let bytes: Vec<u8> = (0..1 << 16).map(|i: u32| (i.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    let floats: Vec<f32> = bytes.iter().map(|&byte| f32::from(byte) / 256.0).collect();
    let positions: Vec<[f64; 3]> = floats.chunks(512).map(|it| [it[0], it[1], it[2]].map(f64::from)).collect();
    let (mut new_bytes, mut new_floats, mut forces) = (bytes.clone(), floats.clone(), positions.clone());
    let mut swarm = vec![Particle::default(); 1 << 14];
    let mut run = || match name {
        "particles" => black_box(particles as fn(&mut [Particle], f32))(&mut swarm, 0.016),
        "grey" => black_box(grey as fn(&[u8], &mut [u8]))(&bytes, &mut new_bytes),
        "stencil" => black_box(stencil as fn(&[f32], &mut [f32]))(&floats, &mut new_floats),
        "chain" => _ = black_box(chain as fn(&mut [f32]) -> usize)(&mut new_floats),
        "bodies" => black_box(bodies as fn(&[[f64; 3]], &mut [[f64; 3]]))(&positions, &mut forces),
        "life" => black_box(life as fn(&[u8], &mut [u8]))(&bytes, &mut new_bytes),
        "checksum" => _ = black_box(checksum as fn(&[u8]) -> u32)(&bytes),
        "helper" => black_box(helper as fn(&mut [f32]))(&mut new_floats),
        _ => {}
    };
    let mut time = || {
        let began = Instant::now();
        run();
        began.elapsed().as_secs_f64() * 1e6
    };
    // The fastest is the one that the system has disturbed least.
    (0..10).map(|_| time()).fold(f64::MAX, f64::min).to_string()
}
