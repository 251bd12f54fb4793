/** @file The worker, as promises. One that fails or hangs is ended, and the page keeps its text. */

/** @import { Replies, TabName } from './replies.js' */

const PATIENCE_SECONDS = 60;

export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {((reply: any) => void)[]} */
  #waiting = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #watchdog;
  #onFailure;

  /** @param {(cause: string) => void} onFailure */
  constructor(onFailure) {
    this.#onFailure = onFailure;
  }

  get isRunning() {
    return this.#worker !== undefined;
  }

  /** It starts with no text. */
  start() {
    this.#worker = new Worker('worker.js', { type: 'module' });
    this.#worker.onerror = () => this.#fail('the worker cannot start');
    this.#worker.onmessage = ({ data }) => {
      if (data?.failure) return this.#fail(data.failure);
      this.#waiting.shift()?.(data);
      this.#watch();
    };
  }

  stop() {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const resolve of this.#waiting.splice(0)) resolve(undefined);
    this.#watch();
  }

  /**
   * @template {keyof Replies} M
   * @param {TabName} tab
   * @param {M} method
   * @param {object} [details]
   * @returns {Promise<Replies[M] | undefined>}
   */
  ask(tab, method, details) {
    return new Promise(resolve => {
      if (!this.#worker) return resolve(undefined);
      this.#worker.postMessage({ tab, method, ...details });
      if (this.#waiting.push(resolve) === 1) this.#watch();
    });
  }

  #watch() {
    clearTimeout(this.#watchdog);
    if (this.#waiting.length === 0) return;
    this.#watchdog = setTimeout(() => this.#fail(`no answer in ${PATIENCE_SECONDS} s`), PATIENCE_SECONDS * 1000);
  }

  /** @param {string} cause */
  #fail(cause) {
    this.stop();
    this.#onFailure(cause);
  }
}

/**
 * Runs `task` one at a time, and once more if it was asked for meanwhile, so that no queue builds up.
 *
 * @param {() => Promise<void>} task
 */
export function coalesced(task) {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await task();
      }
    } finally {
      isRunning = false;
    }
  };
}
