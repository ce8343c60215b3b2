import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { reader } from "../engine/engine";
import type { Catalogue, Offer, Own, Reply } from "../engine/protocol";
import { Problems } from "../Problems";
import { Prose } from "../Prose";
import { OpenFile } from "../question/OpenFile";
import { keptHero, keptRules, opened } from "../state/kept";
import { known, query, search, tab, visit } from "../state/session";
import { aboutRules, FIRST_EXPRESSION } from "./blanks";

function Cards({ offers, hasLines = false }: { offers: Offer[]; hasLines?: boolean }) {
  return (
    <ul class="offers">
      {offers.map(({ event, question, line, link, remarks }) => (
        <li key={link}>
          <a href={link}>
            <span>
              <Prose text={question || event} />
            </span>
            {remarks.length > 0 && (
              <p class="hint">
                <Prose text={remarks.join(" ")} />
              </p>
            )}
            {hasLines && <small>{line}</small>}
          </a>
        </li>
      ))}
    </ul>
  );
}

function writeRules() {
  const { path, question } = aboutRules(keptRules.now.value);
  visit(question);
  tab.value = path;
}

/** What the rules that are kept in this browser add. */
function Yours() {
  const [rules, own] = [keptRules.now.value, useSignal<Reply<Own>>()];
  useEffect(() => {
    if (rules.paths.length > 0) void reader.run("own", rules).then((result) => (own.value = result));
  }, [rules]);
  if (rules.paths.length === 0 || !own.value) return null;
  return (
    <>
      <h2>Your rules</h2>
      {"problems" in own.value ? (
        <Problems
          heading="They are left out of your questions until this is mended."
          list={own.value.problems}
        />
      ) : (
        <Cards offers={own.value.ok.events} />
      )}
      <p>
        {"ok" in own.value &&
          own.value.ok.games.length > 0 &&
          `Beside any question you can tick ${new Intl.ListFormat("en-GB").format(own.value.ok.games)}. `}
        <button class="inline" onClick={writeRules}>
          Change your rules
        </button>
      </p>
    </>
  );
}

function Browse({ catalogue }: { catalogue: Catalogue }) {
  return (
    <>
      <Yours />
      <h2>Try a question</h2>
      <Cards offers={catalogue.starters} />
      <h2>Or ask your own</h2>
      <div class="buttons">
        <button onClick={() => visit(FIRST_EXPRESSION)}>Write a dice expression</button>
        <button onClick={writeRules}>Write your own rules</button>
        <OpenFile />
      </div>
      <h2>Every event, by topic</h2>
      <div class="topics">
        {catalogue.topics.map(({ name, events }) => (
          <section key={name}>
            <h3>{name}</h3>
            <ul>
              {events.map(({ event, question, link }) => (
                <li key={event}>
                  <a href={link}>
                    <b>{event.replaceAll("_", " ")}</b> <Prose text={question} />
                  </a>
                </li>
              ))}
            </ul>
          </section>
        ))}
      </div>
    </>
  );
}

export function Home() {
  const found = useSignal<Reply<Offer[]>>();
  const box = useRef<HTMLInputElement>(null);
  const [words, rules, hero] = [query.value.trim(), keptRules.now.value, keptHero.now.value];

  useEffect(() => {
    document.title = "luckstone: the odds in NetHack";
    // On a phone, the keyboard would cover the page.
    if (matchMedia("(hover: hover)").matches) box.current?.focus({ preventScroll: true });
  }, []);

  useEffect(() => {
    const searching = new AbortController();
    if (words) {
      void reader.run("search", { words, rules, hero }, { signal: searching.signal }).then((result) => {
        if (result) found.value = result;
      });
    } else {
      found.value = undefined;
    }
    return () => searching.abort();
  }, [words, rules, hero]);

  const offers = found.value && "ok" in found.value ? found.value.ok : undefined;
  const openFirst = async () => {
    const result = await reader.run("search", { words, rules, hero });
    const first = result && "ok" in result ? result.ok[0] : undefined;
    if (first) visit(opened(first.link), first.remarks);
  };
  return (
    <div class="home">
      <div class="welcome">
        <h1>What are the odds?</h1>
        <p>Exact chances for NetHack and its variants, each checked against a million simulated tries.</p>
        <form
          role="search"
          onSubmit={(event) => {
            event.preventDefault();
            void openFirst();
          }}
        >
          <input
            ref={box}
            type="search"
            aria-label="Search the questions"
            placeholder="A monster, an item, or what you are about to try"
            autocomplete="off"
            autocapitalize="off"
            maxLength={200}
            value={query.value}
            onInput={(event) => search(event.currentTarget.value)}
          />
        </form>
        <p class="count" role="status">
          {!known.value && "Loading the engine…"}
          {offers?.length === 0 &&
            "No event has to do with that. Try other words, or browse the topics below."}
          {offers?.length === 1 && "One question fits."}
          {offers && offers.length > 1 && `${offers.length} questions fit, the best first.`}
        </p>
      </div>
      {found.value && "problems" in found.value && <Problems list={found.value.problems} />}
      {offers?.length ? (
        <Cards offers={offers} hasLines />
      ) : (
        known.value && <Browse catalogue={known.value} />
      )}
    </div>
  );
}
