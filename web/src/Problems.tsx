import type { Problem } from "./engine/protocol";
import { Prose } from "./Prose";

/** The command's own message and advice. */
export function Told({ problem, hasPlace = false }: { problem: Problem; hasPlace?: boolean }) {
  const { message, help, place } = problem;
  return (
    <>
      <strong>
        {hasPlace && place && `${place.source}, line ${place.line}: `}
        <Prose text={message} />
      </strong>
      {help.map((advice) => (
        <span class="advice" key={advice}>
          <Prose text={advice} />
        </span>
      ))}
    </>
  );
}

export function Problems({ heading, list }: { heading?: string; list: Problem[] }) {
  if (list.length === 0) return null;
  return (
    <div class="problems" role="alert">
      {heading && <p class="heading">{heading}</p>}
      {list.map((problem, at) => (
        <p key={at}>
          <Told problem={problem} hasPlace={problem.place?.source.includes(".") ?? false} />
        </p>
      ))}
    </div>
  );
}
