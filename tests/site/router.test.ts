import assert from "node:assert/strict";
import { test } from "node:test";
import { href, parseRoute } from "../../site/src/router.ts";

test("an address has a path and a query", () => {
  assert.deepEqual(parseRoute("#/benchmarks/a%20b/?task=liver&find=x+y"), {
    path: ["benchmarks", "a b"],
    query: { task: "liver", find: "x y" },
  });
  for (const home of ["", "#", "#/"]) assert.deepEqual(parseRoute(home), { path: [], query: {} });
});

test("a question mark typed into a query loses nothing after it", () => {
  assert.deepEqual(parseRoute("#/b?find=why?&split=dev").query, { find: "why?", split: "dev" });
});

test("a broken escape stays as it was typed", () => {
  assert.deepEqual(parseRoute("#/models/100%").path, ["models", "100%"]);
});

test("a link leaves out empty values", () => {
  assert.equal(href([]), "#/");
  assert.equal(href(["b", "x"], { task: "t", split: "", track: undefined }), "#/b/x?task=t");
});

test("any name survives a link", () => {
  const name = "a/b?c#d&e=f+g %ü";
  assert.deepEqual(parseRoute(href([name], { find: name })), {
    path: [name],
    query: { find: name },
  });
});
