// What surrounds every page: the header, and the footer with its disclaimer.
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import icon from "../icon.svg";

interface FrameProps {
  navigation?: ComponentChildren;
  children: ComponentChildren;
}

export function Frame({ navigation, children }: FrameProps) {
  const main = useRef<HTMLElement>(null);
  return (
    <>
      <header class="masthead">
        <button type="button" class="skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <a class="wordmark" href="#/">
          <img src={icon} alt="" width="22" height="22" />
          voxtally
        </a>
        {navigation}
      </header>
      <main ref={main} tabIndex={-1}>
        {children}
      </main>
      <footer class="colophon">
        <p>
          <strong>This is an engineering comparison, not a clinical evaluation.</strong> No score
          here shows that a model is safe or useful in the care of patients.
        </p>
        <p>Made with voxtally. No analytics, no cookies, no requests to other sites.</p>
      </footer>
    </>
  );
}
