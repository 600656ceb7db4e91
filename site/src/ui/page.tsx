// The parts of a page that carry text.
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · voxtally`;
  }, [title]);
}

interface PageHeaderProps {
  title: string;
  /** A short line above the title. */
  kicker?: ComponentChildren;
  /** A sentence or two below it. */
  children?: ComponentChildren;
}

export function PageHeader({ title, kicker, children }: PageHeaderProps) {
  useTitle(title);
  return (
    <header class="page-header">
      {kicker && <p class="kicker">{kicker}</p>}
      <h1>{title}</h1>
      {children && <p class="lede">{children}</p>}
    </header>
  );
}

export type Tone = "neutral" | "good" | "warning" | "error";

interface TonedProps {
  tone?: Tone;
  children: ComponentChildren;
}

export function Notice({ tone = "neutral", children }: TonedProps) {
  return (
    <div class={`notice ${tone}`} role={tone === "error" ? "alert" : undefined}>
      {children}
    </div>
  );
}

export function Badge({ tone = "neutral", title, children }: TonedProps & { title?: string }) {
  return (
    <span class={`badge ${tone}`} title={title}>
      {children}
    </span>
  );
}

/** A number that was not reported. It must never look like a zero. */
export function NotReported() {
  return <span class="absent">not reported</span>;
}

/** Labelled values. One that is null, undefined or empty reads "not reported". */
export function Facts({ facts }: { facts: [label: string, value: ComponentChildren][] }) {
  return (
    <dl class="facts">
      {facts.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value == null || value === "" ? <NotReported /> : value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function NotFound({ what }: { what: string }) {
  return (
    <PageHeader title="Not found">
      This site has no such {what}. See <a href="#/">the list of benchmarks</a>.
    </PageHeader>
  );
}
