/** The engine as the page sees it: tasks that take their turn in a worker, and can be called off. */

import address from "../../engine/luckstone.wasm?url";
import { failure, type FromWorker, type Given, type Replies, type ToWorker } from "./messages";
import type { Reply } from "./protocol";
import EngineWorker from "./worker?worker&inline";

/** A new worker must read the built-in rules again, so a task that is called off may first finish. */
const GRACE_MS = 80;

// Compiling from a stream would be refused wherever the host mislabels the file's type.
const compiled = fetch(address).then(async (response) => {
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
});

interface Options {
  signal?: AbortSignal;
  onProgress?: (share: number) => void;
  bytes?: Uint8Array;
}

export class Engine {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  /** Gives nothing if the task was called off. */
  async run<T extends keyof Replies>(
    name: T,
    given: Given<T>,
    options: Options = {},
  ): Promise<Reply<Replies[T]> | undefined> {
    const turn = this.queue
      .then(async () =>
        this.perform({ module: await compiled, task: { [name]: given }, bytes: options.bytes }, options),
      )
      .catch((error: unknown) =>
        failure(
          `the engine could not be started: ${error instanceof Error ? error.message : String(error)}`,
          "reload the page; it needs a browser from 2024 or later",
        ),
      );
    this.queue = turn;
    const result = await turn;
    return options.signal?.aborted ? undefined : (result as Reply<Replies[T]>);
  }

  private perform(message: ToWorker, { signal, onProgress }: Options) {
    if (signal?.aborted) return undefined;
    const worker = (this.worker ??= new EngineWorker());
    return new Promise<Reply<unknown> | undefined>((resolve) => {
      let timer: number | undefined;
      const end = (result: Reply<unknown> | undefined, isSpent: boolean) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", callOff);
        worker.onmessage = worker.onerror = null;
        if (isSpent) {
          worker.terminate();
          this.worker = undefined;
        }
        resolve(result);
      };
      const callOff = () => {
        timer = window.setTimeout(end, GRACE_MS, undefined, true);
      };
      signal?.addEventListener("abort", callOff);
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if ("result" in data) end(data.result, data.isSpent);
        else if (!signal?.aborted) onProgress?.(data.progress);
      };
      worker.onerror = () => {
        end(failure("the browser stopped the engine", "reload the page"), true);
      };
      worker.postMessage(message);
    });
  }
}

/** For quick tasks, so that the form and the search stay alive while an answer is worked out. */
export const reader = new Engine();
export const runner = new Engine();
export const previewer = new Engine();
export const exporter = new Engine();
