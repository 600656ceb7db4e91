import { compare } from "voxtally";

// The page is not isolated, so the package must do without the threads asked for.
self.onmessage = ({ data: [reference, prediction] }) =>
  compare(reference, prediction, { threads: 2 }).then(
    ({ files }) => postMessage(files.json),
    (error) => postMessage(String(error)),
  );
