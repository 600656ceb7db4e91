// The page's side of site/service-worker/main.ts.

const RELOAD_INTERVAL_MS = 10_000;
const PATIENCE_MS = 4_000;

let registering: Promise<ServiceWorkerRegistration | undefined> | undefined;

function greetWhenInstalled(worker: ServiceWorker | null): void {
  const greet = () => {
    if (worker?.state === "installed" || worker?.state === "activated") {
      worker.postMessage(document.querySelector<HTMLScriptElement>("script[src]")?.src);
    }
  };
  greet();
  worker?.addEventListener("statechange", greet);
}

async function register(): Promise<ServiceWorkerRegistration> {
  const registration = await navigator.serviceWorker.register("sw.js");
  const { installing, waiting, active } = registration;
  for (const worker of [installing, waiting, active]) greetWhenInstalled(worker);
  registration.addEventListener("updatefound", () => greetWhenInstalled(registration.installing));
  return registration;
}

/** Resolves to nothing over plain HTTP, and where the browser's settings forbid service workers. */
export function registerServiceWorker(): Promise<ServiceWorkerRegistration | undefined> {
  registering ??= register().catch(() => undefined);
  return registering;
}

/** Whether a service worker has come to answer this site's requests, without waiting for long. */
async function serviceWorkerIsActive(): Promise<boolean> {
  const active = registerServiceWorker().then((found) => found && navigator.serviceWorker.ready);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  return Boolean(await Promise.race([active, late]));
}

/**
 * A page gets its headers only as it loads, so the first visit needs one reload to have threads.
 * Resolves where the page stays. The time of the last reload guards against a loop. It is kept in
 * the history entry, because Chromium shows a stale `sessionStorage` after a change of isolation.
 */
export async function reloadForThreads(): Promise<void> {
  if (crossOriginIsolated) return history.replaceState(null, "");
  if (!(await serviceWorkerIsActive())) return;
  if (Date.now() - Number(history.state?.reloadedAt) < RELOAD_INTERVAL_MS) return;
  history.replaceState({ reloadedAt: Date.now() }, "");
  location.reload();
  await new Promise(() => {});
}
