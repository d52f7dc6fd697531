import "./styles/theme.css";
import "./styles/base.css";
import { render } from "preact";
import { token } from "./api/client";
import { Page } from "./frame/App";
import { followGames } from "./game/state";
import { connect } from "./state/session";

// Pasting an address that differs only in its token does not load the page again by itself.
addEventListener("hashchange", () => location.reload());
if (token) connect();
followGames();
render(<Page />, document.body);
