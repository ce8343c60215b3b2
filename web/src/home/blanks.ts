/** Where a question of one's own starts from. */

import type { Asked, Form, Rules } from "../engine/protocol";
import { RULES_FILE } from "../state/edits";

const MOST_NAMED = 12;

export const FIRST_EXPRESSION: Asked = { fields: [{ key: "expr", text: "2d6 + 1d4" }], files: {} };

export const SAMPLE_RULES = `## How many rolls does it take to reach a total?
event rolls_needed {
    ## The total to reach.
    param goal: 1..100 = 20

    var total = 0
    var rolls = 0
    while total < goal {
        total += 1d6
        rolls += 1
    }
    ## The number of rolls.
    outcome rolls
}
`;

/** The engine finds the event to ask in these rules, or in the sample if there are none. */
export function aboutRules(kept: Rules) {
  const sample = { paths: [RULES_FILE], files: { [RULES_FILE]: SAMPLE_RULES } };
  const { paths, files } = kept.paths.length > 0 ? kept : sample;
  return { path: paths[0] ?? "", question: { fields: [{ key: "rules", text: paths.join("\n") }], files } };
}

/** A game that is the same as its base so far, under a name that no other has. */
export function variant(base: string, { games, overridable }: Form) {
  let count = 1;
  const numbered = (word: string) => (count > 1 ? `${word}${count}` : word.trim());
  while (games.some(({ name }) => name === numbered("mine"))) count += 1;
  const names = overridable.slice(0, MOST_NAMED).map((name) => `    #   ${name}\n`);
  const block = `game ${numbered("mine")} extends "${base}" {
    title "${numbered("My variant ")}"

    # Copy a part from the tab Rule, write \`override\` before it, and change it.
${names.length > 0 ? `    # These are among the functions that you can override:\n${names.join("")}` : ""}}
`;
  return { name: numbered("mine"), block };
}
