import type { ComponentChildren } from "preact";

export function isWebAddress(url: string): boolean {
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}

/** A link from a submission or a definition. Anything but http(s) is shown as plain text. */
export function SafeLink({ url, children }: { url: string; children?: ComponentChildren }) {
  if (!isWebAddress(url)) return <span>{children ?? url}</span>;
  return (
    <a href={url} rel="noopener noreferrer nofollow">
      {children ?? url}
    </a>
  );
}
