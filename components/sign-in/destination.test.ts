import { expect, test } from "vitest";
import { destinationOf } from "./destination";

const HOME = "http://host:3000/";

test.each([
  ["/primitives/1?key=100%25", `${HOME}primitives/1?key=100%25`],
  ["//other.invalid", HOME],
  ["/\\other.invalid", HOME],
  ["/\t/other.invalid", HOME],
  ["/.//other.invalid", HOME],
  ["http://host:3000@other.invalid/", HOME],
  ["http://host:30001/", HOME],
  ["javascript:alert(1)", HOME],
  ["http://", HOME],
])("next=%j leads to %s", (next, expected) => {
  expect(destinationOf(`${HOME}sign-in?next=${encodeURIComponent(next)}`)).toBe(expected);
});
