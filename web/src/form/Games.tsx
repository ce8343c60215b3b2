import { useSignal } from "@preact/signals";
import { reader } from "../engine/engine";
import type { Asked, GameChoice, Refusal } from "../engine/protocol";
import { setField, textOf } from "../state/edits";
import { asked, examined, seeded } from "../state/session";
import { Labelled } from "./Labelled";

const NAME = { key: "game" };

/** The games that were left out of a comparison, with each reason once. */
function leftOut(refusals: Refusal[], games: GameChoice[]) {
  const titleOf = ({ game }: Refusal) => games.find(({ name }) => name === game)?.title ?? game;
  return [...new Set(refusals.map(({ reason }) => reason))].map((reason) => {
    const titles = refusals.filter((refusal) => refusal.reason === reason).map(titleOf);
    return `${new Intl.ListFormat("en-GB").format(titles)} ${titles.length > 1 ? "are" : "is"} left out: there, ${reason}.`;
  });
}

/** A tick for each game that has the event. */
export function Games() {
  const showsVariants = useSignal(false);
  const compared = useSignal<{ question: Asked | undefined; remarks: string[] }>();
  const games = examined.value?.form?.games;
  if (!games) return null;

  // Ticks show at once. Any other way of naming games is the engine's to read.
  const typed = textOf(NAME).split(",");
  const isTicked = typed.every((name) => games.some((game) => game.name === name));
  const isChosen = (game: GameChoice) => (isTicked ? typed.includes(game.name) : game.isChosen);
  const choose = (chosen: GameChoice[]) => setField(NAME, chosen.map(({ name }) => name).join(","));
  const shown = games.filter((game) => showsVariants.value || !game.isVariant || isChosen(game));
  const hidden = games.length - shown.length;

  const compareAll = async () => {
    const [question, others] = [asked.value, games.filter((game) => !isChosen(game)).map(({ name }) => name)];
    const result = question && (await reader.run("compare", { question: seeded(question), games: others }));
    if (!result || asked.value !== question) return;
    const refusals = "ok" in result ? result.ok : [];
    choose(games.filter(({ name }) => refusals.every(({ game }) => game !== name)));
    compared.value = { question: asked.value, remarks: leftOut(refusals, games) };
  };
  const remarks = compared.value?.question === asked.value ? compared.value?.remarks : undefined;

  const action = games.length > 1 && !games.every(isChosen) && (
    <button class="small" aria-label="Compare all games" onClick={() => void compareAll()}>
      Compare all
    </button>
  );
  const isFromHero = !textOf(NAME) && /^game=/m.test(textOf({ key: "hero" }));
  return (
    <Labelled name={NAME} isFromHero={isFromHero} hint={remarks?.join(" ")} action={action}>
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
