import type { Parameter } from "../engine/protocol";
import { setField, textOf } from "../state/edits";
import { AddValue, Combobox } from "./Combobox";
import { Labelled, VERBATIM, type Ties } from "./Labelled";
import { Ticks } from "./Ticks";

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

/** What a parameter is while its field is empty. */
function fallback(param: Parameter) {
  return param.filled ?? param.default;
}

function placeholder(param: Parameter) {
  return fallback(param) ?? "must be given";
}

/** A phone's keypad has no minus, and may have no comma. Where there is a slider, it is not needed. */
function hasKeypad({ domain }: Parameter) {
  return domain.kind === "number" && domain.low >= 0 && domain.high - domain.low > WIDEST_SLIDER;
}

function Truth({ param, ties, text, onChange }: ControlProps) {
  const choices = { No: "false", Yes: "true", Both: "false,true" };
  const now = text || fallback(param);
  const chosen = ["*", "true,false"].includes(now ?? "") ? choices.Both : now;
  return (
    <div class="segments" role="radiogroup" {...ties}>
      {Object.entries(choices).map(([label, value]) => (
        <label key={label}>
          <input
            type="radio"
            name={ties.id}
            checked={chosen === value}
            onChange={() => onChange(value === fallback(param) ? "" : value)}
          />
          {label}
        </label>
      ))}
    </div>
  );
}

function Whole({ param, ties, text, onChange, low, high }: ControlProps & { low: number; high: number }) {
  const now = text.trim() || (fallback(param) ?? "");
  const isOneNumber = /^-?\d+$/.test(now);
  return (
    <div class="number">
      <input
        type="text"
        {...ties}
        {...VERBATIM}
        inputMode={hasKeypad(param) ? "numeric" : "text"}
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
    case "list":
      // Several lists, to be compared, can only be typed.
      if (/[,*]/.test(props.text))
        return <Combobox name={nameOf(props.param)} ties={props.ties} choices={[]} />;
      return <Ticks {...props} choices={domain.choices} text={props.text || (fallback(props.param) ?? "")} />;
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
      {((param.domain.kind === "name" && all !== undefined) || hasKeypad(param)) && <AddValue name={name} />}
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
    <Labelled
      name={name}
      label={param.label}
      hint={hint}
      isFromHero={!text && param.filled !== undefined}
      action={action}
    >
      {(ties) => <Control param={param} ties={ties} text={text} onChange={onChange} />}
    </Labelled>
  );
}
