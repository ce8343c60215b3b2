/** The address and the browser's history. An entry also keeps what no link can, such as a draft. */

import type { Asked } from "../engine/protocol";

export interface Entry {
  asked?: Asked;
  query?: string;
}

/** Changes to one control make one step back, unless they are this far apart. */
const STEP_MS = 1500;
/** Browsers refuse a page that rewrites its address many times a second. */
const REWRITE_MS = 250;

let last = { control: "", at: 0 };
let waiting: { entry: Entry; link: string | undefined } | undefined;
let timer: number | undefined;

export function current(): Entry {
  const kept = history.state as Entry | null;
  return kept ?? (location.hash.length > 1 ? { asked: { link: location.hash } } : {});
}

function address(link: string | undefined) {
  return link === undefined ? undefined : location.pathname + location.search + link;
}

function flush() {
  clearTimeout(timer);
  timer = undefined;
  if (!waiting) return;
  history.replaceState(waiting.entry, "", address(waiting.link));
  waiting = undefined;
  timer = window.setTimeout(flush, REWRITE_MS);
}

/** Changes the present entry. Without a link, its address stays. */
export function rewrite(entry: Entry, link?: string) {
  waiting = { entry, link: link ?? waiting?.link };
  if (timer === undefined) flush();
}

export function push(entry: Entry, link?: string) {
  flush();
  clearTimeout(timer);
  timer = undefined;
  last = { control: "", at: 0 };
  history.pushState(entry, "", address(link));
}

export function recordChange(entry: Entry, control: string) {
  if (control === last.control && performance.now() - last.at < STEP_MS) rewrite(entry);
  else push(entry);
  last = { control, at: performance.now() };
}

export function onTravel(arrive: (entry: Entry) => void) {
  addEventListener("beforeunload", flush);
  addEventListener("popstate", () => {
    waiting = undefined;
    last = { control: "", at: 0 };
    arrive(current());
  });
}
