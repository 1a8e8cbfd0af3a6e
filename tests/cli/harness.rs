//! A scratch folder to run the binary in, and pictures to run it on.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use image::{DynamicImage, Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::Value;

/// The binary under test: the one just built, or the absolute path in `IMAGE_TEST_BINARY`.
pub fn binary() -> PathBuf {
    std::env::var_os("IMAGE_TEST_BINARY").map_or(env!("CARGO_BIN_EXE_image").into(), PathBuf::from)
}

/// A working folder with a data folder of its own and none of the caller's settings.
pub struct TestEnv {
    folder: tempfile::TempDir,
    variables: Vec<(String, String)>,
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl TestEnv {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("image-").tempdir().unwrap();
        fs::create_dir(folder.path().join("work")).unwrap();
        Self { folder, variables: Vec::new() }
    }

    /// An environment with `picture` saved as photo.png and open.
    pub fn with(picture: impl Into<DynamicImage>) -> Self {
        let env = Self::new();
        env.put("photo.png", picture);
        env.ok("open photo.png");
        env
    }

    /// An environment with the files that examples in help, guides and docs may name.
    pub fn with_fixtures() -> Self {
        let env = Self::new();
        env.put_jpeg("photo.jpg", &scene(640, 480));
        env.put_jpeg(
            "reference.jpg",
            &RgbImage::from_fn(96, 64, |x, y| Rgb([120 + x as u8, 70 + y as u8, 40])),
        );
        env.put("logo.png", logo(96));
        fs::create_dir(env.path("photos")).unwrap();
        env.put_jpeg("photos/a.jpg", &scene(160, 120));
        env.put_jpeg("photos/b.jpg", &scene(120, 160));
        let corners = "0 0 0.1\n1 0 0.1\n0 1 0.1\n1 1 0.1\n0 0 0.8\n1 0 0.8\n0 1 0.8\n1 1 0.8\n";
        env.write("look.cube", format!("LUT_3D_SIZE 2\n{corners}"));
        env
    }

    /// Sets an environment variable for every later command.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.variables.push((name.into(), value.to_string()));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("work").join(native(name))
    }

    pub fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    /// A file of the session `photo`.
    pub fn session_file(&self, name: &str) -> PathBuf {
        self.home().join(native(&format!("sessions/photo/{name}")))
    }

    /// Makes a copy of the stored session in `folder` the session `photo`.
    pub fn put_session(&self, folder: &Path) {
        for file in files_under(folder) {
            let copy = self.session_file("").join(file.strip_prefix(folder).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(file, copy).unwrap();
        }
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Saves a PNG.
    pub fn put(&self, name: &str, picture: impl Into<DynamicImage>) {
        picture.into().save_with_format(self.path(name), image::ImageFormat::Png).unwrap();
    }

    pub fn put_jpeg(&self, name: &str, picture: &RgbImage) {
        use libjpeg_turbo_rs::{PixelFormat, Subsampling, compress};
        let (width, height) = (picture.width() as usize, picture.height() as usize);
        self.write(name, compress(picture, width, height, PixelFormat::Rgb, 90, Subsampling::S420).unwrap());
    }

    /// Reads a PNG with a decoder that is not ours.
    pub fn get(&self, name: &str) -> DynamicImage {
        load(&self.path(name))
    }

    /// The current frame of the session `photo`.
    pub fn current(&self) -> DynamicImage {
        load(&self.session_file("current.png"))
    }

    /// Any program, to be run in the working folder with `image` first on its path.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders =
            [binary().parent().unwrap().into()].into_iter().chain(std::env::split_paths(&inherited));
        command.current_dir(self.path("")).stdin(Stdio::null()).env_clear();
        command.env("PATH", std::env::join_paths(folders).unwrap()).env("LANG", "C.UTF-8");
        command.env("HOME", self.folder.path()).env("IMAGE_HOME", self.home()).env("IMAGE_TRACE_PANICS", "1");
        // No test may reach the real model hub; a port that nothing can listen on fails at once.
        command.env("HF_ENDPOINT", "http://127.0.0.1:0");
        // Windows needs the last three for sockets, temporary files and finding programs.
        let passed_on = ["IMAGE_MODELS", "SystemRoot", "TMP", "PATHEXT"];
        command.envs(passed_on.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.envs(self.variables.iter().cloned());
        command
    }

    /// `image` with the words of `line`, split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(binary());
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn run(&self, line: &str) -> Run {
        self.command(line).output().unwrap().into()
    }

    /// Runs a whole line, such as a suggested command, through a real shell.
    pub fn shell(&self, line: &str) -> Run {
        self.program("bash").args(["-c", line]).output().unwrap().into()
    }

    /// The output of a shell line that has to succeed.
    #[track_caller]
    pub fn shell_ok(&self, line: &str) -> String {
        let run = self.shell(line);
        assert_eq!(run.status, 0, "{line}\n{}{}", run.stdout, run.stderr);
        run.stdout
    }

    /// The exit status and the JSON answer.
    #[track_caller]
    pub fn json(&self, line: &str) -> (i32, Value) {
        let run = self.run(&format!("--json {line}"));
        let answer: Value = serde_json::from_str(&run.stdout)
            .unwrap_or_else(|_| panic!("image {line}\n{}{}", run.stdout, run.stderr));
        assert_eq!(answer["ok"], run.status == 0, "image {line}\n{answer:#}");
        assert_ne!(answer["error"]["code"], "INTERNAL", "image {line}\n{}", run.stderr);
        crate::schemas::check(&answer);
        (run.status, answer)
    }

    /// The JSON answer of a command that has to succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> Value {
        let (status, answer) = self.json(line);
        assert_eq!(status, 0, "image {line}\n{answer:#}");
        answer
    }

    /// The `error` of a command that has to exit with `status`. Every error has a next step.
    #[track_caller]
    pub fn fails(&self, line: &str, status: i32) -> Value {
        let (got, answer) = self.json(line);
        assert_eq!(got, status, "image {line}\n{answer:#}");
        assert_ne!(answer["error"]["hint"], "", "image {line} gives no next step\n{answer:#}");
        answer["error"].clone()
    }

    /// The text of a command that has to succeed.
    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.status, 0, "image {line}\n{}", run.stderr);
        run.stdout
    }

    /// `picture` after `operations`, by way of `apply`.
    #[track_caller]
    pub fn apply(&self, picture: impl Into<DynamicImage>, operations: &str) -> DynamicImage {
        self.put("in.png", picture);
        self.ok(&format!("apply in.png {operations} -o out.png --confirm"));
        self.get("out.png")
    }
}

