import { render } from "preact";
import { App } from "./app";
import { registerServiceWorker } from "./offline/service_worker";
import "./styles/index.css";

render(<App />, document.body);
registerServiceWorker();
