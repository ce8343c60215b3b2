import { Problems } from "../Problems";
import { Prose } from "../Prose";
import { answer, examined, problems, run, stop, work } from "../state/session";
import { isMarked } from "./Workbench";

function Fragment({ html }: { html: string }) {
  return <div dangerouslySetInnerHTML={{ __html: html }} />;
}

/** Whether the answer that is shown belongs to the question that is. */
function freshness() {
  if (problems.value.length > 0) return "stale";
  return work.value.is === "running" ? "pending" : "fresh";
}

export function Progress({ share, onStop }: { share: number | undefined; onStop: () => void }) {
  return (
    <div class="progress">
      <progress aria-label="Work done" {...(share !== undefined && { value: share })} />
      <span>{share === undefined ? "Working…" : `${Math.floor(100 * share)}%`}</span>
      <button onClick={onStop}>Stop</button>
    </div>
  );
}

function Status() {
  const now = work.value;
  return (
    <>
      {now.is === "running" && <Progress share={now.share} onStop={stop} />}
      {now.is === "stopped" && (
        <p class="notice">
          Stopped. Fewer values or fewer trials would be quicker.{" "}
          <button onClick={() => void run()}>Run again</button>
        </p>
      )}
    </>
  );
}

export function Lead() {
  const unmarked = problems.value.filter((problem) => !isMarked(problem));
  return (
    <section class="lead" aria-label="The answer" data-freshness={freshness()}>
      <Status />
      <Problems list={unmarked} />
      <div aria-live="polite">
        {unmarked.length < problems.value.length && (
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
