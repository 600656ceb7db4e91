// The page's side of site/service-worker/main.ts.

const RELOAD_INTERVAL_MS = 10_000;
const ACTIVATION_TIMEOUT_MS = 4_000;

let registering: Promise<ServiceWorkerRegistration | undefined> | undefined;

function sendScriptUrlWhenInstalled(worker: ServiceWorker | null): void {
  const send = () => {
    if (worker?.state === "installed" || worker?.state === "activated") {
      worker.postMessage(document.querySelector<HTMLScriptElement>("script[src]")?.src);
    }
  };
  send();
  worker?.addEventListener("statechange", send);
}

async function register(): Promise<ServiceWorkerRegistration> {
  const registration = await navigator.serviceWorker.register("sw.js");
  const { installing, waiting, active } = registration;
  for (const worker of [installing, waiting, active]) sendScriptUrlWhenInstalled(worker);
  registration.addEventListener("updatefound", () =>
    sendScriptUrlWhenInstalled(registration.installing),
  );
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
  const timeout = new Promise((resolve) => setTimeout(resolve, ACTIVATION_TIMEOUT_MS));
  return Boolean(await Promise.race([active, timeout]));
}

/**
 * A page gets its headers only as it loads, so the first visit needs one reload to have threads.
 * Resolves only if it does not reload. The time of the last reload guards against a loop. It is
 * kept in the history entry, because Chromium shows a stale `sessionStorage` after a change of
 * isolation.
 */
export async function reloadForThreads(): Promise<void> {
  if (crossOriginIsolated) return history.replaceState(null, "");
  if (!(await serviceWorkerIsActive())) return;
  if (Date.now() - Number(history.state?.reloadedAt) < RELOAD_INTERVAL_MS) return;
  history.replaceState({ reloadedAt: Date.now() }, "");
  location.reload();
  await new Promise(() => {});
}
