import { render } from "preact";
import "../../src/report/html/templates/page.css";
import "../../src/report/html/templates/answer.css";
import "../../src/report/html/templates/plot.css";
import "./styles/base.css";
import "./styles/home.css";
import "./styles/question.css";
import "./styles/form.css";
import "./styles/hero.css";
import "./styles/editor.css";
import { App } from "./App";
import { keepFocus } from "./focus";
import { start } from "./state/session";

void start();
keepFocus();
render(<App />, document.body);
