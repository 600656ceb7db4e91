// An engine that lives as long as its part of the page, and the choice of its threads.
import { useEffect, useState } from "preact/hooks";
import { Engine, type Host } from "../../engine/engine";
import { Select } from "../../ui/controls";

export function useEngine(host: Host): [Engine, (threads: number) => void] {
  const [engine, setEngine] = useState(() => new Engine(host));
  useEffect(() => () => engine.close(), [engine]);
  return [engine, (threads) => setEngine(new Engine(host, threads))];
}

interface ThreadChoiceProps {
  engine: Engine;
  onChange: (threads: number) => void;
}

export function ThreadChoice({ engine, onChange }: ThreadChoiceProps) {
  if (engine.host.mostThreads === 1) return null;
  const counts = Array.from({ length: engine.host.mostThreads }, (_, index) => String(index + 1));
  return (
    <Select
      label="Threads"
      value={String(engine.threads)}
      choices={counts.map((count) => ({ id: count, title: count }))}
      onChange={(count) => onChange(Number(count))}
    />
  );
}
