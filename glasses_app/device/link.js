// Requests to the bridge: pairing, the stored credential, and the short-lived tokens minted from it.

import { within } from "./time.js";

const TIMEOUT_MS = 8000;
// A token is renewed at this share of its life, so that a command rarely pays for a refusal first.
const RENEW_AT = 0.8;

/**
 * @typedef {object} RequestOptions
 * @property {object} [json] makes the request a POST
 * @property {Blob} [body] makes the request a POST
 * @property {"DELETE"} [method]
 * @property {boolean} [download] the reply is a file, and comes as a Blob
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 * @property {number} [timeoutMs]
 */

export class BridgeError extends Error {
  /**
   * @param {number} status 0 when no reply came
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * Whether the bridge itself said no, so that asking again is of no use. A proxy answers 5xx for a bridge that is down.
 * @param {unknown} error
 */
export const isRefusal = (error) => error instanceof BridgeError && error.status >= 400 && error.status < 500;

/** @param {unknown} error */
const isUnauthorized = (error) => error instanceof BridgeError && error.status === 401;

/**
 * Whether the session's policy or consent rules it out, which is no fault.
 * @param {unknown} error
 */
export const isForbidden = (error) => error instanceof BridgeError && error.status === 403;

/** @param {unknown} error */
export const reasonOf = (error) => (error instanceof Error ? error.message : String(error));

/** `crypto.randomUUID` is missing on the plain HTTP of a desk trial. */
export const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** @param {unknown} error */
export const isUnanswered = (error) => error instanceof BridgeError && error.status === 0;

/** Emits `change` when the device becomes paired or stops being so, and `silence` when a POST gets no answer. */
export class Link extends EventTarget {
  #store;
  #name;
  #key;
  /** @type {string | undefined} undefined until the store has been read */
  #credential;
  /** @type {Promise<string> | null} */
  #token = null;
  #renewAt = Infinity;
  /** How far the bridge's clock is ahead of this page's, going by the quickest reply. */
  #aheadMs = -Infinity;

  /**
   * @param {string} origin
   * @param {import("../types.js").Store} store
   * @param {string} name how `g2hud devices` lists this device
   */
  constructor(origin, store, name) {
    super();
    this.origin = origin;
    this.#store = store;
    this.#name = name;
    // One store can serve several bridges, and none may be sent another's credential.
    this.#key = `g2hud.v1.credential.${origin}`;
  }

  async isPaired() {
    if (this.#credential === undefined) {
      const stored = await this.#store.get(this.#key);
      this.#credential ??= stored;
    }
    return this.#credential !== "";
  }

  /** @returns {Promise<string>} what to run for a pairing code */
  async pairCommand() {
    return (await this.#send("/api/pair", {})).command;
  }

  /** @param {string} code */
  async pair(code) {
    const { credential } = await this.#send("/api/pair", { json: { code, name: this.#name } });
    await this.#remember(credential);
  }

  /**
   * @param {string} path
   * @param {RequestOptions} [options]
   * @returns {Promise<any>} the reply's JSON, or null for 204
   */
  async request(path, options = {}) {
    /** @param {string} token */
    const send = (token) =>
      this.#send(path, { ...options, headers: { ...options.headers, Authorization: `Bearer ${token}` } });
    const minted = this.#currentToken();
    const token = await minted;
    try {
      return await send(token);
    } catch (error) {
      if (isUnanswered(error) && (options.json || options.body)) this.dispatchEvent(new Event("silence"));
      // Tokens die with the bridge. A request refused for that did not run, so repeating it is safe.
      if (!isUnauthorized(error)) throw error;
      if (this.#token === minted) this.#token = null;
      return send(await this.#currentToken());
    }
  }

  /**
   * Run words as a typed command.
   * @param {string} text
   * @returns {Promise<string>} the turn that its cards will carry
   */
  async ask(text) {
    return (await this.request("/api/voice/ask", { json: { text, request_id: randomId() } })).turn;
  }

  #currentToken() {
    if (Date.now() > this.#renewAt) this.#token = null;
    return (this.#token ??= this.#mint());
  }

  /** @returns {Promise<string>} */
  async #mint() {
    this.#renewAt = Infinity;
    // A bridge that has restarted may have another clock.
    this.#aheadMs = -Infinity;
    let credential;
    try {
      if (!(await this.isPaired())) throw new BridgeError(401, "This device is not paired. Run: g2hud pair");
      credential = this.#credential;
      const { token, expires_in_s } = await this.#send("/api/pair/token", { json: { credential } });
      this.#renewAt = Date.now() + expires_in_s * 1000 * RENEW_AT;
      return token;
    } catch (error) {
      this.#token = null;
      // A fresh pairing may have replaced the refused credential in the meantime.
      if (isUnauthorized(error) && credential && credential === this.#credential) await this.#remember("");
      throw error;
    }
  }

  /** @param {string} credential */
  async #remember(credential) {
    this.#credential = credential;
    this.#token = null;
    this.dispatchEvent(new Event("change"));
    await this.#store.set(this.#key, credential);
  }

  /**
   * @param {string} path
   * @param {RequestOptions} options
   */
  async #send(path, { json, body, method, download, headers, signal, timeoutMs = TIMEOUT_MS }) {
    const stop = new AbortController();
    const abort = () => stop.abort();
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    // TCP may deliver a request long after it was given up here, and a tap must not act then.
    const deadline = Math.round(performance.now() + this.#aheadMs + timeoutMs);
    const exchange = async () => {
      const response = await fetch(this.origin + path, {
        method: method ?? (json || body ? "POST" : "GET"),
        headers: {
          ...headers,
          ...(json && { "Content-Type": "application/json" }),
          ...((json || body) && deadline > 0 && { "X-Deadline": String(deadline) }),
        },
        body: json ? JSON.stringify(json) : body,
        cache: "no-store",
        signal: stop.signal,
      });
      const clockMs = response.headers.get("X-Clock");
      if (clockMs) this.#aheadMs = Math.max(this.#aheadMs, Number(clockMs) - performance.now());
      if (response.status === 204) return null;
      if (response.ok) return download ? response.blob() : response.json();
      const reply = await response.json().catch(() => ({}));
      throw new BridgeError(response.status, reply.error ?? `${this.origin} answered ${response.status}.`);
    };
    try {
      return await within(timeoutMs, exchange());
    } catch (error) {
      if (error instanceof BridgeError) throw error;
      abort();
      throw new BridgeError(0, `No answer from ${this.origin}. Is the bridge running?`);
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  }
}
