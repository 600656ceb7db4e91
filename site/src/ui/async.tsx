// Values that arrive later: data files, and code that loads when it is needed.
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Notice } from "./page";

export type Async<T> =
  { state: "loading" } | { state: "failed"; message: string } | { state: "ready"; value: T };

/** Calls `load` when `inputs` change. An answer to earlier inputs is never returned. */
export function useAsync<T>(load: () => Promise<T>, inputs: unknown[]): Async<T> {
  const promise = useMemo(load, inputs);
  const [settled, setSettled] = useState<{ promise: Promise<T>; result: Async<T> }>();
  useEffect(() => {
    let wanted = true;
    const settle = (result: Async<T>) => wanted && setSettled({ promise, result });
    promise.then(
      (value) => settle({ state: "ready", value }),
      (error: Error) => settle({ state: "failed", message: error.message }),
    );
    return () => {
      wanted = false;
    };
  }, [promise]);
  return settled?.promise === promise ? settled.result : { state: "loading" };
}

interface AwaitProps<T> {
  value: Async<T>;
  children: (value: T) => ComponentChildren;
}

export function Await<T>({ value, children }: AwaitProps<T>) {
  switch (value.state) {
    case "loading":
      return (
        <p class="loading" role="status" aria-busy="true">
          Loading…
        </p>
      );
    case "failed":
      return <Notice tone="error">{value.message}</Notice>;
    case "ready":
      return <>{children(value.value)}</>;
  }
}