/// `text` with this system's separator in place of each slash.
pub fn native(text: &str) -> String {
    text.replace('/', std::path::MAIN_SEPARATOR_STR)
}

/// `text` with the quotes that commands are suggested in on this system.
pub fn requoted(text: &str) -> String {
    text.replace('\'', if cfg!(windows) { "\"" } else { "'" })
}

pub fn load(path: &Path) -> DynamicImage {
    image::load_from_memory(&fs::read(path).unwrap()).unwrap()
}

/// Every file in and under `folder`.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries.map(|entry| entry.into_path()).filter(|path| path.is_file()).collect()
}

/// The codes of an answer's `warnings`, `notes` or `findings`.
pub fn codes<'a>(answer: &'a Value, list: &str) -> Vec<&'a str> {
    answer[list].as_array().unwrap().iter().map(|notice| notice["code"].as_str().unwrap()).collect()
}

/// The largest difference between two pictures of one size, in 8-bit levels.
#[track_caller]
pub fn distance(a: &DynamicImage, b: &DynamicImage) -> u8 {
    let (a, b) = (a.to_rgba8(), b.to_rgba8());
    assert_eq!(a.dimensions(), b.dimensions());
    a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

/// Whether `program` is installed. CI installs all that tests name, so there a missing one fails.
pub fn installed(program: &str) -> bool {
    let found = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(program).is_file());
    if !found {
        assert!(std::env::var_os("CI").is_none(), "{program} is not installed");
        skipped(&format!("{program} is not installed"));
    }
    found
}

/// How many rounds a seeded test makes: `usual`, times `IMAGE_STRESS` if that is set.
pub fn rounds(usual: usize) -> usize {
    usual * std::env::var("IMAGE_STRESS").map_or(1, |factor| factor.parse().unwrap())
}

/// Says that a test did not run, past the test runner's capture of output.
pub fn skipped(reason: &str) {
    use std::io::Write;
    let test = std::thread::current().name().unwrap_or_default().to_string();
    std::io::stderr().write_all(format!("SKIPPED {test}: {reason}\n").as_bytes()).unwrap();
}

/// A made-up landscape with what photos have: smooth skies, edges, texture, and a wide range of tones.
pub fn scene(width: u32, height: u32) -> RgbImage {
    let mut random = fastrand::Rng::with_seed(7);
    RgbImage::from_fn(width, height, |x, y| {
        let (u, v) = ((x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32);
        let ridge = 0.5 + 0.07 * (u * 9.0).sin() + 0.03 * (u * 23.0).cos();
        let colour = if (u - 0.75).hypot((v - 0.2) * 0.75) < 0.07 {
            [244.0, 232.0, 180.0]
        } else if (0.15..0.35).contains(&u) && (0.55..0.8).contains(&v) {
            if (0.22..0.28).contains(&u) && v > 0.65 { [18.0, 16.0, 20.0] } else { [180.0, 60.0, 50.0] }
        } else if v < ridge {
            [90.0 + 200.0 * v, 140.0 + 140.0 * v, 215.0 + 20.0 * v]
        } else {
            let light = 1.5 - v + 0.12 * (u * 60.0 + v * 35.0).sin() * (v * 80.0).sin() + 0.06 * random.f32();
            [95.0 * light, 125.0 * light, 60.0 * light]
        };
        Rgb(colour.map(|level: f32| level as u8))
    })
}

/// A blue disc with a soft edge on a clear ground, whose hidden colour is green.
pub fn logo(side: u32) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        let middle = side as f32 / 2.0;
        let inside =
            (middle * 0.8 - (x as f32 + 0.5 - middle).hypot(y as f32 + 0.5 - middle)).clamp(0.0, 1.0);
        Rgba(if inside > 0.0 { [20, 70, 200, (inside * 255.0).ceil() as u8] } else { [0, 255, 0, 0] })
    })
}
