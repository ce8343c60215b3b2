/** Where a question of one's own starts from. */

import type { Asked } from "../engine/protocol";

export const RULES_FILE = "my.rules";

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

export const FIRST_RULES: Asked = {
  fields: [
    { key: "event", text: "rolls_needed" },
    { key: "rules", text: RULES_FILE },
  ],
  files: { [RULES_FILE]: SAMPLE_RULES },
};
