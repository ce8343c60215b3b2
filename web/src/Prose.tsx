/** The engine's words. Where they name an event or a command, the page gives its own way there. */

import { signal } from "@preact/signals";
import { h, type ComponentChild } from "preact";
import { useMemo } from "preact/hooks";
import { Dialog } from "./Dialog";
import { reader } from "./engine/engine";
import { examined, fields, known, tab, visit } from "./state/session";

const listing = signal<{ heading: string; text: string }>();

async function showList(words: string, heading: string) {
  const list = await reader.run("list", words);
  if (list) listing.value = { heading, text: "ok" in list ? list.ok : (list.problems[0]?.message ?? "") };
}

/** The list that was last asked for. */
export function Listing() {
  if (!listing.value) return null;
  return (
    <Dialog heading={listing.value.heading} onClose={() => (listing.value = undefined)}>
      <pre class="listing" tabIndex={0}>
        {listing.value.text}
      </pre>
    </Dialog>
  );
}

/** The words and the action that stand in for one of the command's. */
function standIn(command: string): [string, () => unknown] | undefined {
  if (command === "luckstone list") return ["the list of events", () => visit()];
  if (command.startsWith("luckstone show ")) {
    const name = command.endsWith("--rule") ? "Rule" : "Question";
    return [`the tab “${name}”`, () => (tab.value = name.toLowerCase())];
  }
  const [, words, table] = /^luckstone list ((\w+).*)/.exec(command) ?? [];
  if (!words || !table) return undefined;
  const name = `list of ${table.replaceAll("_", " ")}`;
  return [`the ${name}`, () => showList(words, `The ${name}`)];
}

/** A name that the question at hand also has means an event only after words that point elsewhere. */
function eventNamed(name: string, before: string) {
  const offer = known.value?.topics.flatMap(({ events }) => events).find(({ event }) => event === name);
  if (!offer || fields.value.some(({ key, text }) => key === "event" && text === name)) return undefined;
  const { params = [], outcomes = [] } = examined.value?.form ?? {};
  const isNear = [...params, ...outcomes].some((near) => near.name === name);
  return !isNear || /\b(as for|as in|see|ask|event) $/i.test(before) ? offer : undefined;
}

function Code({ text, before }: { text: string; before: string }) {
  const [words, act] = standIn(text) ?? [];
  if (act)
    return (
      <button class="inline" onClick={act}>
        {words}
      </button>
    );
  const [code, event] = [<code>{text}</code>, eventNamed(text, before)];
  if (event) return <a href={event.link}>{code}</a>;
  return text.startsWith("--") ? <>the command’s {code}</> : code;
}

/** Documentation or a message, in which backticks mark code. */
export function Prose({ text }: { text: string }) {
  const parts = text.split("`");
  return <>{parts.map((part, at) => (at % 2 ? <Code text={part} before={parts[at - 1] ?? ""} /> : part))}</>;
}

function adopt(node: Node): ComponentChild {
  if (!(node instanceof Element)) return node.textContent;
  if (node.localName === "code")
    return <Code text={node.textContent} before={node.previousSibling?.textContent ?? ""} />;
  const attributes = Object.fromEntries([...node.attributes].map(({ name, value }) => [name, value]));
  return h(node.localName, attributes, [...node.childNodes].map(adopt));
}

/** A part of an answer, as the report's templates wrote it. */
export function Fragment({ html }: { html: string }) {
  const parse = () => [...new DOMParser().parseFromString(html, "text/html").body.childNodes].map(adopt);
  return <div>{useMemo(parse, [html])}</div>;
}
