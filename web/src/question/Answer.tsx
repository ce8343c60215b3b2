import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Problem } from "../engine/protocol";
import { WhoseHero } from "../hero/Hero";
import { Problems } from "../Problems";
import { Fragment, Prose } from "../Prose";
import { answer, examined, problems, remarks, run, stop, work } from "../state/session";
import { EventPicker, needsEvent } from "./EventPicker";
import { isMarked } from "./Workbench";

/** How many pixels of the answer may scroll away before its headline is pinned to the window. */
const SLACK = 48;

/** Whether the answer that is shown belongs to the question that is. */
function freshness() {
  if (problems.value.length > 0) return "stale";
  return work.value.is === "running" ? "pending" : "fresh";
}

interface ProgressProps {
  share: number | undefined;
  onStop: () => void;
  children?: ComponentChildren;
}

export function Progress({ share, onStop, children }: ProgressProps) {
  return (
    <div class="progress">
      {children}
      <progress aria-label="Work done" {...(share !== undefined && { value: share })} />
      <span>{share === undefined ? "Working…" : `${Math.floor(100 * share)}%`}</span>
      <button onClick={onStop}>Stop</button>
    </div>
  );
}

function preview() {
  const figure = work.value.is === "running" ? work.value.preview : undefined;
  return figure && `A first figure, from a short simulation. ${figure}`;
}

function Status() {
  const now = work.value;
  return (
    <>
      {now.is === "running" && (
        <Progress share={now.share} onStop={stop}>
          {now.preview && (
            <p class="preview" role="status">
              {preview()}
            </p>
          )}
        </Progress>
      )}
      {now.is === "stopped" && (
        <p class="notice">
          Stopped. Fewer values or fewer trials would be quicker.{" "}
          <button onClick={() => void run()}>Run again</button>
        </p>
      )}
    </>
  );
}

/** The answer in a line, or what stands in its way. */
function Headline({ onClick }: { onClick: () => void }) {
  const [first, problem] = [preview(), problems.value[0]?.message.replaceAll("`", "")];
  const text = first ?? problem ?? answer.value?.cues.headline;
  const rivals = (first ?? problem) ? [] : (answer.value?.cues.rivals ?? []);
  return (
    <button class="headline" data-freshness={first ? "first" : freshness()} onClick={onClick}>
      <span>{text}</span>
      {rivals.length > 0 && (
        <span>
          <small>{rivals.join(" · ")}</small>
        </span>
      )}
    </button>
  );
}

export function Lead() {
  const [top, isOutOfView] = [useRef<HTMLElement>(null), useSignal(false)];
  useEffect(() => {
    const watch = () => (isOutOfView.value = (top.current?.getBoundingClientRect().top ?? 0) < -SLACK);
    addEventListener("scroll", watch);
    return () => removeEventListener("scroll", watch);
  }, []);
  const isPicked = ({ field }: Problem) => needsEvent() && ["event", "expr"].includes(field?.key ?? "");
  const told = problems.value.filter((problem) => !isPicked(problem));
  const unmarked = told.filter((problem) => !isMarked(problem));
  return (
    <section ref={top} class="lead" aria-label="The answer" data-freshness={freshness()}>
      <div class="status" data-pinned={isOutOfView.value}>
        {isOutOfView.value && work.value.is !== "stopped" && <Headline onClick={() => scrollTo(0, 0)} />}
        <Status />
      </div>
      {remarks.value.length > 0 && (
        <p class="notice">
          <Prose text={remarks.value.join(" ")} />
        </p>
      )}
      <WhoseHero />
      {needsEvent() && <EventPicker />}
      <Problems list={unmarked} />
      <div aria-live="polite">
        {unmarked.length < told.length && (
          <p class="notice waiting">The answer will follow once the marked text is right.</p>
        )}
        {answer.value && (
          <div class="answer" inert={freshness() === "stale"}>
            <Fragment html={answer.value.lead} />
            {answer.value.notices.map((notice) => (
              <p class="remark" key={notice}>
                <Prose text={notice} />
              </p>
            ))}
          </div>
        )}
      </div>
    </section>
  );
}

export function Details() {
  if (!answer.value) return null;
  const { pivot, charts, tables, terms } = answer.value;
  const notes = examined.value?.form?.notes;
  return (
    <section class="details" aria-label="The answer in detail" data-freshness={freshness()}>
      <div class="answer" inert={freshness() === "stale"}>
        {[pivot, charts, tables, terms].map((html, at) => (
          <Fragment key={at} html={html} />
        ))}
        {notes && (
          <>
            <h2>About this event</h2>
            <p>
              <Prose text={notes} />
            </p>
          </>
        )}
      </div>
    </section>
  );
}
