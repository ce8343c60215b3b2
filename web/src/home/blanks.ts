/** Where a question of one's own starts from. */

import type { Asked, Form, Rules } from "../engine/protocol";
import { RULES_FILE } from "../state/edits";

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
export function variant(base: string, { games }: Form) {
  let count = 1;
  const numbered = (word: string) => (count > 1 ? `${word}${count}` : word.trim());
  while (games.some(({ name }) => name === numbered("mine"))) count += 1;
  const block = `game ${numbered("mine")} extends "${base}" {
    title "${numbered("My variant ")}"

    # Copy here any part that the tab Rule marks
    # "can be overridden". Write \`override\` before it,
    # and change it. Or let the old one do the work:
    #
    #     override fn NAME() { return base() + 1 }
}
`;
  return { name: numbered("mine"), block };
}
