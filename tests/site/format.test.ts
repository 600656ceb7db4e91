import assert from "node:assert/strict";
import { test } from "node:test";
import { CHARACTER_WIDTH, shorten } from "../../site/src/plots/layout.ts";
import { fileStem } from "../../site/src/ui/download.ts";
import {
  formatCompact,
  formatEstimate,
  formatInterval,
  formatList,
  formatNumber,
  formatP,
  formatPercent,
  formatSigned,
  plural,
  withUnit,
} from "../../site/src/ui/format.ts";

test("a number is rounded, and zero has no sign", () => {
  assert.equal(formatNumber(0.87349), "0.873");
  assert.equal(formatNumber(-12.416, 2), "−12.42");
  assert.equal(formatNumber(-0.0004), "0.000");
  assert.deepEqual(
    [0.02, -0.02, 0.0004].map((value) => formatSigned(value)),
    ["+0.020", "−0.020", "0.000"],
  );
});

test("an undefined number never reads as zero", () => {
  for (const format of [formatNumber, formatSigned, formatP, formatPercent]) {
    assert.deepEqual([format(null), format(undefined)], ["–", "–"]);
  }
});

test("an interval needs both ends, and a dash never meets a minus", () => {
  assert.equal(formatInterval(0.81, 0.85, 2), "0.81–0.85");
  assert.equal(formatInterval(-0.02, 0.01, 2), "−0.02 to 0.01");
  assert.equal(formatEstimate({ value: 0.83, low: 0, high: 0.9 }), "0.830 (0.000–0.900)");
  assert.equal(formatEstimate({ value: 0.83, low: 0.8, high: null }), "0.830");
});

test("a p-value is never zero, and stays on its side of 0.05", () => {
  assert.deepEqual([0, 0.0009, 0.001, 0.0126, 0.0496, 0.05, 1].map(formatP), [
    "< 0.001",
    "< 0.001",
    "0.001",
    "0.013",
    "0.049",
    "0.050",
    "1.000",
  ]);
});

test("only none and all read as 0% and 100%", () => {
  assert.deepEqual([0, 0.004, 0.005, 0.994, 0.995, 1].map(formatPercent), [
    "0%",
    "< 1%",
    "1%",
    "99%",
    "> 99%",
    "100%",
  ]);
});

test("counts, lists and units", () => {
  assert.deepEqual(
    [0, 1, 1200].map((count) => plural(count, "case")),
    ["0 cases", "1 case", "1,200 cases"],
  );
  assert.equal(plural(2, "class", "classes"), "2 classes");
  assert.equal(formatCompact(31_240_000), "31.2M");
  assert.equal(formatList(["a", "b", "c"]), "a, b and c");
  assert.equal(withUnit({ title: "HD95", unit: "mm" }), "HD95 (mm)");
  assert.equal(withUnit({ title: "Dice", unit: "" }), "Dice");
});

test("a title becomes a plain file name", () => {
  assert.equal(fileStem("../Dice: Größe (mm)"), "dice-größe-mm");
  assert.equal(fileStem("?!"), "voxtally");
});

test("a long label loses its middle", () => {
  assert.equal(shorten("abcdefghij", 10 * CHARACTER_WIDTH), "abcdefghij");
  assert.equal(shorten("abcdefghijk", 10 * CHARACTER_WIDTH), "abcde…hijk");
});
