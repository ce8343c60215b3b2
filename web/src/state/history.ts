/**
 * The address and the browser's history. An entry has more than a link can hold, such as a draft or a
 * large log. The history is given only its id, since browsers cap what they keep there.
 */

import { signal } from "@preact/signals";
import type { Asked } from "../engine/protocol";

export interface Entry {
  asked?: Asked;
  /** For a question that has none of its own. */
  seed?: string;
  query?: string;
}

/** Changes to one control make one step back, unless they are this far apart. */
const STEP_MS = 1500;
/** Browsers refuse a page that rewrites its address many times a second. */
const REWRITE_MS = 250;
const KEY = "luckstone.entry.";

/** Whether a reload would bring the present entry back, and not just its address. */
export const isBackedUp = signal(true);

const entries = new Map<string, Entry>();
let id = idHere();
let last = { control: "", at: 0 };
let waiting: { link: string | undefined } | undefined;
let timer: number | undefined;

function newId() {
  return KEY + Math.random().toString(36).slice(2);
}

function idHere() {
  return typeof history.state === "string" ? history.state : newId();
}

/** Storage may be full or forbidden, and the history may refuse a change. */
function attempt<T>(act: () => T) {
  try {
    return { result: act() };
  } catch {
    return undefined;
  }
}

/** Nothing if the visitor has not been at this entry before. */
export function current() {
  const restore = () => JSON.parse(sessionStorage.getItem(id) ?? "") as Entry;
  return entries.get(id) ?? attempt(restore)?.result;
}

function backUp() {
  const save = () => sessionStorage.setItem(id, JSON.stringify(entries.get(id)));
  const saveAlone = () => {
    for (const key of Object.keys(sessionStorage)) if (key.startsWith(KEY)) sessionStorage.removeItem(key);
    save();
  };
  isBackedUp.value = (attempt(save) ?? attempt(saveAlone)) !== undefined;
}

function address(link: string | undefined) {
  return link === undefined ? undefined : location.pathname + location.search + link;
}

function flush() {
  clearTimeout(timer);
  timer = undefined;
  if (!waiting) return;
  attempt(() => history.replaceState(id, "", address(waiting?.link)));
  backUp();
  waiting = undefined;
  timer = window.setTimeout(flush, REWRITE_MS);
}

/** Changes the present entry. Without a link, its address stays. */
export function rewrite(entry: Entry, link?: string) {
  entries.set(id, entry);
  waiting = { link: link ?? waiting?.link };
  if (timer === undefined) flush();
}

export function push(entry: Entry, link?: string) {
  flush();
  clearTimeout(timer);
  timer = undefined;
  last = { control: "", at: 0 };
  id = newId();
  entries.set(id, entry);
  attempt(() => history.pushState(id, "", address(link)));
  backUp();
}

export function recordChange(entry: Entry, control: string) {
  if (control === last.control && performance.now() - last.at < STEP_MS) rewrite(entry);
  else push(entry);
  last = { control, at: performance.now() };
}

export function onTravel(arrive: () => void) {
  addEventListener("beforeunload", flush);
  addEventListener("popstate", () => {
    if (waiting) backUp();
    waiting = undefined;
    last = { control: "", at: 0 };
    id = idHere();
    arrive();
  });
}
