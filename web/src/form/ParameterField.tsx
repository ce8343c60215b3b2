import type { Parameter } from "../engine/protocol";
import { setField, textOf } from "../state/edits";
import { AddValue, Combobox } from "./Combobox";
import { Labelled, VERBATIM, type Ties } from "./Labelled";

/** A number with more values than this has no slider, and no button that asks for them all. */
const WIDEST_SLIDER = 300;

interface ControlProps {
  param: Parameter;
  ties: Ties;
  text: string;
  onChange: (text: string) => void;
}

export function nameOf({ name }: Parameter) {
  return { key: "params", param: name };
}

function placeholder(param: Parameter) {
  return param.default ?? "must be given";
}

function Truth({ param, ties, text, onChange }: ControlProps) {
  const choices = { No: "false", Yes: "true", Both: "false,true" };
  const now = text || param.default;
  const chosen = ["*", "true,false"].includes(now ?? "") ? choices.Both : now;
  return (
    <div class="segments" role="radiogroup" {...ties}>
      {Object.entries(choices).map(([label, value]) => (
        <label key={label}>
          <input
            type="radio"
            name={ties.id}
            checked={chosen === value}
            onChange={() => onChange(value === param.default ? "" : value)}
          />
          {label}
        </label>
      ))}
    </div>
  );
}

function Whole({ param, ties, text, onChange, low, high }: ControlProps & { low: number; high: number }) {
  const now = text.trim() || (param.default ?? "");
  const isOneNumber = /^-?\d+$/.test(now);
  return (
    <div class="number">
      <input
        type="text"
        {...ties}
        {...VERBATIM}
        value={text}
        placeholder={placeholder(param)}
        onInput={(event) => onChange(event.currentTarget.value)}
        onKeyDown={(event) => {
          const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
          if (!step || !isOneNumber) return;
          event.preventDefault();
          onChange(String(Math.min(high, Math.max(low, Number(now) + step))));
        }}
      />
      {high - low <= WIDEST_SLIDER && (
        // The arrow keys do the same in the box, so keyboards and screen readers pass this by.
        <input
          type="range"
          class={isOneNumber ? "" : "idle"}
          aria-hidden
          tabIndex={-1}
          min={low}
          max={high}
          value={isOneNumber ? now : low}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </div>
  );
}

function Control(props: ControlProps) {
  const { domain } = props.param;
  switch (domain.kind) {
    case "truth":
      return <Truth {...props} />;
    case "number":
      return <Whole {...props} low={domain.low} high={domain.high} />;
    case "name":
      return (
        <Combobox
          name={nameOf(props.param)}
          ties={props.ties}
          choices={domain.names}
          placeholder={placeholder(props.param)}
        />
      );
  }
}

/** What asks for every value of a parameter, if they are few enough and no control does. */
function everyValue({ domain }: Parameter) {
  if (domain.kind === "name") return domain.names.length > 1 ? "*" : undefined;
  return domain.kind === "number" && domain.high - domain.low <= WIDEST_SLIDER
    ? `${domain.low}..${domain.high}`
    : undefined;
}

export function ParameterField({ param }: { param: Parameter }) {
  const name = nameOf(param);
  const [text, all] = [textOf(name), everyValue(param)];
  const onChange = (typed: string) => setField(name, typed);
  const action = (
    <>
      {param.domain.kind === "name" && all && <AddValue name={name} />}
      {all && text !== all && (
        <button
          class="small"
          aria-label={`Compare all values of ${param.label}`}
          onClick={() => onChange(all)}
        >
          Compare all
        </button>
      )}
    </>
  );
  const hint = param.domain.kind === "number" ? `${param.doc} It takes ${param.takes}.` : param.doc;
  return (
    <Labelled name={name} label={param.label} hint={hint} action={action}>
      {(ties) => <Control param={param} ties={ties} text={text} onChange={onChange} />}
    </Labelled>
  );
}
