import { rules, textOf } from "../state/edits";
import { opened } from "../state/kept";
import { asked, change, examined, fields, known } from "../state/session";

/** Whether there are rules, such as a game's, and no event to try them on. */
export function needsEvent() {
  const found = examined.value;
  if (!found?.isFormless || (asked.value && "scenario" in asked.value)) return false;
  if (fields.value.some(({ key }) => key === "expr")) return false;
  return found.own.games.length > 0 || !textOf({ key: "event" });
}

/** The visitor's games are ticked beside their bases. */
export function EventPicker() {
  const games = examined.value?.own.compared;
  const pick = (link: string) =>
    change(opened(games ? `${link}&game=${encodeURIComponent(games)}` : link, rules.value), "event");
  return (
    <label class="notice picker">
      Pick an event to try your rules on
      <select onChange={(event) => pick(event.currentTarget.value)}>
        <option value="" disabled selected />
        {known.value?.topics.map(({ name, events }) => (
          <optgroup key={name} label={name}>
            {events.map(({ event, question, link }) => (
              <option key={event} value={link}>
                {event}: {question}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
    </label>
  );
}
