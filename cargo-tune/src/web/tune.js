// Links the wasm modules of a page to tune's host. The other end is `tune-agent/src/web.rs`.
(() => {
  // The host fills these in.
  const PROTOCOL = "{PROTOCOL}";
  const LINK = "ws://{LINK}/";
  // How long a program's start waits for its pending edits.
  const PATIENCE_MS = 3000;
  const RETRY_MS = 1000;
  // A hidden tab has no frames.
  const HIDDEN_STEP_MS = 250;
  const STORED_KEY = "tune-page-key";
  // A program that has the runtime uses that one's agent, also under `--auto`.
  const PREFIXES = ["__tune_runtime_", "__tune_auto_"];

  const loaded = Symbol.for("tune");
  if (window[loaded]) return;
  window[loaded] = true;
  const say = (message) => console.warn(`tune: ${message}`);

  let key = "";
  takeKey();
  addEventListener("hashchange", takeKey);

  /** Moves the key from the address to storage, where reloads, other pages and other tabs find it. */
  function takeKey() {
    const given = /^#tune=(\w+)$/.exec(location.hash)?.[1];
    try {
      if (given) {
        localStorage.setItem(STORED_KEY, given);
        history.replaceState(history.state, "", location.pathname + location.search);
      }
      key = localStorage.getItem(STORED_KEY) ?? key;
      // The game may clear the storage, and Restart needs the key again.
      if (key) sessionStorage.setItem(STORED_KEY, key);
      else key = sessionStorage.getItem(STORED_KEY) ?? "";
    } catch {
      // The browser allows no storage, so the key stays in the address.
      key = given ?? key;
    }
  }

  /** The agent in one module. Its functions are called only from the event loop, so never during a frame. */
  class Agent {
    #exports;
    #prefix;
    #memory;
    #id = crypto.getRandomValues(new Uint32Array(1))[0];
    #socket;
    #wasLinked = false;
    #hasComplained = false;
    #hasFailed = false;
    #letStart;

    constructor(exports, prefix, memory) {
      this.#exports = exports;
      this.#prefix = prefix;
      this.#memory = memory;
    }

    /** Resolves when the program may start. */
    start() {
      if (this.#text("protocol") !== PROTOCOL) {
        return say("values will not change: update tune-runtime and cargo-tune together");
      }
      for (const [name, handOver] of Object.entries(this.#exports)) {
        if (name.startsWith("__tune_hand_over_")) handOver();
      }
      const eachFrame = () => {
        requestAnimationFrame(eachFrame);
        this.#step();
      };
      eachFrame();
      setInterval(() => this.#step(), HIDDEN_STEP_MS);
      return new Promise((resolve) => {
        this.#letStart = resolve;
        setTimeout(resolve, PATIENCE_MS);
        this.#connect("?start");
      });
    }

    #connect(query) {
      const socket = new WebSocket(LINK + key + query);
      this.#socket = socket;
      socket.binaryType = "arraybuffer";
      socket.onopen = () => {
        this.#wasLinked = true;
        this.#step(() => this.#call("open", this.#id));
      };
      socket.onmessage = ({ data }) => {
        if (data === "reload") location.reload();
        else this.#step(() => this.#receive(new Uint8Array(data)));
      };
      socket.onclose = () => {
        this.#letStart();
        this.#step(() => this.#call("close"));
        if (!this.#wasLinked && !this.#hasComplained) {
          this.#hasComplained = true;
          say("cannot join the host; open this page on localhost, with the `#tune=…` that `cargo tune serve --web` prints");
        }
        setTimeout(() => this.#connect(""), RETRY_MS);
      };
    }

    #receive(bytes) {
      const address = this.#call("reserve", bytes.length);
      new Uint8Array(this.#memory.buffer).set(bytes, address);
      if (this.#call("receive")) this.#letStart();
    }

    /** Does `work`, and passes on what the agent then has to say. */
    #step(work) {
      if (this.#hasFailed) return;
      try {
        work?.();
        const news = this.#bytes("take_news", performance.now());
        if (news.length > 0 && this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(news);
        const lines = this.#text("take_lines");
        if (lines) console.info(lines.trimEnd());
      } catch (error) {
        // A panic in wasm frees no locks. The link stays, so that Restart still reloads the page.
        this.#hasFailed = true;
        this.#letStart?.();
        say(`values will not change until the page is reloaded: ${error}`);
      }
    }

    /** Results are unsigned, which matters past 2 GiB of memory. */
    #call(name, argument) {
      return this.#exports[this.#prefix + name](argument) >>> 0;
    }

    #bytes(name, argument) {
      const length = this.#call(name, argument);
      if (length === 0) return new Uint8Array();
      const address = this.#call("shown");
      return new Uint8Array(this.#memory.buffer, address, length).slice();
    }

    #text(name) {
      return new TextDecoder().decode(this.#bytes(name));
    }
  }

  const attached = new WeakSet();

  function attach(instance, imports) {
    const { exports } = instance;
    const prefix = PREFIXES.find((prefix) => `${prefix}open` in exports);
    if (!prefix || attached.has(instance)) return;
    attached.add(instance);
    const memory = exports.memory ?? imports?.env?.memory;
    if (!memory) return say("values will not change: the module does not export its `memory`");
    return new Agent(exports, prefix, memory).start();
  }

  // Nothing in a module can wait, so its loader waits in its place.
  for (const name of ["instantiate", "instantiateStreaming"]) {
    const original = WebAssembly[name];
    WebAssembly[name] = async (source, imports, ...rest) => {
      const result = await original(source, imports, ...rest);
      await attach(result.instance ?? result, imports);
      return result;
    };
  }
  // This way cannot wait, so pending edits come a moment after the start.
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(target, words, newTarget) {
      const instance = Reflect.construct(target, words, newTarget);
      attach(instance, words[1]);
      return instance;
    },
  });
})();
