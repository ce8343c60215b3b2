import { useEffect, useRef } from "preact/hooks";
import { Problems } from "../Problems";
import { Prose } from "../Prose";
import { textOf } from "../state/edits";
import { asked, examined, fields, known, tab } from "../state/session";
import { Details, Lead } from "./Answer";
import { Share } from "./Share";
import { Workbench } from "./Workbench";

/** A question from the first page keeps its wording until it is changed. */
function starterTitle() {
  const unseeded = (link = "") => link.replace(/&((seed|rules|file\.[^=]*)=|example:)[^&]*/g, "");
  const here = unseeded(
    asked.value && "link" in asked.value ? asked.value.link : examined.value?.written?.link,
  );
  return known.value?.starters.find(({ link }) => unseeded(link) === here)?.question ?? "";
}

function title() {
  const isExpression = fields.value.some(({ key }) => key === "expr");
  const event = examined.value?.form?.question ?? "";
  const candidates = [
    textOf({ key: "title" }),
    starterTitle(),
    isExpression ? "A dice expression" : event,
    textOf({ key: "event" }),
  ];
  return candidates.find((text) => text.trim()) ?? "Your question";
}

function Loaded() {
  const heading = useRef<HTMLHeadingElement>(null);
  const [text, form] = [title(), examined.value?.form];
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  useEffect(() => {
    document.title = `${text} · luckstone`;
  }, [text]);

  return (
    <div class="question-page" data-wide={tab.value !== "question"}>
      <div class="title">
        <div>
          {form?.topic && <p class="topic">{form.topic}</p>}
          <h1 ref={heading} tabIndex={-1}>
            <Prose text={text} />
          </h1>
        </div>
        <Share />
      </div>
      <Lead />
      {examined.value?.refusal && fields.value.length === 0 ? (
        <Problems heading="This question cannot be changed here." list={examined.value.refusal} />
      ) : (
        <Workbench />
      )}
      <Details />
    </div>
  );
}

export function Question() {
  if (examined.value && known.value) return <Loaded />;
  return (
    <p class="loading" role="status">
      Loading…
    </p>
  );
}
