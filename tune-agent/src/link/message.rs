//! All that an agent and a host say to each other.
//!
//! Values travel in plain form, never as bits, which can be pointers. Sites and files are numbered
//! by the agent, in the order in which it tells of them. Times are microseconds since 1970.

#![expect(missing_docs, reason = "most fields' names say it all")]

use super::wire::fields;

fields! {
    /// From the agent to the host.
    enum Up {
        /// Always the first.
        0 Hello { hello: Hello },
        /// Sites that were read for the first time.
        1 Sites { sites: Vec<NewSite> },
        2 Readings { readings: Vec<(u32, Reading)> },
        /// A file that was saved while it was being compiled, as a location.
        3 Outdated { location: String },
        4 File { number: u32, report: FileReport },
        5 Rendered { uses: Vec<Rendering> },
        /// The program asks for a string to be opened in the panel.
        6 EditText { source: TextSource },
        /// Each sample is a name, its age in seconds, and its height.
        7 Plot { samples: Vec<(String, (f64, f64))> },
        8 Call { number: u32, call: Call },
        /// To a [`Down::Ask`], after all that the agent had to report.
        9 Answer { number: u32, refusal: Option<String> },
        /// What was read since the last of these, while a [`Trace`] is on.
        10 Reads { reads: Reads },
        /// In place of the greeting, from a `cargo tune run` that offers to restart its program.
        11 Supervise,
        /// From the plugin of a game engine, whenever this changes.
        12 Game { game: Game },
        /// One of the plugin's keys was pressed in the game's window.
        13 Key { key: String },
        /// From that plugin, when its engine has loaded a shader, and in answer to a [`Down::Shader`].
        14 Shader { report: ShaderReport },
        /// Asks for every version of a file that is embedded in the program. `held` is the digest of
        /// the one that it has from a host.
        20 Embedded { name: String, held: Option<String> },
    }

    /// From the host to the agent.
    enum Down {
        /// Ends the greeting. The pending edits have been sent by then.
        0 Welcome { root: String, address: Option<String> },
        /// The program belongs to another workspace.
        1 Refused,
        2 Update { update: Update },
        3 Say { message: String },
        /// Whether a panel is open, which wants plots and readings as they happen.
        4 Watch { on: bool },
        5 Trace { trace: Trace },
        /// A file may have changed on the disk.
        6 Reread { file: u32 },
        7 Ask { number: u32, question: Question },
        8 Reply { number: u32, reply: Reply },
        /// Newer copies of this library have been loaded. It is to keep its values, and look for no host again.
        9 Retire,
        /// For the plugin of a game engine.
        10 Order { name: String, number: f64 },
        /// Has that plugin compile a shader with this text. With none, it has its engine load the file again.
        11 Shader { path: String, text: Option<String> },
        20 Supply { supply: Supply },
    }

    struct Hello {
        clues: Clues,
        process: u32,
        /// When the program was linked.
        built: u64,
        is_auto: bool,
        /// Whether `cargo tune run` or `test` started it.
        is_launched: bool,
        /// Whether the agent is in a shared library.
        is_library: bool,
        /// Whether `TUNE_HOST` or a page's script named this host. It may then be far away, and the program may
        /// be older than any file.
        was_sent: bool,
        /// The width of its `usize`.
        pointer_bits: u32,
        /// The edits that `--auto` has compiled into it, as the host's `CompiledIn` spells them.
        compiled_in: String,
        /// What marks the `cargo tune run` that started it, or an ancestor of it.
        supervisor: Option<String>,
    }

    /// What a program knows about where it came from.
    struct Clues {
        origin: Origin,
        executable: String,
        /// Cargo's `CARGO_MANIFEST_DIR` and `CARGO_PKG_NAME`, if it runs the program.
        package_folder: Option<String>,
        package: Option<String>,
        working_folder: Option<String>,
    }

    /// What started the agent.
    enum Origin {
        0 Site { description: String },
        /// A file that has no live sites.
        1 File { location: String },
        /// A call that no macro saw. `file` is as `file!()` gives it.
        2 Caller { file: String },
        /// An `--auto` build, which knows its workspace.
        3 Root { root: String },
        /// A data file of a program that cargo did not build, as the program names it.
        4 Data { file: String },
    }

    struct NewSite {
        description: String,
        ty: String,
        /// For a choice, the variants that it was compiled with.
        variants: Vec<String>,
        /// Whether it holds another value than the compiled one.
        is_changed: bool,
    }

    /// What a program was seen to do with a value or a file.
    #[derive(Copy, Eq)]
    struct Reading {
        /// Whether its last read got what it holds now.
        is_current: bool,
        /// Whether some use that has run got something else when it last did.
        is_waiting: bool,
        /// Whether it was last read long ago, while others were.
        is_dormant: bool,
        activity: Activity,
    }

    /// When something is read. The later ones say more.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    enum Activity {
        /// Only as the program started.
        0 AtStart,
        1 Earlier,
        2 Now,
    }

    /// Whether to report each read.
    #[derive(Copy, Eq)]
    enum Trace {
        0 Off,
        1 On,
        /// For a capture. Hoisted loops then read each value where it stands.
        2 Exact,
    }

    #[derive(Default)]
    struct Reads {
        sites: Vec<u32>,
        /// The data files whose values were taken.
        files: Vec<u32>,
        /// The keys that were rendered, each with its catalog.
        texts: Vec<(u32, String)>,
    }

    /// Changes that land together.
    #[derive(Default)]
    struct Update {
        /// Whether it replaces all that earlier hosts sent.
        is_whole: bool,
        values: Vec<Setting>,
        overlays: Vec<Overlay>,
    }

    /// All that a trial is told.
    struct Order {
        /// The file to which it adds what it has read.
        receipt: String,
        values: Vec<Setting>,
        overlays: Vec<Overlay>,
        supplies: Vec<Supply>,
    }

    struct Setting {
        /// Names the sites, read or not.
        key: u64,
        /// `None` is the compiled value.
        value: Option<String>,
        /// What `frame()` reports.
        names: Vec<String>,
    }

    /// What an embedded file holds now.
    struct Supply {
        /// The name of its package, a colon, and its path as `embed!` has it.
        name: String,
        /// What the host calls it, in an [`Overlay`] and a [`FileReport`].
        real: String,
        text: String,
    }

    /// The edits in force in one version of a data file.
    struct Overlay {
        /// With its links resolved.
        path: String,
        digest: String,
        /// In the order of the text. If there are none, the file is read as it is.
        edits: Vec<FileEdit>,
        /// The values in it whose edits changed.
        names: Vec<String>,
        /// The ids, sorted, of the last overlay's edits that Apply has written since.
        applied: Vec<String>,
    }

    struct FileEdit {
        id: String,
        value: String,
        start: u32,
        end: u32,
        spelling: String,
    }

    /// The state of a file that the program has loaded or watches, and what is new about it.
    struct FileReport {
        /// Where it was found, and that with its links resolved.
        path: String,
        real: String,
        format: FileFormat,
        /// Counts the texts that it has had. `reading` is about the latest.
        version: u64,
        reading: Reading,
        /// Why what is saved is not in force, and the text that is.
        problem: Option<(String, String)>,
        notes: Vec<TypeNotes>,
        /// The edits that a type refused, each with the reason.
        refused: Vec<(FileEdit, String)>,
        /// The keys that were asked of a catalog in vain.
        missing: Vec<String>,
    }

    #[derive(Copy, Eq)]
    enum FileFormat {
        0 Data,
        1 Catalog,
        /// It is only watched.
        2 Other,
    }

    /// What one type said about a file while it read it. Each entry starts with a byte of the file.
    struct TypeNotes {
        digest: String,
        types: Vec<(u32, String)>,
        choices: Vec<(u32, Vec<String>)>,
        ignored: Vec<u32>,
    }

    /// A string that can be edited.
    #[derive(Eq, Hash)]
    enum TextSource {
        0 Site { key: u64 },
        1 Key { file: u32, key: String },
    }

    /// How a string was last used.
    struct Rendering {
        source: TextSource,
        template: String,
        tokens: Vec<(String, String)>,
        /// What it was rendered as, the latest first.
        lines: Vec<String>,
    }

    /// What the plugin of a game engine has in its hands.
    struct Game {
        is_paused: bool,
        speed: f64,
        set_ups: Vec<SetUp>,
    }

    /// A system that has built something from live values.
    struct SetUp {
        number: u32,
        schedule: String,
        /// Empty if the engine keeps no names.
        name: String,
        /// Those of some values that it read.
        keys: Vec<u64>,
        is_on: bool,
        /// How its last run fell short, if it did.
        note: String,
        /// Whether that has cost the user something.
        is_problem: bool,
    }

    /// A shader as a game's engine has it.
    struct ShaderReport {
        /// What the engine calls it.
        path: String,
        text: String,
        /// Why it did not take the text that it was last sent.
        refusal: Option<String>,
        /// Whether it has compiled that. It does so only if it draws with the shader.
        is_compiled: bool,
    }

    enum Question {
        /// Answered once all that came before is in force, or waits for `frame()`.
        0 Ready,
        /// Whether the types that read a file would take this text.
        1 Vet { file: u32, text: String },
        /// Answered once the files that were saved have been read again.
        2 Reloaded,
    }

    enum Call {
        /// Look at every file now.
        1 Sync,
        /// Note for the command line that this file is loaded, since the program may be about to end.
        2 Remember { real: String, format: FileFormat },
        3 Values,
        4 Set { name: String, value: String },
        5 Reset { name: String },
        6 Apply,
        /// Answered at once, however busy the host is.
        7 Ping,
    }

    enum Reply {
        0 Done,
        1 Refused { reason: String },
        3 Values { values: Vec<TableValue> },
        4 Applied { written: u32, conflicts: u32 },
    }

    struct TableValue {
        id: String,
        name: String,
        group: String,
        file: String,
        line: u32,
        kind: String,
        choices: Vec<String>,
        source: String,
        value: String,
        is_edited: bool,
        min: Option<String>,
        max: Option<String>,
        step: Option<String>,
    }
}
