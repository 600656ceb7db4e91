import assert from "node:assert/strict";
import { test } from "node:test";
import { loadFormat } from "../../site/src/data.ts";

const SITE = { format: "voxtally-site", version: 1 };

test("a file is fetched once, but a failure is tried again", async ({ mock }) => {
  const answers = [new Response("", { status: 503 }), Response.json(SITE)];
  const fetch = mock.method(globalThis, "fetch", async () => answers.shift());
  const load = () => loadFormat("once.json", "voxtally-site");
  await assert.rejects(load(), /once\.json could not be fetched \(HTTP 503\)/);
  assert.deepEqual([await load(), await load()], [SITE, SITE]);
  assert.equal(fetch.mock.callCount(), 2);
});

test("a host's fallback page and a newer version are refused by name", async ({ mock }) => {
  const answers = [new Response("<!doctype html>"), Response.json({ ...SITE, version: 2 })];
  mock.method(globalThis, "fetch", async () => answers.shift());
  await assert.rejects(loadFormat("a.json", "voxtally-site"), /is not a voxtally-site file/);
  await assert.rejects(
    loadFormat("b.json", "voxtally-site"),
    /version 2, and this page reads version 1/,
  );
});
