// The app and the real SDK between a scripted Even app and a scripted bridge, on a clock that the test turns.

const ORIGIN = "https://bridge.test";
const STEP_MS = 10;
const SDK = "../../glasses_app/vendor/even_hub_sdk/index.js";
let launches = 0;

/** Stands for the Even app and the glasses behind it. */
class EvenApp {
  calls = [];
  /** Answers to give in place of the usual one, by method. */
  scripted = {};
  lens = { header: null, body: null };
  menu = [];
  microphoneOpen = false;
  busy = 0;
  mostAtOnce = 0;

  constructor(stored) {
    this.stored = stored;
  }

  async callHandler(_, message) {
    const { method, data } = JSON.parse(message);
    this.calls.push(method);
    this.mostAtOnce = Math.max(this.mostAtOnce, ++this.busy);
    await new Promise((resolve) => setTimeout(resolve, 80));
    const answer = await (this.scripted[method] ?? this[method]).call(this, data);
    this.busy -= 1;
    return answer;
  }

  createStartUpPageContainer(page) {
    this.rebuildPageContainer(page);
    return 0;
  }

  rebuildPageContainer({ textObject, menuObject }) {
    this.menu = menuObject?.menuItems ?? [];
    return textObject.every((box) => this.textContainerUpgrade(box));
  }

  textContainerUpgrade({ containerName, content }) {
    this.lens[containerName] = content;
    return true;
  }

  audioControl({ isOpen }) {
    this.microphoneOpen = isOpen;
    return true;
  }

  getGlassesInfo() {
    return { model: "g2", sn: "glasses" };
  }

  getLocalStorage() {
    return this.stored;
  }

  setLocalStorage({ value }) {
    this.stored = value;
    return true;
  }

  shutDownPageContainer({ exitMode }) {
    return exitMode === 1;
  }

  count(method) {
    return this.calls.filter((called) => called === method).length;
  }

  emit(type, jsonData) {
    window._listenEvenAppMessage({ type: "listen_even_app_data", method: "evenHubEvent", data: { type, jsonData } });
  }

  hear(...bytes) {
    this.emit("audioEvent", { audioPcm: bytes });
  }

  reports(status) {
    const data = { sn: "glasses", connectType: "connected", ...status };
    window._listenEvenAppMessage({ type: "listen_even_app_data", method: "deviceStatusChanged", data });
  }
}

class Bridge {
  requests = [];
  /** Replies to give in place of the usual one, by path: a status, or a body. */
  scripted = {};
  down = false;
  token = "first";
  count = 1;
  frame = { rev: "boot.1", seq: 1, page: 1, header: "yams", body: "idle", choices: [], highlight: null, menu: [] };
  #changed = [];

  show(changes) {
    this.frame = { ...this.frame, rev: `boot.${++this.count}`, ...changes };
    for (const wake of this.#changed.splice(0)) wake();
    return this.frame;
  }

  to(path) {
    return this.requests.filter((request) => request.path === `/api/${path}`);
  }

  get clockMs() {
    return performance.now() + 1_000_000;
  }

  get acknowledged() {
    return this.to("voice/frame").at(-1).query.get("after");
  }

  async fetch(url, { headers = {}, body, signal }) {
    const { pathname: path, searchParams: query } = new URL(url);
    const request = { path, query, headers, body: typeof body === "string" ? JSON.parse(body) : body };
    this.requests.push(request);
    if (this.down) throw new TypeError("Load failed");
    const aborted = new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    const reply = await Promise.race([aborted, this.#answer(request)]);
    const status = typeof reply === "number" ? reply : 200;
    const json = async () => (status === 200 ? reply : { error: `refused: ${status}` });
    return { status, ok: status < 300, json, headers: new Map([["X-Clock", String(this.clockMs)]]) };
  }

  async #answer(request) {
    const { path, query, headers } = request;
    if (!path.startsWith("/api/pair") && headers.Authorization !== `Bearer ${this.token}`) return 401;
    if (this.scripted[path]) return this.scripted[path](request);
    if (path === "/api/pair") return { credential: "bought" };
    if (path === "/api/pair/token") return { token: this.token, expires_in_s: 600 };
    if (path.endsWith("/audio")) return { listening: true };
    if (path === "/api/voice/gesture") return this.frame;
    if (query.get("after") === this.frame.rev) {
      await new Promise((wake) => this.#changed.push(wake) && setTimeout(wake, query.get("wait") * 1000));
    }
    return query.get("after") === this.frame.rev ? 204 : this.frame;
  }
}

// Browsers have these two, and Node.js 18 does not.
globalThis.crypto ??= (await import("node:crypto")).webcrypto;
globalThis.CustomEvent ??= class extends Event {
  constructor(type, options) {
    super(type, options);
    this.detail = options?.detail;
  }
};

/** Replaces the global clock, and returns the function that turns it. An earlier test's timers never fire. */
function installClock() {
  let nowMs = 0;
  let timers = [];
  Object.defineProperty(performance, "now", { value: () => nowMs, configurable: true });
  globalThis.setTimeout = (callback, ms) => timers.push({ callback, at: nowMs + ms });
  return async (ms) => {
    for (const end = nowMs + ms; nowMs < end; ) {
      nowMs += STEP_MS;
      const due = timers.filter(({ at }) => at <= nowMs);
      timers = timers.filter(({ at }) => at > nowMs);
      for (const { callback } of due) callback();
      await new Promise(setImmediate);
    }
  };
}

/** Launch the app, after `prepare` has had its say, and let it settle. */
export async function launch(test, { stored = "credential", prepare = () => {} } = {}) {
  const even = new EvenApp(stored);
  const bridge = new Bridge();
  prepare({ even, bridge });
  const pass = installClock();
  globalThis.fetch = (url, options) => bridge.fetch(url, options);
  globalThis.window = Object.assign(new EventTarget(), { setTimeout, clearTimeout, setInterval, clearInterval });
  globalThis.document = { readyState: "complete" };
  window.flutter_inappwebview = even;
  test.mock.method(console, "log", () => {});
  const { Glasses } = await import("../../glasses_app/lens/glasses.js");
  const { startClient } = await import("../../glasses_app/device/client.js");
  const sdk = await (await import(`${SDK}?launch=${++launches}`)).waitForEvenAppBridge();
  const client = startClient(new Glasses(sdk), ORIGIN);
  await pass(1000);
  return { even, bridge, pass, ...client };
}

export const TAP = { eventSource: 1 };
export const [SWIPE_UP, SWIPE_DOWN, DOUBLE_TAP, ENTER, LEAVE, CRASH, EXIT, IMU, HOLD, RELEASE] = Array.from(
  { length: 10 },
  (_, index) => ({ eventType: index + 1 }),
);
