/** What the visitor keeps in this browser. Every later release must be able to read it. */

import { signal, type ReadonlySignal } from "@preact/signals";

export interface Stored<T> {
  now: ReadonlySignal<T>;
  /** False if the browser refused the last change, which then lasts only as long as the page. */
  isSaved: ReadonlySignal<boolean>;
  set(value: T): void;
}

/**
 * A value that is stored as `{ version, value }`, and shared with the browser's other tabs.
 * To change its shape, raise `version`, and have `read` take every earlier one too.
 */
export function stored<T>(
  name: string,
  version: number,
  read: (value: unknown, version: number) => T,
): Stored<T> {
  const key = `luckstone.${name}`;
  const load = (): { version: number; value?: unknown } => {
    try {
      return { version, ...(JSON.parse(localStorage.getItem(key) ?? "{}") as object) };
    } catch {
      return { version };
    }
  };
  const current = (found = load()) => read(found.version > version ? undefined : found.value, found.version);
  const save = (value: T) => {
    // What a later release stored is not ours to overwrite.
    if (load().version > version) return false;
    try {
      localStorage.setItem(key, JSON.stringify({ version, value }));
      return true;
    } catch {
      return false;
    }
  };

  const [now, isSaved] = [signal(current()), signal(true)];
  addEventListener("storage", (event) => {
    if (event.key === key && isSaved.value) now.value = current();
  });
  return {
    now,
    isSaved,
    set(value) {
      now.value = value;
      isSaved.value = save(value);
    },
  };
}
