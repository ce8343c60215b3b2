"""Solves a model in `storm/` with the Storm model checker, at its defaults: sound, to six digits.

Usage: with_storm.py WORKLOAD. It prints the seconds taken and the answer to the model's first line.
"""

import sys
import time
from pathlib import Path

import stormpy

model = Path(__file__).parent / "storm" / f"{sys.argv[1]}.prism"
start = time.perf_counter()
program = stormpy.parse_prism_program(str(model))
questions = stormpy.parse_properties(model.read_text().splitlines()[0].removeprefix("//"), program)
chain = stormpy.build_model(program, questions)
answers = stormpy.model_checking(chain, questions[0], only_initial_states=True)
print(time.perf_counter() - start, answers.get_value(chain.initial_states[0]))
