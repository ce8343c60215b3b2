import { useSignal } from "@preact/signals";
import type { TargetedDragEvent } from "preact";
import { useLayoutEffect } from "preact/hooks";
import logo from "./logo.svg";
import { YourHero } from "./hero/Hero";
import { Home } from "./home/Home";
import { Problems } from "./Problems";
import { Listing } from "./Prose";
import { Question } from "./question/Question";
import { openFiles } from "./state/dropped";
import {
  asked,
  catalogue,
  examined,
  fields,
  fileProblems,
  known,
  problems,
  visit,
  visits,
} from "./state/session";

function holdsFiles(event: TargetedDragEvent<HTMLElement>) {
  return event.dataTransfer?.types.includes("Files") ?? false;
}

/** A link of which nothing could be read leaves the visitor on the first page, with the reason. */
function isBrokenLink() {
  if (!examined.value || examined.value.refusal) return false;
  const hasSubject = fields.value.some(({ key }) => ["event", "expr", "rules"].includes(key));
  return asked.value !== undefined && "link" in asked.value && !hasSubject;
}

function Page() {
  if (catalogue.value && "problems" in catalogue.value) return <Problems list={catalogue.value.problems} />;
  if (!asked.value) return <Home />;
  if (!isBrokenLink()) return <Question key={visits.value} />;
  return (
    <>
      <Problems heading="This link could not be read." list={problems.value} />
      <Home />
    </>
  );
}

export function App() {
  const isDragging = useSignal(false);
  useLayoutEffect(() => scrollTo(0, 0), [visits.value]);

  return (
    <div
      class="app"
      data-dragging={isDragging.value}
      onDragOver={(event) => {
        if (!holdsFiles(event)) return;
        event.preventDefault();
        isDragging.value = true;
      }}
      onDragLeave={() => (isDragging.value = false)}
      onDropCapture={(event) => {
        if (!holdsFiles(event)) return;
        event.preventDefault();
        event.stopPropagation();
        isDragging.value = false;
        void openFiles([...(event.dataTransfer?.files ?? [])]);
      }}
    >
      <header class="masthead">
        <a
          href="."
          onClick={(event) => {
            if (event.ctrlKey || event.metaKey || event.shiftKey) return;
            event.preventDefault();
            visit();
          }}
        >
          <img src={logo} alt="" width="28" height="28" />
          <b>luckstone</b>
          {asked.value && <span>All questions</span>}
        </a>
        <YourHero />
      </header>
      <main>
        <Problems heading="That file could not be used." list={fileProblems.value} />
        <Page />
        <Listing />
      </main>
      <footer>
        luckstone {known.value?.version} works everything out in your browser, and sends nothing anywhere.
      </footer>
    </div>
  );
}
