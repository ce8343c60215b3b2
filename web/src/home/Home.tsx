import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { reader } from "../engine/engine";
import type { Catalogue, Offer, Reply } from "../engine/protocol";
import { Problems } from "../Problems";
import { Prose } from "../Prose";
import { OpenFile } from "../question/Workbench";
import { known, query, search, visit } from "../state/session";
import { FIRST_EXPRESSION, FIRST_RULES } from "./blanks";

function Cards({ offers, hasLines = false }: { offers: Offer[]; hasLines?: boolean }) {
  return (
    <ul class="offers">
      {offers.map(({ question, line, link }) => (
        <li key={link}>
          <a href={link}>
            <span>
              <Prose text={question} />
            </span>
            {hasLines && <small>{line}</small>}
          </a>
        </li>
      ))}
    </ul>
  );
}

function Browse({ catalogue }: { catalogue: Catalogue }) {
  return (
    <>
      <h2>Try a question</h2>
      <Cards offers={catalogue.starters} />
      <h2>Or ask your own</h2>
      <div class="buttons">
        <button onClick={() => visit(FIRST_EXPRESSION)}>Write a dice expression</button>
        <button onClick={() => visit(FIRST_RULES)}>Write your own rules</button>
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
  const words = query.value.trim();

  useEffect(() => {
    document.title = "luckstone: the odds in NetHack";
    // On a phone, the keyboard would cover the page.
    if (matchMedia("(hover: hover)").matches) box.current?.focus({ preventScroll: true });
  }, []);

  useEffect(() => {
    const searching = new AbortController();
    if (words) {
      void reader.run("search", words, { signal: searching.signal }).then((result) => {
        if (result) found.value = result;
      });
    } else {
      found.value = undefined;
    }
    return () => searching.abort();
  }, [words]);

  const offers = found.value && "ok" in found.value ? found.value.ok : undefined;
  const openFirst = async () => {
    const result = await reader.run("search", words);
    const first = result && "ok" in result ? result.ok[0] : undefined;
    if (first) visit({ link: first.link });
  };
  return (
    <div class="home">
      <div class="hero">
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
