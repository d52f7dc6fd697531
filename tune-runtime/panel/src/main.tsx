import { render } from "preact";
import "./styles/index.css";

render(<h1>tune</h1>, document.body);
