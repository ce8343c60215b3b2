import { useSignal } from "@preact/signals";
import type { GameChoice } from "../engine/protocol";
import { setField, textOf } from "../state/edits";
import { examined } from "../state/session";
import { Labelled } from "./Labelled";

const NAME = { key: "game" };

/** A tick for each game that has the event. */
export function Games() {
  const showsVariants = useSignal(false);
  const games = examined.value?.form?.games;
  if (!games) return null;

  // Ticks show at once. Any other way of naming games is the engine's to read.
  const typed = textOf(NAME).split(",");
  const isTicked = typed.every((name) => games.some((game) => game.name === name));
  const isChosen = (game: GameChoice) => (isTicked ? typed.includes(game.name) : game.isChosen);
  const choose = (chosen: GameChoice[]) => setField(NAME, chosen.map(({ name }) => name).join(","));
  const shown = games.filter((game) => showsVariants.value || !game.isVariant || isChosen(game));
  const hidden = games.length - shown.length;

  const action = games.length > 1 && !games.every(isChosen) && (
    <button class="small" aria-label="Compare all games" onClick={() => choose(games)}>
      Compare all
    </button>
  );
  return (
    <Labelled name={NAME} label="game" action={action}>
      {({ id, "aria-labelledby": label, "aria-describedby": description }) => (
        <div class="chips" role="group" id={id} aria-labelledby={label} aria-describedby={description}>
          {shown.map((game) => (
            <label key={game.name}>
              <input
                type="checkbox"
                checked={isChosen(game)}
                onChange={() => {
                  showsVariants.value ||= game.isVariant;
                  choose(games.filter((other) => isChosen(other) !== (other === game)));
                }}
              />
              {game.title}
            </label>
          ))}
          {hidden > 0 && (
            <button class="small" onClick={() => (showsVariants.value = true)}>
              {hidden} more
            </button>
          )}
        </div>
      )}
    </Labelled>
  );
}
