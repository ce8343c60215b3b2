/** Builds the manual of the rule language into the page's folder, so that the page can link to it. */

import { readFileSync } from "node:fs";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import type { Plugin } from "vite";

const STYLE = `pre, table { display: block; overflow: auto; border-collapse: collapse }
pre { padding: 0.75rem; border-radius: 0.5rem; background: var(--card) }
td, th { padding: 0.3rem 0.6rem; border-bottom: 1px solid var(--rule); text-align: left }`;

const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");

const markdown = new Marked(gfmHeadingId(), {
  renderer: {
    // The other pages of the manual are not here to be linked to.
    link({ href, tokens }) {
      return /^(#|https:)/.test(href) ? false : this.parser.parseInline(tokens);
    },
  },
});

export const manual: Plugin = {
  name: "manual",
  generateBundle() {
    const source = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<title>Writing rules · luckstone</title>
<style>${read("../src/report/html/templates/page.css")}${STYLE}</style>
<main>${markdown.parse(read("../docs/rules.md"), { async: false })}</main>`;
    this.emitFile({ type: "asset", fileName: "rules.html", source });
  },
};
