/** Runs the engine, one task at a time. `src/web/abi.rs` is the other side of these calls. */

import { failure, type FromWorker, type ToWorker } from "./messages";
import type { Reply } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  serve(): void;
}

const MS_BETWEEN_REPORTS = 50;
const MOST_BYTES_KEPT = 500e6;

let engine: Exports | undefined;
let heard = "";
let lastReport = 0;

function post(message: FromWorker) {
  self.postMessage(message);
}

function view(of: Exports, address: number, length: number) {
  // An address past 2 GB arrives as a negative number.
  return new Uint8Array(of.memory.buffer, address >>> 0, length >>> 0);
}

const page = {
  say(address: number, length: number) {
    heard = engine ? new TextDecoder().decode(view(engine, address, length)) : "";
  },
  progress(share: number) {
    if (performance.now() - lastReport < MS_BETWEEN_REPORTS) return;
    lastReport = performance.now();
    post({ progress: share });
  },
};

async function perform({ module, task, bytes = new Uint8Array() }: ToWorker) {
  heard = "";
  lastReport = performance.now();
  engine ??= (await WebAssembly.instantiate(module, { page })).exports as unknown as Exports;
  const line = new TextEncoder().encode(JSON.stringify(task) + "\n");
  const length = line.length + bytes.length;
  const input = view(engine, engine.reserve(length), length);
  input.set(line);
  input.set(bytes, line.length);
  engine.serve();
  const result = JSON.parse(heard) as Reply<unknown>;
  post({ result, isSpent: engine.memory.buffer.byteLength > MOST_BYTES_KEPT });
}

/** A panic says why before it traps. Running out of memory traps without a word. */
function explain(error: unknown) {
  const elsewhere = "or take the question to the command, which has more room than a browser";
  if (heard)
    return failure(`luckstone has met a bug of its own: ${heard}`, "please report it, with this link");
  if (/stack|recursion|out of bounds/i.test(String(error))) {
    return failure("this question nests too deeply for the browser's stack", `simplify it, ${elsewhere}`);
  }
  return failure(
    "this question needs more memory than the browser gives the page",
    `make it smaller, set the method to "simulate", ${elsewhere}`,
  );
}

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  perform(data).catch((error: unknown) => {
    post({ result: explain(error), isSpent: true });
  });
};
